# From the top of the checkout: docker build -f deploy/Dockerfile -t cubilete .
FROM python:3.13-slim AS build
WORKDIR /src
COPY pyproject.toml README.md ./
COPY bot bot
COPY rules rules
COPY migrations migrations
RUN python -m venv /opt/cubilete && /opt/cubilete/bin/pip install --no-cache-dir ".[postgres]"

FROM python:3.13-slim
COPY --from=build /opt/cubilete /opt/cubilete
RUN useradd --uid 10001 --no-create-home cubilete && install -d -o cubilete -m 700 /data
USER 10001
WORKDIR /data
VOLUME /data
ENV DATABASE_URL=sqlite:////data/cubilete.db
ENTRYPOINT ["/opt/cubilete/bin/cubilete"]
CMD ["run"]

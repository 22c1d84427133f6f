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
# Mount a volume at /data. It is not declared here, because Railway refuses a file that does.
# A folder rather than DATABASE_URL, which a blank line in an --env-file would replace.
ENV CUBILETE_DATA_DIR=/data
# So that the bot refuses to start without that volume.
ENV CUBILETE_IN_CONTAINER=1
ENTRYPOINT ["/opt/cubilete/bin/cubilete"]
CMD ["run"]

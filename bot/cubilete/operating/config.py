"""Settings, from the environment or from `.env` in the working folder. See `.env.example`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import dotenv_values
from platformdirs import user_data_path

from cubilete.model.errors import SetupError

_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")


@dataclass(frozen=True, slots=True)
class Settings:
    database_url: str = field(repr=False)
    token: str = field(default="", repr=False)
    guild_id: int | None = None
    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None
    metrics_port: int | None = None
    metrics_host: str = "127.0.0.1"
    log_level: str = "INFO"
    max_pending: int = 500
    faults: tuple[str, ...] = ()


def load_settings() -> Settings:
    try:
        # An explicit path: python-dotenv's own search starts from the installed package.
        from_file = dotenv_values(Path.cwd() / ".env", encoding="utf-8-sig", interpolate=False)
    except (OSError, UnicodeError) as error:
        raise SetupError(f"Cannot read .env as UTF-8 text ({type(error).__name__}).") from None
    return read_settings({**from_file, **os.environ})


def read_settings(source: Mapping[str, str | None]) -> Settings:
    """A setting that is wrong takes its default, and is listed in `faults`."""
    given = {name: value.strip() for name, value in source.items() if value and value.strip()}
    faults: list[str] = []

    def number(name: str, largest: int) -> int | None:
        if given.get(name, "").isdecimal() and 1 <= int(given[name]) <= largest:
            return int(given[name])
        if name in given:
            faults.append(f"{name} must be a whole number from 1 to {largest}.")
        return None

    default_file = user_data_path("cubilete", appauthor=False) / "cubilete.db"
    defaults = Settings(f"sqlite:///{default_file}")
    level, shard_count = given.get("LOG_LEVEL", "INFO").upper(), number("SHARD_COUNT", 10_000)
    if level not in _LOG_LEVELS:
        faults.append(f"LOG_LEVEL must be one of {', '.join(_LOG_LEVELS)}.")
        level = defaults.log_level
    return Settings(
        database_url=given.get("DATABASE_URL", defaults.database_url),
        token=given.get("DISCORD_TOKEN", ""),
        guild_id=number("DISCORD_GUILD_ID", 2**63 - 1),
        shard_count=shard_count,
        shard_ids=_shard_ids(given.get("SHARD_IDS"), shard_count, faults),
        metrics_port=number("METRICS_PORT", 65_535),
        metrics_host=given.get("METRICS_HOST", defaults.metrics_host),
        log_level=level,
        max_pending=number("MAX_PENDING", 100_000) or defaults.max_pending,
        faults=tuple(faults),
    )


def _shard_ids(text: str | None, count: int | None, faults: list[str]) -> tuple[int, ...] | None:
    if text is None:
        return None
    parts = text.replace(",", " ").split()
    if count is None:
        faults.append("SHARD_IDS needs SHARD_COUNT, the number of shards in all processes.")
    elif not parts or not all(part.isdecimal() and int(part) < count for part in parts):
        faults.append(f"SHARD_IDS must be numbers from 0 to {count - 1}, such as 0,1.")
    else:
        return tuple(sorted(set(map(int, parts))))
    return None

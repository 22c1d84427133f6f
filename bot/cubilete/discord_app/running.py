"""Starting the bot, and stopping it without losing the work in hand."""

import asyncio
import gc
import logging
import signal
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress

import aiohttp
import discord

from cubilete.discord_app.client import Bot
from cubilete.discord_app.syncing import invite_link
from cubilete.engine import Engine
from cubilete.model.errors import SetupError, StoreUnavailableError
from cubilete.operating.config import Settings
from cubilete.play.context import Services
from cubilete.store.opening import open_store

log = logging.getLogger(__name__)
_GRACE_SECONDS = 25
_NEW_TOKEN = (
    "Get one at https://discord.com/developers/applications (Bot, Reset Token) and put it in .env."
)
_REJECTED = f"Discord rejected DISCORD_TOKEN. {_NEW_TOKEN}"


def _token(settings: Settings) -> str:
    if not settings.token:
        raise SetupError(f"DISCORD_TOKEN is not set. {_NEW_TOKEN}")
    if not (settings.token.isascii() and settings.token.isprintable()):
        raise SetupError(f"DISCORD_TOKEN holds characters that no token has. {_NEW_TOKEN}")
    logging.getLogger("discord.client").addFilter(lambda record: "voice" not in str(record.msg))
    return settings.token


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise SetupError(_REJECTED) from None
    except discord.ConnectionClosed as error:
        closed = f"Discord closed the connection with code {error.code}."
        advice = {
            4004: _REJECTED,
            4010: "Check SHARD_COUNT and SHARD_IDS.",
            4011: "Raise SHARD_COUNT.",
        }
        raise SetupError(f"{closed} {advice.get(error.code, '')}") from None
    except (discord.HTTPException, discord.GatewayNotFound) as error:
        raise SetupError(
            f"Discord refused the start-up ({str(error)[:300]}). Try again later."
        ) from None
    except (aiohttp.ClientError, OSError) as error:
        raise SetupError(f"Cannot reach Discord ({error}). Check the network.") from None
    except StoreUnavailableError as error:
        raise SetupError(f"Cannot use the database: {error}.") from None


async def run_bot(settings: Settings) -> None:
    token, stop = _token(settings), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # on Windows, where Ctrl-C cancels this task instead
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with AsyncExitStack() as stack:
        store = await stack.enter_async_context(open_store(settings.database_url))
        log.info("Database: %s", store.location)
        bot = await stack.enter_async_context(Bot(Engine(Services(store)), settings))
        if settings.metrics_port:
            from cubilete.discord_app.monitoring import monitoring

            await stack.enter_async_context(
                monitoring(bot, settings.metrics_host, settings.metrics_port)
            )
        _calm_the_collector()
        with _explaining():
            await _serve_until(bot, token, stop)
    log.info("Stopped")


def _calm_the_collector() -> None:
    """A full collection over everything imported stops the bot for tens of milliseconds."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


async def _serve_until(bot: Bot, token: str, stop: asyncio.Event) -> None:
    serving, stopping = asyncio.create_task(bot.start(token)), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
    finally:
        with suppress(TimeoutError):
            await asyncio.wait_for(bot.gate.close(), _GRACE_SECONDS)
        bot.housekeeping.stop()
        stopping.cancel()
        serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving


async def inspect_token(settings: Settings) -> str:
    """Logs in over HTTP only, which does not count against the daily limit on connections."""
    token = _token(settings)
    with _explaining():
        async with discord.Client(intents=discord.Intents.none()) as client:
            await client.login(token)
            return f"it belongs to {client.user}; invite it with {invite_link(client)}"

"""Running the real process, and loading it from the loopback Discord."""

import asyncio
import itertools
import re
import signal
import statistics
import time
from contextlib import asynccontextmanager
from pathlib import Path

from tests.support.loopback import DEFERRED, Loopback

IN_FLIGHT, PAIRS, SECONDS = 50, 5, 1.5


class Driver:
    """Takes its players in turn, so that nobody meets the rate limit."""

    def __init__(self, discord, bot, seats):
        self.discord, self.bot, self._seats = discord, bot, itertools.cycle(seats)

    async def send(self, name, options):
        user, channel = next(self._seats)
        done = await self.discord.slash(
            name, options, user=user, channel_id=channel, locale="es-ES"
        )
        if done.first_response["type"] == DEFERRED:  # a note takes the placeholder, then the card
            await done.answered(2)
        del self.discord.exchanges[done.payload["token"]]
        assert done.messages[-1]["embeds"], done.text
        return done

    async def roll(self):
        return await self.send("sombra", {"ref": "pelea", "mod": "+2"})

    async def flood(self, action=None, *, count=None):
        """Replies a second, with a fixed number in flight, for a short run or up to `count`."""
        started, sent = time.perf_counter(), 0

        async def worker():
            nonlocal sent
            while sent < count if count else time.perf_counter() - started < SECONDS:
                sent += 1
                await (action or self.roll)()

        await asyncio.gather(*(worker() for _ in range(IN_FLIGHT)))
        return sent / (time.perf_counter() - started)

    async def steady(self, until, rate=100):
        """The waits for rolls that are sent on schedule, whether or not the last was answered."""

        async def wait(due):
            await self.roll()
            return time.perf_counter() - due

        started, sent = time.perf_counter(), []
        while not until(len(sent)):
            await asyncio.sleep(max(0, started + len(sent) / rate - time.perf_counter()))
            sent.append(asyncio.create_task(wait(time.perf_counter())))
        return await asyncio.gather(*sent)

    def megabytes(self, kind="VmRSS"):
        status = Path(f"/proc/{self.bot.process.pid}/status").read_text()
        return round(int(re.search(rf"{kind}:\s+(\d+)", status)[1]) * 1024 / 1e6)


@asynccontextmanager
async def running(folder, url, seats):
    """Cubilete on this database, or the do-nothing bot if there is none. Warmed up."""
    async with Loopback(folder, checking=False) as discord:
        module = "cubilete" if url else "tests.bench.nothing_bot"
        bot = await discord.start_bot(url or "", module=module, BACKUPS=0)
        driver = Driver(discord, bot, seats)
        await driver.flood(count=len(seats))
        yield driver
        await bot.stop(signal.SIGTERM)
        assert "Traceback" not in bot.output, bot.output


async def share(first, second):
    """The rate of one as a share of the other's, from alternating runs."""
    pairs = [(await first(), await second()) for _ in range(PAIRS)]
    ratios = sorted(ours / theirs for ours, theirs in pairs)
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    return (
        f"{statistics.median(ratios):.2f} ({ratios[0]:.2f}–{ratios[-1]:.2f}); "
        f"{ours:,.0f} and {theirs:,.0f} a second"
    )


def percentiles(seconds):
    cuts = statistics.quantiles(seconds, n=100)
    return f"p50 {cuts[49] * 1e3:.0f} ms, p99 {cuts[98] * 1e3:.0f} ms"


def report(*cells):
    """A row for docs/performance.md."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)

"""The real process under load from the loopback Discord."""

import asyncio
import itertools
import re
import shutil
import signal
import statistics
import time
from contextlib import asynccontextmanager
from pathlib import Path

from tests.bench import seeding
from tests.support.loopback import Loopback

IN_FLIGHT, RUNS, ROLLS = 50, 5, 6_000
_seats = itertools.cycle(seeding.SEATS)


@asynccontextmanager
async def running(folder, database=None):
    """Cubilete on this file, or the do-nothing bot if there is none. Warmed up."""
    async with Loopback(folder, checking=False) as discord:
        module = "cubilete" if database else "tests.bench.nothing_bot"
        bot = await discord.start_bot(f"sqlite:///{database}", module=module)
        await flood(discord, 1_000)
        yield discord, bot
        await bot.stop(signal.SIGTERM)


async def roll(discord):
    user, channel = next(_seats)
    done = await discord.slash(
        "sombra", {"ref": "pelea", "mod": "+2"}, user=user, channel_id=channel, locale="es-ES"
    )
    assert done.first_response["data"]["embeds"], done.first_response
    del discord.exchanges[done.payload["token"]]
    return done.seconds


async def flood(discord, count):
    """Rolls a second, with a fixed number in flight."""
    left, started = iter(range(count)), time.perf_counter()

    async def worker():
        for _ in left:
            await roll(discord)

    await asyncio.gather(*(worker() for _ in range(IN_FLIGHT)))
    return count / (time.perf_counter() - started)


async def steady(discord, until):
    """Latencies at 100 a second, sent on schedule whether or not the last was answered."""
    started, sent = time.perf_counter(), []
    while not until(len(sent)):
        await asyncio.sleep(max(0, started + len(sent) / 100 - time.perf_counter()))
        sent.append(asyncio.create_task(roll(discord)))
    seconds = await asyncio.gather(*sent)
    cuts = statistics.quantiles(seconds, n=100)
    return f"p50 {cuts[49] * 1e3:.1f} ms, p99 {cuts[98] * 1e3:.1f} ms over {len(seconds)} rolls"


async def alternate(folder, first, second):
    rates = [[], []]
    for _ in range(RUNS):
        for found, database in zip(rates, (first, second), strict=True):
            async with running(folder, database) as (discord, _):
                found.append(await flood(discord, ROLLS))
    ratios = sorted(a / b for a, b in zip(*rates, strict=True))
    ours, theirs = map(statistics.median, rates)
    return (
        f"{ours:.0f}/s against {theirs:.0f}/s: "
        f"{statistics.median(ratios):.2f} (pairs {ratios[0]:.2f}–{ratios[-1]:.2f})"
    )


def megabytes(bot, kind="VmRSS"):
    status = Path(f"/proc/{bot.process.pid}/status").read_text()
    return round(int(re.search(rf"{kind}:\s+(\d+)", status)[1]) * 1024 / 1e6)


async def seated(folder, name):
    original = folder / "seated.db"
    if not original.exists():
        await seeding.seat_players(f"sqlite:///{original}")
    return shutil.copy(original, folder / name)


async def throughput(folder):
    print(
        "throughput, against the do-nothing bot:",
        await alternate(folder, await seated(folder, "a.db"), None),
    )


async def latency(folder):
    async with running(folder, await seated(folder, "b.db")) as (discord, _):
        print("latency at 100 a second:", await steady(discord, lambda sent: sent >= 2_000))


async def memory(folder):
    async with running(folder, await seated(folder, "c.db")) as (discord, bot):
        sizes = []
        for _ in range(5):
            await flood(discord, 10_000)
            sizes.append(megabytes(bot))
        print("memory after each 10,000 rolls, MB:", sizes)
        await discord.slash("odds sombra", {"ref": "12"})
        print("  after a chart:", megabytes(bot))
        burst = [await discord.type("sombra", {"ref": "12"}, user=20_000 + n) for n in range(2_000)]
        await asyncio.sleep(10)
        busy = [exchange.seconds for exchange in burst if "too busy" in exchange]
        late = sum(not exchange.first_response for exchange in burst)
        print(
            f"  burst of 2,000: {len(busy)} told busy, "
            f"the last after {max(busy, default=0):.1f} s;",
            end=" ",
        )
        print(f"{late} unanswered; peak {megabytes(bot, 'VmHWM')} MB")


async def flooding(folder):
    async with running(folder, await seated(folder, "d.db")) as (discord, _):

        async def one_user():
            while True:
                await asyncio.gather(
                    asyncio.sleep(0.05), *(discord.type("sombra", {"ref": "12"}) for _ in range(10))
                )

        flooder = asyncio.create_task(one_user())
        print(
            "latency while one user sends 200 a second:",
            await steady(discord, lambda sent: sent >= 1_000),
        )
        flooder.cancel()


async def million(folder):
    large = await seated(folder, "large.db")
    await seeding.store_a_million(f"sqlite:///{large}")
    print(
        "throughput with a million rolls, against none:",
        await alternate(folder, large, await seated(folder, "e.db")),
    )
    async with running(folder, large) as (discord, bot):
        who = {"user": seeding.REGULAR, "channel_id": seeding.CROWDED}
        for name, options in [
            ("history list", {}),
            ("history list", {"player": ("user", 1)}),
            ("luck", {}),
        ]:
            seconds = [(await discord.slash(name, options, **who)).seconds for _ in range(15)]
            print(
                f"  /{name} {' '.join(options)}: median {statistics.median(seconds) * 1e3:.1f} ms"
            )
        for form in ("csv", "json"):
            started, export = (
                time.perf_counter(),
                await discord.type("history export", {"format": form}, **who),
            )
            meanwhile = await steady(discord, lambda _, export=export: export.files)
            sizes = {name: f"{len(data) / 1e6:.1f} MB" for name, data in export.files.items()}
            print(
                f"  export {form}: {sizes} in {time.perf_counter() - started:.0f} s; "
                f"meanwhile {meanwhile}"
            )
        print(f"  peak memory {megabytes(bot, 'VmHWM')} MB")

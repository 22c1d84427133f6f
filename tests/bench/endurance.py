"""The memory of the real process over a long stretch of mixed play."""

import itertools
import random
from collections import deque

from tests.bench import seeding, worst
from tests.bench.driving import report, running, verdict
from tests.bench.seeding import GM, SEATS, seated
from tests.support.processes import eventually
from tests.support.workbooks import workbook

_STRETCHES, _EACH = 6, 10_000
_MOST_MEGABYTES, _FLAT_MEGABYTES = 170, 4  # the second is the rise over the last half


class Play:
    """Each move is one interaction, and few repeat a text, or the caches would never fill."""

    def __init__(self, discord):
        self._discord, self._chance = discord, random.Random(3)
        self._seats, self._importers = itertools.cycle(SEATS), itertools.count(60_000)
        self._count, self._recent = itertools.count(), deque()

    def _command(self):
        n, some = next(self._count), self._chance.randrange(27)
        if n % 500 == 0:
            return "odds sombra", {"ref": str(some)}
        weighted = [
            (30, "sombra", {"ref": f"pelea+rasgo{some}", "reason": f"el intento {n}"}),
            (10, "roll", {"dice": f"{some + 1}d6+{n % 900}"}),
            (10, "attack", {"target": f"Matón {some % 4 + 1}", "weapon": "Navaja"}),
            (5, "opposed npc", {"value": "pelea", "against": str(some)}),
            (5, "sheet set", {"traits": f"Rasgo{some} {n % 20}"}),
            (4, "sheet show", {}),
            (4, "history list", {}),
            (2, "party", {}),
        ]
        [(_, name, options)] = self._chance.choices(weighted, [weight for weight, *_ in weighted])
        return name, options

    async def move(self):
        user, channel = next(self._seats)
        who = {"user": user, "channel_id": channel}
        if self._chance.random() < 0.25:
            typed = {"ref": f"rasgo{self._chance.randrange(27)}+pe"}
            done = await (await self._discord.complete("sombra", typed, **who)).answered()
        elif self._chance.random() < 0.005:
            done = await self._import(*self._own_sheet())
        else:
            done = await self._discord.slash(*self._command(), **who)
        assert "went wrong" not in done, done.text
        # Late enough for its follow-ups. Kept for good, they would stall this process's collector.
        self._recent.append(done.payload["token"])
        if len(self._recent) > 2_000:
            del self._discord.exchanges[self._recent.popleft()]

    def _own_sheet(self):
        rows = [(f"Maña{self._chance.randrange(10**6)}", n % 20) for n in range(60)]
        if self._chance.random() < 0.5:
            return "Begoña.xlsx", workbook(rows)
        return "Begoña.txt", "\n".join(f"{name}: {value}" for name, value in rows).encode("cp1252")

    async def _import(self, name, data):
        user, file = next(self._importers), self._discord.upload(name, data)
        return await self._discord.slash("sheet import", {"file": file}, user=user, channel_id=user)

    async def import_a_roster(self):
        who = {"user": GM, "channel_id": next(self._importers)}
        await self._discord.slash("table gm", {"user": ("user", GM)}, **who)
        file = self._discord.upload("roster.csv", worst.roster())
        done = await self._discord.type("sheet import", {"file": file, "npc": True}, **who)
        await eventually(lambda: done.messages, 120)
        assert "500" in done, done.text


async def endurance(folder):
    url = await seated(folder)
    await seeding.start_fights(url)
    async with running(folder, url, SEATS) as driver:
        play, sizes = Play(driver.discord), []
        for _ in range(_STRETCHES):
            await play.import_a_roster()
            await driver.flood(play.move, count=_EACH)
            sizes.append(driver.megabytes())
            print(f"  {len(sizes) * _EACH:,}: {sizes[-1]} MB", flush=True)
        report(
            f"Memory after each {_EACH:,} interactions of mixed play with imports",
            f"{', '.join(map(str, sizes))} MB; peak {driver.megabytes('VmHWM')} MB",
            verdict(sizes[-1] < _MOST_MEGABYTES and sizes[-1] - sizes[2] <= _FLAT_MEGABYTES),
        )

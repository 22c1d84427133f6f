"""Databases to measure against."""

import asyncio
import random
from dataclasses import replace

from cubilete.engine import Engine
from cubilete.model.tables import Person, Place, Viewer
from cubilete.play.context import Caller, Services
from cubilete.store import rolls, tables
from cubilete.store.opening import open_store
from cubilete.systems import SYSTEMS
from tests.support.loopback import GUILD

CHANNELS = range(1_000, 1_100)
CROWDED = CHANNELS[0]
# Ten players a channel, each with a sheet of their own, so that nobody meets the rate limit.
SEATS = [(10_000 + n, CHANNELS[n % len(CHANNELS)]) for n in range(1_000)]
REGULAR = SEATS[0][0]


def caller(user, channel):
    return Caller(Person(user, f"user{user}"), Place(channel, None, GUILD), "es-ES")


async def seat_players(database_url):
    chance = random.Random(1)

    def sheet(user):
        others = ", ".join(f"Rasgo{n} {chance.randint(1, 12)}" for n in range(28))
        traits = (
            f"Agilidad {chance.randint(3, 8)}, Pelea {chance.randint(4, 12)} (Agilidad), {others}"
        )
        return {"name": f"Personaje {user}", "traits": traits}

    async with open_store(database_url) as store:
        engine = Engine(Services(store))
        made = await asyncio.gather(
            *(engine.command(caller(*s), "sheet create", sheet(s[0])) for s in SEATS)
        )
        assert not any(reply.failed for reply in made)


async def store_a_million(database_url):
    """100,000 in one channel, all by one player, which is the worst case for /luck."""
    chance, sombra = random.Random(2), SYSTEMS["sombra"]

    def fill(db, model, user, channel, count):
        first = tables.take_numbers(db, Place(channel, None, GUILD), "roll", count)
        throws = (
            sombra.throw(model.attempt.stakes, lambda sides: chance.randint(1, sides))
            for _ in range(count)
        )
        where = {"channel_id": channel, "user_id": user}
        rolls.add(
            db,
            [replace(model, number=n, **where, **t._asdict()) for n, t in enumerate(throws, first)],
        )

    async with open_store(database_url) as store:
        await Engine(Services(store)).command(
            caller(*SEATS[0]), "sombra", {"ref": "pelea", "mod": "+2"}
        )
        [model] = await store.read(lambda db: rolls.get(db, CROWDED, Viewer(REGULAR, False), [1]))
        others = [seat for seat in SEATS if seat[1] != CROWDED]
        for seat, count in [*[(SEATS[0], 1_000)] * 100, *((seat, 910) for seat in others)]:
            await store.write(lambda db, seat=seat, count=count: fill(db, model, *seat, count))

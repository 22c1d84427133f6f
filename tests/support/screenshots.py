"""Plays both whole games and draws each new message at phone width, with simcord's preview."""

import asyncio
import functools
import itertools
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.async_api import BrowserType

from tests.conversations import test_whole_games
from tests.support.game import open_game


async def draw(play, folder):
    numbers = itertools.count(1)
    with tempfile.TemporaryDirectory() as scratch:
        async with open_game(f"sqlite:///{scratch}/game.db") as game:
            act = game.act

            async def act_and_draw(action, dice=()):
                said = await act(action, dice)
                for message in filter(None, [said.result.response, *said.result.followups]):
                    if message.channel_id == game.channel.id:
                        await shoot(game, message, folder / f"{next(numbers):02}.png")
                return said

            game.act = act_and_draw
            await play(game)


async def shoot(game, message, path):
    seen_by = (
        p.actor
        for p in game.people.values()
        if message.id in {m.id for m in game.channel.history(viewer=p.actor)}
    )
    async with game.env.preview(
        game.channel, viewers=[next(seen_by)], width=390, height=844
    ) as preview:
        await preview.screenshot(path, target=message, allow_incomplete=True)


if __name__ == "__main__":
    # simcord has no setting for using the system's browser.
    BrowserType.launch = functools.partialmethod(
        BrowserType.launch, executable_path=shutil.which("chromium")
    )
    for name, play in [
        ("es", test_whole_games.test_an_evening_of_rol_negro),
        ("en", test_whole_games.test_a_week_of_dsharp_by_post),
    ]:
        (Path(sys.argv[1]) / name).mkdir(parents=True, exist_ok=True)
        asyncio.run(draw(play, Path(sys.argv[1]) / name))

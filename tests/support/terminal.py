import io

from rich.console import Console

from cubilete.engine import Engine
from cubilete.framework.context import Services
from cubilete.store.backends import open_store
from cubilete.terminal.play import Script
from cubilete.terminal.session import Session
from cubilete_rules import ScriptedDie


async def piped(database_url, text, dice=(), language="en"):
    """What `cubilete play` prints for these lines. Every scripted face must be rolled."""
    die, script, printed = ScriptedDie(dice), Script(text.splitlines()), io.StringIO()
    async with open_store(database_url) as store:
        await script.play(
            Session(Engine(Services(store, die)), language, Console(file=printed), script.ask)
        )
    assert not die.remaining, printed.getvalue()
    return printed.getvalue()

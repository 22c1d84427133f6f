"""The game systems, each joining its rules to the rest of the bot through one `System`."""

from cubilete.systems import dsharp, quick, sombra
from cubilete.systems.system import System

SYSTEMS: dict[str, System] = {s.name: s for s in (sombra.SYSTEM, dsharp.SYSTEM, quick.SYSTEM)}
TABLE_SYSTEMS = tuple(name for name, system in SYSTEMS.items() if system.contests)
"""Those that a table, a contest or a request may choose."""

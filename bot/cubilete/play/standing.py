"""How a character stands, as one viewer may see it: the view of counters and conditions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cubilete.framework.context import Context
from cubilete.model.counters import Counter, kind_of
from cubilete.model.errors import UserError
from cubilete.model.tables import Table, Viewer
from cubilete.model.turns import Condition
from cubilete.play import wounds
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.traits import Traits
from cubilete.store import sheets
from cubilete_rules import fights
from cubilete_rules.fights import Health


class Gauge(NamedTuple):
    """A counter with its maximum worked out."""

    id: int | None
    name: str
    value: int
    maximum: int | None
    hidden: bool
    lost_formula: str | None = None
    """A maximum that names a trait which has gone since."""


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    npc: bool
    health: Health
    gauges: tuple[Gauge, ...]
    conditions: tuple[Condition, ...]


def standing(table: Table, sheet: Sheet, counters: Sequence[Counter], viewer: Viewer) -> Standing:
    """Of an NPC, a player learns only its health and the names of its conditions."""
    whole = wounds.life(table, sheet)
    gauges = [gauge_of(counter, sheet.traits, whole[0] if whole else None) for counter in counters]
    # A GM who gives a wound counter a maximum has said when a character with no life falls.
    states = (
        fights.health(gauge.value, whole[0] if whole else gauge.maximum)
        for gauge in gauges
        if kind_of(gauge.name) and gauge.value > 0
    )
    health = max(states, key=list(Health).index, default=Health.UNHURT)
    if viewer.is_gm:
        return Standing(sheet.name, sheet.npc, health, tuple(gauges), sheet.conditions)
    if sheet.npc:
        return Standing(
            sheet.name, True, health, (), tuple(Condition(c.name) for c in sheet.conditions)
        )
    visible = tuple(gauge for gauge in gauges if not gauge.hidden)
    return Standing(sheet.name, False, health, visible, sheet.conditions)


def gauge_of(counter: Counter, traits: Traits, life: int | None = None) -> Gauge:
    gauge = Gauge(counter.id, counter.name, counter.value, None, counter.hidden)
    if counter.maximum is None:
        return gauge._replace(maximum=life) if kind_of(counter.name) else gauge
    try:
        return gauge._replace(maximum=traits.evaluate(counter.maximum))
    except UserError:
        return gauge._replace(lost_formula=counter.maximum)


def standing_of(ctx: Context, sheet: Sheet, viewer: Viewer) -> Standing:
    return standings(ctx, [sheet], viewer)[sheet.id]


def standings(ctx: Context, group: Collection[Sheet], viewer: Viewer) -> dict[int, Standing]:
    counters = sheets.counters_of_all(ctx.db, [sheet.id for sheet in group])
    return {sheet.id: standing(ctx.table, sheet, counters[sheet.id], viewer) for sheet in group}

"""Counters and conditions, in words."""

from cubilete.framework.context import Context
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup, bold, join
from cubilete.language.text import signed
from cubilete.model.counters import WOUNDS, kind_of
from cubilete.model.turns import Condition
from cubilete.play import characters, parts
from cubilete.play.standing import Gauge, Standing
from cubilete.sheet_data.sheet import Sheet
from cubilete_rules.fights import Health


def gauge_text(gauge: Gauge) -> Markup:
    name, value = join([gauge.name, "🔒" if gauge.hidden else None], " "), signed(gauge.value)
    if gauge.lost_formula:
        return join([name, bold(f"{value}/?"), f"({gauge.lost_formula})"], " ")
    if gauge.maximum is None:
        return join([name, bold(value)], " ")
    over = "❗" if not 0 <= gauge.value <= gauge.maximum else None
    return join([name, bold(f"{value}/{signed(gauge.maximum)}"), over], " ")


def gauge_line(gauge: Gauge) -> Markup:
    bar = None if gauge.maximum is None else parts.bar(gauge.value, gauge.maximum)
    return join([bar, gauge_text(gauge)], " ")


def condition_text(words: Words, condition: Condition) -> Markup:
    details = [
        words.say("condition.penalty", penalty=condition.penalty) if condition.penalty else None,
        words.say("condition.only", traits=condition.only) if condition.only else None,
        words.say("condition.rounds", count=condition.turns) if condition.turns else None,
    ]
    return join([condition.name, Markup(f"({join(details, ', ')})") if any(details) else None], " ")


def state(words: Words, standing: Standing) -> Markup:
    """Wounds and conditions in a few words. Golpes are left out while they equal heridas."""
    wounded = [gauge for gauge in standing.gauges if kind_of(gauge.name) and gauge.value]
    distinct = {(gauge.value, gauge.hidden): gauge for gauge in sorted(wounded, key=_is_wounds)}
    shown = [gauge_text(gauge) for gauge in sorted(distinct.values(), key=_is_wounds, reverse=True)]
    if standing.health is Health.DOWN or standing.npc:
        shown.append(words.say(f"health.{standing.health}"))
    return join([*shown, *(condition.name for condition in standing.conditions)])


def _is_wounds(gauge: Gauge) -> bool:
    return kind_of(gauge.name) is WOUNDS


def in_full(words: Words, standing: Standing) -> Markup:
    down = words.say("health.down") if standing.health is Health.DOWN else None
    conditions = join([down, *(condition_text(words, c) for c in standing.conditions)])
    return parts.lines(*map(gauge_line, standing.gauges), conditions)


def heading(ctx: Context, sheet: Sheet, *notes: str | None) -> Markup:
    by_gm = ctx.words.say("track.by_gm") if characters.someone_elses(ctx, sheet) else None
    return join([bold(sheet.name), *notes, by_gm])

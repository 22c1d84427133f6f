"""What an attack lacks is asked for once, before any dice: a weapon's parts, and house rules."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from cubilete.features.attacks import arsenal, routes
from cubilete.features.attacks.routes import Intent
from cubilete.framework import questions
from cubilete.framework.context import Context
from cubilete.model.errors import UserError
from cubilete.model.lines import Weapon
from cubilete.model.reply import Answer, Button, Choice, Field, Form, Reply
from cubilete.model.routes import Route
from cubilete.play import calls, characters
from cubilete.sheet_data.sheet import Sheet
from cubilete_rules import damage


@contextmanager
def offering_again(ctx: Context, to: Route) -> Iterator[None]:
    """A mistake in a form comes with a button that opens it again."""
    try:
        yield
    except UserError as error:
        raise error.offering(Button(ctx.words.plain("button.fix"), to, primary=True)) from None


def weapon_in(intent: Intent, sheet: Sheet | None) -> Weapon:
    weapon = arsenal.named(sheet, intent.weapon) if sheet and intent.weapon else Weapon("")
    ranged = weapon.ranged if intent.ranged is None else intent.ranged
    value, harm = intent.value or weapon.value, intent.damage or weapon.damage
    return replace(weapon, value=value, damage=harm, ranged=ranged)


def for_weapon(ctx: Context, intent: Intent, *, may_open_form: bool) -> Answer:
    to = routes.Equip(questions.keep(ctx, intent))
    if may_open_form:
        return weapon_form(ctx, to)
    button = Button(ctx.words.plain("button.fill_in"), to, primary=True)
    return Reply(
        ctx.words.say("attack.weapon_lacks", weapon=intent.weapon), buttons=(button,), private=True
    )


def weapon_form(ctx: Context, to: routes.Equip) -> Form:
    intent, words = questions.recall(ctx, Intent, to.draft), ctx.words
    sheet = characters.controlled(ctx, characters.by_id(ctx, intent.attacker or 0))
    weapon = weapon_in(intent, sheet)
    reaches = tuple(Choice(words.plain(f"form.{reach}"), reach) for reach in ("melee", "ranged"))
    fields = (
        Field(words.plain("form.weapon_value"), weapon.value or "", words.plain("form.value_hint")),
        Field(
            words.plain("form.damage"),
            weapon.damage or "",
            words.plain(f"form.damage_{intent.system}"),
        ),
        Field(words.plain("form.reach"), reaches[weapon.ranged].value, choices=reaches),
    )
    return Form(weapon.name, routes.Equipped(to.draft), fields)


def for_type(ctx: Context, intent: Intent, kind: str, *, may_open_form: bool) -> Answer:
    """A player's question goes to the GMs, who alone can answer it."""
    to = routes.AskType(questions.keep(ctx, intent))
    if ctx.directs and may_open_form:
        return type_form(ctx, to)
    button = Button(ctx.words.plain("button.set_type", type=kind), to, primary=True)
    question = Reply(
        ctx.words.say("attack.type_lacks", type=kind), buttons=(button,), private=ctx.directs
    )
    return question if ctx.directs else calls.pinging(ctx, question, *ctx.gms)


def type_in(ctx: Context, intent: Intent) -> str:
    weapon = weapon_in(intent, characters.still_there(ctx, intent.attacker))
    kind = damage.type_of(weapon.damage or "")
    if kind not in damage.HOUSE_TYPES:
        raise UserError("error.gone")
    return kind


def type_form(ctx: Context, to: routes.AskType) -> Form:
    ctx.require_director()
    kind = type_in(ctx, questions.recall(ctx, Intent, to.draft, or_gm=True))
    present = dict(ctx.table.damage_types).get(kind, "")
    field = Field(
        ctx.words.plain("form.type_formula", type=kind), present, ctx.words.plain("form.type_hint")
    )
    return Form(ctx.words.plain("form.house_rule"), routes.TypeGiven(to.draft), (field,))

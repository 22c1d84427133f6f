"""The ways into an attack: the command, the board's form, and the answers to its questions."""

from dataclasses import replace

from cubilete.features.attacks import arsenal, gaps, resolution, routes, targets, turn_message
from cubilete.features.attacks.routes import Intent
from cubilete.features.turns import board
from cubilete.features.turns.routes import Aim
from cubilete.framework import questions
from cubilete.framework.completion import MOST, Others, plainly
from cubilete.framework.context import Context
from cubilete.language.i18n import Words
from cubilete.language.text import clean
from cubilete.model.errors import UserError
from cubilete.model.lines import Weapon
from cubilete.model.reply import Answer, Button, Choice, Field, Form, Reply
from cubilete.model.turns import TurnOrder
from cubilete.play import answers, calls, characters, house_rules
from cubilete.play.attempts import chosen_system
from cubilete.sheet_data.sheet import Sheet
from cubilete.store import turns
from cubilete.systems import SYSTEMS
from cubilete.systems.system import System


def _attacker(
    ctx: Context, order: TurnOrder | None, character: str, value: str = ""
) -> Sheet | None:
    """During a fight, a GM attacks as the NPC whose turn it is."""
    if order and order.turns and not character and "." not in value:
        player = order.now.user_id
        theirs = player == ctx.me.id if player else ctx.is_gm
        if theirs and (up := characters.still_there(ctx, order.now.sheet_id)):
            return up
    return characters.acting_as(ctx, character, value)


def attack(
    ctx: Context,
    target: str,
    weapon: str = "",
    mod: str = "",
    dc: str = "",
    against: str = "",
    character: str = "",
    value: str = "",
    damage: str = "",
    ranged: bool | None = None,
    system: str = "",
) -> Answer:
    order = turns.get(ctx.db, ctx.channel)
    sheet, target_id = (
        _attacker(ctx, order, character, value),
        targets.target_named(ctx, order, target),
    )
    improvised = bool(value and damage) and not weapon
    if sheet is None and not improvised:
        raise UserError("attack.no_attacker" if ctx.is_gm else "attack.no_sheet")
    name = "" if improvised or sheet is None else arsenal.named(sheet, weapon).name
    intent = Intent(
        ctx.me.id,
        sheet.id if sheet else None,
        target_id,
        chosen_system(ctx, system).name,
        name,
        value,
        damage,
        ranged,
        mod,
        dc,
        against,
    )
    answer = resolution.declare(ctx, intent, order, sheet, may_open_form=True)
    if isinstance(answer, Form) or answer.private:
        return answer
    # Anyone can read the options of a command that was answered in public.
    typed_for_npc = (
        (sheet and sheet.npc and (value or damage)) or against or "." in mod + dc + value
    )
    return calls.discreetly(ctx, answer, secret=ctx.is_gm and bool(typed_for_npc))


def _aimer(ctx: Context, to: Aim | routes.Aimed) -> tuple[TurnOrder | None, Sheet, System]:
    order = turns.get(ctx.db, ctx.channel) if to.sheet else board.current(ctx, to.step)
    if order is None or to.sheet:
        sheet: Sheet | None = characters.controlled(ctx, characters.by_id(ctx, to.sheet))
    elif order.now.user_id == ctx.me.id or ctx.is_gm:
        sheet = characters.still_there(ctx, order.now.sheet_id)
    else:
        key = "attack.not_your_turn" if ctx.gms or order.now.user_id else "attack.needs_gm"
        raise UserError(key, name=order.now.name)
    if sheet is None:
        raise UserError("attack.no_sheet")
    if ctx.table.system is None:
        raise UserError("attack.no_system")
    return order, sheet, SYSTEMS[ctx.table.system]


def aim(ctx: Context, to: Aim) -> Form:
    """The last target and weapon are picked already, so the same attack again is two taps."""
    order, sheet, system = _aimer(ctx, to)
    carried = [Choice(weapon.name, weapon.name) for weapon in arsenal.carried(sheet)]
    if not (in_reach := targets.target_choices(ctx, order, sheet)):
        raise UserError("attack.no_targets")
    title, fields = ctx.words.plain("form.attack", name=sheet.name), []
    if carried[1:]:  # first, or a long list of targets would push it off a phone's screen
        fields.append(
            _picker(ctx.words, "form.weapon", carried, sheet.last_weapon or carried[0].value)
        )
    else:
        title += f" · {carried[0].label}"
    fields.append(_picker(ctx.words, "form.target", in_reach, str(sheet.last_target)))
    fields.append(answers.extra_field(ctx.words, system))
    return Form(title, routes.Aimed(to.step, to.roll, to.sheet), tuple(fields))


def _picker(words: Words, key: str, choices: list[Choice], last: str) -> Field:
    label, shown = words.plain(key), choices[:MOST]
    if choices[MOST:]:
        label = words.plain("form.some_choices", label=label, shown=MOST, all=len(choices))
    return Field(label, last if shown[1:] else shown[0].value, choices=tuple(shown))


def aimed(ctx: Context, to: routes.Aimed, *entered: str) -> Reply:
    *picked, target, extra = entered
    order, sheet, system = _aimer(ctx, to)
    name = arsenal.named(sheet, picked[0] if picked else "").name
    intent = Intent(ctx.me.id, sheet.id, int(target), system.name, name, bonus=clean(extra))
    reply = _declared(ctx, intent, order, sheet)
    if reply.private or order is None or to.sheet:
        return reply
    if reply.pings or reply.posted or to.roll:
        return turn_message.after(ctx, order, to.roll, reply) if reply.card else reply
    return replace(reply, replaces=True)


def _taken_up(ctx: Context, intent: Intent) -> Reply:
    """An attack that waited for an answer, in the fight as it is now."""
    sheet = characters.by_id(ctx, intent.attacker) if intent.attacker else None
    order = turns.get(ctx.db, ctx.channel)
    return _declared(ctx, intent, order, sheet and characters.controlled(ctx, sheet))


def _declared(ctx: Context, intent: Intent, order: TurnOrder | None, sheet: Sheet | None) -> Reply:
    """In answer to a form, which Discord does not let another form follow."""
    reply = resolution.declare(ctx, intent, order, sheet, may_open_form=False)
    assert isinstance(reply, Reply)
    return reply


def equipped(ctx: Context, to: routes.Equipped, value: str, damage: str, reach: str) -> Reply:
    intent = questions.take(ctx, Intent, to.draft)
    sheet = characters.controlled(ctx, characters.by_id(ctx, intent.attacker or 0))
    with gaps.offering_again(ctx, routes.Equip(to.draft)):
        arsenal.remember(
            ctx,
            sheet,
            Weapon(
                intent.weapon, value=clean(value), damage=clean(damage), ranged=reach == "ranged"
            ),
        )
        return _taken_up(ctx, intent)


def type_given(ctx: Context, to: routes.TypeGiven, formula: str) -> Reply:
    intent = questions.recall(ctx, Intent, to.draft, or_gm=True)
    with gaps.offering_again(ctx, routes.AskType(to.draft)):
        ruled = house_rules.set_type(ctx, gaps.type_in(ctx, intent), clean(formula))
    if intent.by == ctx.me.id:
        return _taken_up(ctx, questions.take(ctx, Intent, to.draft))
    go_on = Button(ctx.words.plain("button.attack"), routes.Resume(to.draft), primary=True)
    told = calls.pinging(ctx, Reply(ctx.words.say("attack.go_on"), buttons=(go_on,)), intent.by)
    return replace(ruled, replaces=True).followed_by(told)


def resume(ctx: Context, to: routes.Resume) -> Reply:
    reply = _taken_up(ctx, questions.take(ctx, Intent, to.draft))
    return reply if reply.pings or reply.private else replace(reply, replaces=True)


def complete_target(ctx: Context, typed: str, _: Others) -> list[Choice]:
    listed = targets.targets(ctx, turns.get(ctx.db, ctx.channel))
    listed = [sheet for sheet in listed if not (sheet.active and sheet.owner_id == ctx.me.id)]
    everyone = list(
        {
            sheet.id: sheet
            for sheet in [*listed, *(characters.known(ctx) if ctx.is_gm and typed else ())]
        }.values()
    )
    return plainly([name for name, _ in characters.distinct_names(ctx, everyone)], typed)


def complete_weapon(ctx: Context, typed: str, others: Others) -> list[Choice]:
    sheet = _attacker(ctx, turns.get(ctx.db, ctx.channel), others.get("character", ""))
    return plainly([weapon.name for weapon in arsenal.of(sheet)] if sheet else [], typed)

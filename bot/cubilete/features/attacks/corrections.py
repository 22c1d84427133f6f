"""The buttons on a hit: apply it, undo it, correct it, or claim a critical's maximum."""

from dataclasses import replace

from cubilete.features.attacks import hits, routes, turn_message
from cubilete.framework.context import Context
from cubilete.language.text import clean
from cubilete.model import views
from cubilete.model.attacks import Hit, Landing
from cubilete.model.errors import UserError
from cubilete.model.reply import Field, Form, Reply
from cubilete.model.rolls import Roll
from cubilete.play import characters
from cubilete.sheet_data.sheet import Sheet
from cubilete.sheet_data.values import read_value
from cubilete.store import rolls
from cubilete_rules import fights

_OnHit = routes.Apply | routes.Undo | routes.Correct | routes.Corrected | routes.Maximise


def _load(ctx: Context, number: int) -> tuple[Roll, Hit, Sheet | None]:
    roll = next(iter(rolls.whole(ctx.db, ctx.channel, [number])), None)
    if roll is None or roll.attack is None or roll.attack.hit is None:
        raise UserError("error.gone")
    return roll, roll.attack.hit, characters.still_there(ctx, roll.attack.target.sheet_id)


def _allowed(ctx: Context, target: Sheet | None) -> Sheet:
    """For a GM or the target's player. At a table with no GM, an extra is anyone's."""
    if target is None:
        raise UserError("attack.target_gone")
    if not (characters.controls(ctx, target) or (target.fight and ctx.directs)):
        raise UserError("hit.not_yours")
    return target


def _saved(ctx: Context, to: _OnHit, roll: Roll, hit: Hit) -> Reply:
    assert roll.attack
    rolls.change(ctx.db, ctx.channel, [roll.number], attack=replace(roll.attack, hit=hit))
    return replace(turn_message.record(ctx, to.roll, to.step), replaces=True)


def apply(ctx: Context, to: routes.Apply) -> Reply:
    roll, hit, target = _load(ctx, to.roll)
    if hit.landing is not Landing.WAITING:
        raise UserError("hit.already_settled")
    if target is None:
        return _saved(ctx, to, roll, replace(hit, landing=Landing.LOST))
    return _saved(ctx, to, roll, hits.landed(ctx, _allowed(ctx, target), hit, hit.amount or 0))


def undo(ctx: Context, to: routes.Undo) -> Reply:
    roll, hit, target = _load(ctx, to.roll)
    if target is None and hit.landing is Landing.WAITING:
        return _saved(ctx, to, roll, replace(hit, landing=Landing.LOST))
    target = _allowed(ctx, target)
    if hit.landing is Landing.UNDONE:
        raise UserError("hit.already_undone")
    return _saved(ctx, to, roll, hits.undone(ctx, target, hit))


def correct(ctx: Context, to: routes.Correct) -> Form:
    roll, _, target = _load(ctx, to.roll)
    target, seen = _allowed(ctx, target), views.of_roll(roll, ctx.viewer).attack
    amount = seen.hit.amount if seen and seen.hit else None
    field = Field(ctx.words.plain("form.amount_taken"), "" if amount is None else str(amount))
    return Form(target.name, routes.Corrected(to.roll, to.step), (field,))


def corrected(ctx: Context, to: routes.Corrected, typed: str) -> Reply:
    roll, hit, target = _load(ctx, to.roll)
    target = _allowed(ctx, target)
    amount = read_value(clean(typed), characters.scope(ctx, None, npcs=False)).number
    if amount < 0:
        raise UserError("hit.negative")
    return _saved(
        ctx, to, roll, replace(hits.landed(ctx, target, hit, amount), corrected=True, maximum=None)
    )


def maximise(ctx: Context, to: routes.Maximise) -> Reply:
    """The attacker may too, unless it would change what another player has accepted."""
    roll, hit, target = _load(ctx, to.roll)
    own_blow = (
        roll.user_id == ctx.me.id and target and (target.npc or hit.landing is Landing.WAITING)
    )
    target = target if target and own_blow else _allowed(ctx, target)
    if hit.maximum is None or hit.landing is Landing.UNDONE:
        raise UserError("hit.already_settled")
    amount = fights.after_armour(hit.maximum, hit.armour or 0)
    raised = replace(hit, damage=hit.maximum, maximum=None, maximised=True)
    if hit.landing is Landing.WAITING:
        return _saved(ctx, to, roll, replace(raised, amount=amount))
    return _saved(ctx, to, roll, hits.landed(ctx, target, raised, amount))


def see(ctx: Context, to: routes.See) -> Reply:
    if not ctx.is_gm:
        raise UserError("error.hidden")
    return replace(turn_message.record(ctx, to.roll, viewer=ctx.viewer), private=True, buttons=())

"""Which sheets a caller may name, read, and act as."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from cubilete.framework.context import Context
from cubilete.language.i18n import Phrase
from cubilete.language.text import fold, split_list
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.tables import ANYONE, Mentions, Person
from cubilete.sheet_data.names import Names
from cubilete.sheet_data.sheet import Listing, Sheet
from cubilete.sheet_data.terms import Scope
from cubilete.store import rolls, sheets

_RECENT_ROLLS = 50
_EVERYONE = ("todos", "all")
_MENTION = re.compile(r"<@!?([0-9]{1,19})>")


def known(ctx: Context, *, npcs: bool = True) -> list[Listing]:
    """The table's sheets. To anyone but a GM, an NPC does not exist."""
    hidden_too = npcs and ctx.is_gm
    listed = sheets.listing(ctx.db, ctx.table.id, fight=ctx.channel)
    return [s for s in listed if hidden_too or not s.npc]


def distinct_names(ctx: Context, listed: list[Listing]) -> list[tuple[str, Listing]]:
    """Each sheet's name, tagged `(PC)` and `(NPC)` where two share it.

    The bare name is then ambiguous, so that a GM's secret never lands on a player's sheet.
    """
    uses = Counter(fold(sheet.name) for sheet in listed)
    tags = {True: ctx.words.plain("sheet.npc"), False: ctx.words.plain("sheet.pc")}
    return [(f"{s.name} ({tags[s.npc]})" if uses[fold(s.name)] > 1 else s.name, s) for s in listed]


def find(ctx: Context, typed: str, *, whole: bool = False) -> Sheet:
    names = Names(distinct_names(ctx, known(ctx)))
    return by_id(ctx, names.one(typed, "error.unknown_character", whole=whole).id)


def by_id(ctx: Context, sheet_id: int) -> Sheet:
    sheet = sheets.get(ctx.db, ctx.table, sheet_id)
    if sheet is None or (sheet.npc and not ctx.is_gm):
        raise UserError("error.sheet_gone")
    return sheet


def active(ctx: Context, user_id: int | None = None) -> Sheet | None:
    return sheets.active(ctx.db, ctx.table, user_id or ctx.me.id)


def called(ctx: Context, user_id: int | None, sheet_id: int | None) -> Sheet | None:
    """A call stays with the character that it named. No other sheet can take its place."""
    if sheet_id is None:
        return active(ctx, user_id)
    sheet = still_there(ctx, sheet_id)
    return sheet if sheet and sheet.owner_id == user_id else None


def controls(ctx: Context, sheet: Sheet | Listing) -> bool:
    return sheet.owner_id == ctx.me.id or ctx.is_gm


def controlled(ctx: Context, sheet: Sheet) -> Sheet:
    if not controls(ctx, sheet):
        key = "error.unclaimed" if sheet.unclaimed else "error.not_yours"
        raise UserError(key, name=sheet.name, owner=sheet.owner_name)
    return sheet


def acting_as(ctx: Context, character: str, value: str = "") -> Sheet | None:
    """The sheet to roll with: the one named, the one that leads `value`, or the active one."""
    if character:
        return controlled(ctx, find(ctx, character))
    leading = leading_in(ctx, value)
    return leading if leading and controls(ctx, leading) else active(ctx)


def leading_in(ctx: Context, value: str) -> Sheet | None:
    """The character that `Guardia.pelea+agilidad` starts with, who then has all of its traits."""
    name, dot, _ = value.partition("+")[0].rpartition(".")
    found = Cast(ctx).names.matching(name) if dot else []
    return by_id(ctx, found[0].id) if len(found) == 1 else None


def still_there(ctx: Context, sheet_id: int | None) -> Sheet | None:
    """The sheet that a record names, for applying the rules. It may be an NPC's."""
    return sheets.get(ctx.db, ctx.table, sheet_id) if sheet_id else None


def readable(ctx: Context, character: str) -> Sheet:
    sheet = find(ctx, character) if character else active(ctx)
    if sheet is None:
        raise UserError("error.no_sheet")
    return sheet


def changeable(ctx: Context, character: str) -> Sheet:
    return controlled(ctx, readable(ctx, character))


def several(ctx: Context, typed: str) -> list[Sheet]:
    """The characters of a list such as `Matón 1, Matón 3`, or for a GM the party as `all`.

    During a fight, a group's plain name could mean its members or its sheet, so that is asked.
    """
    cast = Cast(ctx)
    if fold(typed) in _EVERYONE and not cast.names.matching(typed):
        found = _whole_party(ctx)
    elif typed:
        names = [typed] if cast.names.exact(typed) else filter(None, split_list(typed))
        found = [sheet for name in names for sheet in _one_or_group(ctx, cast, name)]
    else:
        return [readable(ctx, "")]
    ids = list(dict.fromkeys(sheet.id for sheet in found))
    if not ids:
        raise UserError("error.name_empty")
    if len(ids) > limits.CHANGED_AT_ONCE:  # they are one write, which others may wait for
        raise UserError("party.too_large", count=len(ids), most=limits.CHANGED_AT_ONCE)
    return in_order(ctx, ids)


def _whole_party(ctx: Context) -> list[Listing]:
    if not ctx.is_gm:
        raise UserError("error.gm_only")
    if not (everyone := playing(ctx)):
        raise UserError("party.empty")
    return everyone


def _one_or_group(ctx: Context, cast: "Cast", name: str) -> list[Listing]:
    named = cast.names.one(name, "error.unknown_character")
    members = members_of(named.name, cast.names) if named.npc else []
    ids = members_or_sheet(ctx, named.name, members) if members else [named.id]
    return [sheet for sheet in cast.names if sheet.id in ids]


def members_or_sheet(ctx: Context, name: str, members: Sequence[Listing]) -> list[int]:
    """Asks which a group's plain name means. Only those who know of its sheet may pick that."""
    own = [sheet.id for sheet in known(ctx) if sheet.npc and sheet.name == name]
    choices = {"members": Phrase("button.members", count=len(members))}
    choices |= {"sheet": Phrase("button.its_sheet")} if own else {}
    question = Phrase("turns.members_or_sheet" if own else "turns.all_members", name=name)
    return (
        own if ctx.ask(f"group {name}", question, choices) == "sheet" else [s.id for s in members]
    )


def members_of(name: str, listed: Iterable[Listing]) -> list[Listing]:
    return [s for s in listed if s.fight and re.fullmatch(rf"{re.escape(name)} \d+", s.name)]


def someone_elses(ctx: Context, sheet: Sheet | None) -> bool:
    return sheet is not None and sheet.owner_id not in (None, ctx.me.id)


class Cast:
    """The table's characters by name, read from the store only if an option names one."""

    def __init__(self, ctx: Context, *, npcs: bool = True) -> None:
        self._ctx = ctx
        self._npcs = npcs
        self._names: Names[Listing] | None = None
        self._sheets: dict[int, Sheet] = {}

    @property
    def names(self) -> Names[Listing]:
        if self._names is None:
            self._names = Names(distinct_names(self._ctx, known(self._ctx, npcs=self._npcs)))
        return self._names

    def sheet(self, listed: Listing) -> Sheet:
        if listed.id not in self._sheets:
            self._sheets[listed.id] = by_id(self._ctx, listed.id)
        return self._sheets[listed.id]

    def named(self, typed: str) -> Sheet:
        return self.sheet(self.names.one(typed, "error.unknown_character"))

    def scope(self, own: Sheet | None) -> Scope:
        me = self._ctx.me.id
        visible = partial(sheets.counters_of, self._ctx.db, hidden_too=False)
        table = self._ctx.table
        return Scope(
            own,
            self.named,
            lambda s: s.owner_id in (None, me),
            lambda s: visible(s.id),
            table.attribute,
            bool(table.template),
        )


def scope(ctx: Context, own: Sheet | None, *, npcs: bool = True) -> Scope:
    return Cast(ctx, npcs=npcs).scope(own)


def players(ctx: Context) -> list[Person]:
    """Everyone at the table but its GMs, by character name where they have one.

    That is whoever has an active sheet or has rolled here lately. A private thread counts only
    the second kind, because pinging someone there would let them in.
    """
    characters = {s.owner_id: s.name for s in known(ctx, npcs=False) if s.owner_id and s.active}
    present = lately(ctx)
    everyone = present if ctx.place.private_thread else characters | present
    return [
        Person(user_id, characters.get(user_id, name))
        for user_id, name in everyone.items()
        if user_id not in ctx.gms
    ]


def lately(ctx: Context) -> dict[int, str]:
    """Who has rolled here lately, and under what name."""
    recent = rolls.page(ctx.db, ctx.channel, ANYONE, _RECENT_ROLLS)
    return {roll.user_id: roll.user_name for roll in reversed(recent) if roll.user_id}


def mentioned(ctx: Context, who: Mentions | None) -> list[Person]:
    """The players mentioned, or named, or whose active characters are named. None for everyone."""
    if who is None or fold(who.text) in (*_EVERYONE, "@everyone", "@here", "everyone"):
        return []
    if "<@&" in who.text:
        raise UserError("request.no_roles")
    at_hand = {person.id: person for person in (*players(ctx), *who.people)}
    people = {}
    for user_id in map(int, _MENTION.findall(who.text)):
        person = at_hand.get(user_id, Person(user_id, ""))
        if person.bot or not 0 < user_id < 2**63:
            raise UserError("error.bot")
        sheet = active(ctx, user_id)
        people[user_id] = Person(user_id, sheet.name) if sheet else person
    # A command that was copied and pasted has "@Ana" as plain text, not as a mention.
    played = [sheet for sheet in known(ctx, npcs=False) if sheet.active]
    names = Names(dict.fromkeys((n, s) for s in played for n in (s.name, s.owner_name)))
    for name in re.split(r"[,;@]|\s(?:y|and)\s", _MENTION.sub(",", who.text)):
        if name.strip():
            listed = names.one(name.strip(), "error.unknown_character")
            assert listed.owner_id
            people[listed.owner_id] = Person(listed.owner_id, listed.name)
    return list(people.values())


def playing(ctx: Context) -> list[Listing]:
    """The character that each player is playing."""
    active = (s for s in known(ctx, npcs=False) if s.active and s.owner_id not in ctx.gms)
    return sorted(active, key=lambda sheet: fold(sheet.name))


def party(ctx: Context) -> list[Sheet]:
    return in_order(ctx, [sheet.id for sheet in playing(ctx)])


def in_order(ctx: Context, sheet_ids: Sequence[int]) -> list[Sheet]:
    found = sheets.several(ctx.db, ctx.table, sheet_ids)
    return [found[sheet_id] for sheet_id in sheet_ids if sheet_id in found]

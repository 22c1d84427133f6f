"""Every command, declared once. Both front ends are built from this list."""

from dataclasses import dataclass, replace

from cubilete.features.contests import opposed
from cubilete.features.counters import actions as counters
from cubilete.features.fights import turns
from cubilete.features.help.actions import TOPICS, help_
from cubilete.features.history import actions as history
from cubilete.features.history import exports
from cubilete.features.odds import actions as odds
from cubilete.features.privacy import actions as privacy
from cubilete.features.requests import actions as requests
from cubilete.features.rolls import actions as rolls
from cubilete.features.sheets import actions as sheets
from cubilete.features.sheets import editing as traits
from cubilete.features.sheets import files as sheet_files
from cubilete.features.tables import actions as tables
from cubilete.language.i18n import LANGUAGES
from cubilete.model import limits
from cubilete.model.records import Visibility
from cubilete.play import completion
from cubilete.play.completion import Values
from cubilete.play.context import Action, reads, writes
from cubilete.play.options import Kind, Option
from cubilete.systems import TABLE_SYSTEMS
from cubilete_rules.sombra import Tiebreak


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    action: Action
    options: tuple[Option, ...]

    @property
    def description_key(self) -> str:
        return f"command.{self.name.replace(' ', '_')}"


def _command(name: str, action: Action, *options: Option) -> Command:
    return Command(name, action, options)


def _roll_number(name: str, about: str = "") -> Option:
    return Option(name, Kind.INTEGER, about, True, 2**31 - 100, complete=completion.roll_number)


def _flag(name: str, about: str = "") -> Option:
    return Option(name, Kind.BOOLEAN, about)


def _user(name: str, about: str = "") -> Option:
    return Option(name, Kind.USER, about)


def _choice(name: str, *choices: str, about: str = "") -> Option:
    return Option(name, about=about, choices=tuple(map(str, choices)))


# A name may carry "(NPC)" or a number after it, and the action checks the name's own limit.
_NAME_ROOM = limits.NAME_LENGTH + 10

SKILL = Option("skill", complete=Values("value", "dsharp")).required
DC = Option("dc", complete=Values("dc", "dsharp"))
REF = Option("ref", complete=Values("value", "sombra")).required
MOD = Option("mod", complete=Values("mod", "sombra"))
VALUE = Option("value", complete=Values()).required
AGAINST = Option("against", complete=Values())
SIDE_MOD = Option("mod", about="side_mod", complete=Values("mod"))
AGAINST_MOD = Option("against_mod", complete=Values("mod"))
REASON = Option("reason", maximum=limits.REASON_LENGTH)
TIMES = Option("times", Kind.INTEGER, maximum=limits.TIMES)
CHARACTER = Option("character", maximum=_NAME_ROOM, complete=completion.own_character)
ANY_CHARACTER = replace(CHARACTER, complete=completion.any_character)
NAME = Option("name", maximum=limits.NAME_LENGTH)
TRAITS = Option("traits", Kind.PASTE, maximum=limits.PASTE_LENGTH)
COUNTER = replace(NAME, about="counter", complete=completion.counter).required
VISIBILITY = _choice("visibility", *Visibility)
SYSTEM = _choice("system", *TABLE_SYSTEMS)
COMBAT, NPC, PUBLIC = _flag("combat"), _flag("npc"), _flag("public")
WHICH_COUNTER = _flag("hidden", "which_counter")
ROLLING = (REASON, TIMES, CHARACTER, VISIBILITY)
CONTESTING = (SYSTEM, COMBAT, REASON, VISIBILITY)

_ALL = (
    _command("check", writes(rolls.check), SKILL, DC, *ROLLING),
    _command("sombra", writes(rolls.sombra), REF, MOD, *ROLLING),
    _command("roll", writes(rolls.roll), Option("dice").required, REASON, VISIBILITY, CHARACTER),
    _command(
        "opposed challenge",
        writes(opposed.challenge),
        _user("rival").required,
        VALUE,
        Option("against", about="rival_value", complete=Values(whose="rival")),
        SIDE_MOD,
        *CONTESTING,
    ),
    _command(
        "opposed call",
        writes(opposed.call),
        _user("first").required,
        _user("second").required,
        replace(VALUE, complete=Values(whose="first")),
        Option("against", about="second_value", complete=Values(whose="second")),
        SIDE_MOD,
        AGAINST_MOD,
        *CONTESTING,
    ),
    _command(
        "opposed npc",
        writes(opposed.npc),
        *(VALUE, AGAINST.required, SIDE_MOD, AGAINST_MOD, CHARACTER, *CONTESTING),
    ),
    _command(
        "opposed compare",
        writes(opposed.compare),
        _roll_number("first", "first_roll"),
        _roll_number("second", "second_roll"),
    ),
    _command(
        "request",
        writes(requests.request),
        Option("value", about="asked", complete=Values(whose="*")).required,
        Option("who", Kind.MENTIONS, maximum=1_000),
        Option("dc", about="request_dc", complete=Values("dc")),
        replace(SIDE_MOD, about="mod"),
        *(SYSTEM, VISIBILITY, REASON),
    ),
    _command("sheet create", writes(traits.create), NAME.required, TRAITS, NPC),
    _command("sheet show", reads(sheets.show), ANY_CHARACTER),
    _command("sheet set", writes(traits.set_), replace(TRAITS, about="set").required, CHARACTER),
    _command(
        "sheet unset",
        writes(traits.unset),
        Option("traits", about="unset", complete=completion.trait).required,
        CHARACTER,
    ),
    _command("sheet edit", reads(traits.edit), CHARACTER),
    _command("sheet list", reads(sheets.list_)),
    _command("sheet use", writes(sheets.use), replace(CHARACTER, about="use").required),
    _command(
        "sheet rename", writes(sheets.rename), replace(NAME, about="new_name").required, CHARACTER
    ),
    _command("sheet give", writes(sheets.give), _user("player", "receiver").required, CHARACTER),
    _command("sheet delete", writes(sheets.delete), CHARACTER),
    _command(
        "sheet import",
        sheet_files.import_,
        *(Option("file", Kind.FILE).required, replace(NAME, about="import_name"), NPC),
    ),
    _command(
        "sheet export",
        reads(sheet_files.export),
        ANY_CHARACTER,
        _choice("format", "json", "csv", about="sheet_format"),
    ),
    _command("table show", reads(tables.show)),
    _command(
        "table set",
        writes(tables.set_),
        replace(SYSTEM, about="table_system"),
        _choice("language", *LANGUAGES, "auto"),
        _choice("tiebreak", *Tiebreak),
        _flag("separate"),
    ),
    _command("table gm", writes(tables.gm), _user("user").required, _flag("remove")),
    _command("table pending", reads(tables.pending)),
    _command("table reset", writes(tables.reset)),
    _command("history list", reads(history.list_), _user("player")),
    _command("history show", reads(history.show), _roll_number("number")),
    _command(
        "history adjust",
        writes(history.adjust),
        _roll_number("number"),
        replace(SIDE_MOD, about="new_mod"),
        Option("dc", about="new_dc", complete=Values("dc")),
    ),
    _command("history export", exports.history, _choice("format", "csv", "json")),
    _command("odds check", reads(odds.check), SKILL, DC, CHARACTER, PUBLIC),
    _command("odds sombra", reads(odds.sombra), REF, MOD, CHARACTER, PUBLIC),
    _command(
        "odds opposed",
        odds.opposed,
        *(VALUE, AGAINST.required, SIDE_MOD, AGAINST_MOD, SYSTEM, COMBAT, PUBLIC),
    ),
    _command("luck", reads(odds.luck), _user("player", "lucky"), PUBLIC),
    _command(
        "track set",
        writes(counters.set_),
        *(
            COUNTER,
            Option("value", about="counter_value"),
            Option("max"),
            CHARACTER,
            _flag("hidden"),
        ),
    ),
    _command(
        "track change",
        writes(counters.change),
        *(COUNTER, Option("amount").required, CHARACTER, WHICH_COUNTER),
    ),
    _command("track show", reads(counters.show), ANY_CHARACTER),
    _command("track remove", writes(counters.remove), COUNTER, CHARACTER, WHICH_COUNTER),
    _command(
        "turns start",
        writes(turns.start),
        Option("by", complete=Values(whose="*", links=False)).required,
        Option("tie", complete=Values(whose="*", links=False)),
        Option("npcs"),
    ),
    _command(
        "turns add",
        writes(turns.add),
        Option(
            "name", about="joiner", maximum=_NAME_ROOM, complete=completion.own_character
        ).required,
        Option("value", about="initiative"),
    ),
    _command(
        "turns remove",
        writes(turns.remove),
        Option("name", about="leaver", maximum=_NAME_ROOM, complete=completion.turn).required,
    ),
    _command("turns next", writes(turns.next_)),
    _command("turns show", reads(turns.show)),
    _command("turns end", writes(turns.end)),
    _command("privacy export", privacy.export),
    _command("privacy forget", writes(privacy.forget)),
    _command("help", reads(help_), _choice("topic", *TOPICS)),
)
COMMANDS = {command.name: command for command in _ALL}

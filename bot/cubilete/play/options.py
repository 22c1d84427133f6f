"""What a command's option is, and the checks that every typed value passes."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from cubilete.language.i18n import shown_name
from cubilete.language.text import clean, visible
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.rolls import Visibility
from cubilete.play import completion
from cubilete.play.completion import Completer, Values, without_label
from cubilete.systems import TABLE_SYSTEMS


class Kind(Enum):
    TEXT = auto()
    PASTE = auto()  # text that keeps its lines and tabs
    INTEGER = auto()
    BOOLEAN = auto()
    USER = auto()
    MENTIONS = auto()
    FILE = auto()
    CHANNEL = auto()


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    kind: Kind = Kind.TEXT
    about: str = ""
    """Its description's key under `option.` in the catalogues, where that is not its name."""
    is_required: bool = False
    maximum: int = limits.VALUE_LENGTH
    """The longest text, or the largest number. Numbers start at 1."""
    choices: tuple[str, ...] = ()
    complete: Completer | None = None

    @property
    def required(self) -> "Option":
        return replace(self, is_required=True)

    @property
    def description_key(self) -> str:
        return f"option.{self.about or self.name}"

    def checked(self, value: Any, client: str) -> Any:
        """The value as actions take it, or None if it is blank."""
        name = shown_name(self.name, client)
        if self.kind is Kind.INTEGER and not 1 <= value <= self.maximum:
            raise UserError("error.not_between", option=name, limit=self.maximum)
        if self.kind not in (Kind.TEXT, Kind.PASTE):
            return value
        text = visible(value).strip() if self.kind is Kind.PASTE else clean(value)
        if self.complete:
            text = without_label(text)
        if len(text) > self.maximum:
            raise UserError("error.too_long", option=name, limit=self.maximum)
        if self.choices and text not in self.choices:
            raise UserError("error.not_a_choice", option=name, options=self.choices)
        return text or None


def flag(name: str, about: str = "") -> Option:
    return Option(name, Kind.BOOLEAN, about)


def user(name: str, about: str = "") -> Option:
    return Option(name, Kind.USER, about)


def choice(name: str, *choices: str, about: str = "") -> Option:
    return Option(name, about=about, choices=tuple(map(str, choices)))


# A name may carry "(NPC)" or a number after it, and the action checks the name's own limit.
NAME_ROOM = limits.NAME_LENGTH + 10

SKILL = Option("skill", complete=Values("value", "dsharp")).required
DC = Option("dc", complete=Values("dc", "dsharp"))
REF = Option("ref", complete=Values("value", "sombra")).required
MOD = Option("mod", complete=Values("mod", "sombra"))
VALUE = Option("value", complete=Values()).required
AGAINST = Option("against", complete=Values())
SIDE_MOD = Option("mod", about="side_mod", complete=Values("mod"))
AGAINST_MOD = Option("against_mod", complete=Values("mod"))
REASON = Option("reason", maximum=limits.REASON_LENGTH)
CHARACTER = Option("character", maximum=NAME_ROOM, complete=completion.own_character)
ANY_CHARACTER = replace(CHARACTER, complete=completion.any_character)
NAME = Option("name", maximum=limits.NAME_LENGTH)
VISIBILITY = choice("visibility", *Visibility)
SYSTEM = choice("system", *TABLE_SYSTEMS)
COMBAT = flag("combat")

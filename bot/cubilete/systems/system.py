"""What the bot needs to know about a game system."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from cubilete.language.i18n import LANGUAGES, Words, catalogue
from cubilete.language.markup import Markup
from cubilete.model.rolls import Roll, Stakes
from cubilete.sheet_data.names import Names
from cubilete.sheet_data.values import Level
from cubilete_rules import Die, Outcome, Verdict, Winner, odds
from cubilete_rules.sombra import Tiebreak

Faces = tuple[int, ...]


class Throw(NamedTuple):
    faces: Faces
    total: int | None
    outcome: Outcome | None
    working: str = ""


class Terms(NamedTuple):
    """What a contest is fought under."""

    tiebreak: Tiebreak
    combat: bool


@dataclass(frozen=True, slots=True)
class Contests:
    throw: Callable[[Stakes, Die], Throw]
    judge: Callable[[Stakes, Faces, Stakes, Faces, Terms], Verdict]
    odds: Callable[[Stakes, Stakes, Terms], Mapping[Winner, Fraction]]
    has_combat: bool = False
    has_tiebreak: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class System:
    name: str
    sides: int
    throw: Callable[[Stakes, Die], Throw]
    odds: Callable[[Stakes], Mapping[Outcome, Fraction]]
    dice_line: Callable[[Words, Roll], Markup]
    """Each die and the arithmetic, from a roll that may be masked."""
    margin: Callable[[Stakes, int], int]
    """Points to spare for a total: negative on a failure."""
    option: Literal["dc", "mod"] | None = None
    """The option that makes a roll harder."""
    levels: Mapping[str, int] = field(default_factory=dict)
    """That option's named values, by their key under `level.` in the catalogues."""
    abbreviations: Mapping[str, str] = field(default_factory=dict)
    """By the same keys. A trait with exactly such a name comes first."""
    expand: Callable[[str], str] = str
    """Rewrites the system's own shorthand in that option as plain arithmetic."""
    without_option: str | None = None
    """The system that is rolled instead when that option is left out."""
    links: bool = False
    usual_values: range | None = None
    contests: Contests | None = None

    def chance(self, stakes: Stakes) -> Fraction:
        return _chance(self.odds, stakes)

    def level_names(self, language: str) -> Names[Level]:
        """The named levels, typed in any language and shown in this one."""
        return _level_names(self, language)


@cache
def _level_names(system: System, language: str) -> Names[Level]:
    levels = {
        key: Level(catalogue(language)[f"level.{key}"], number, system.abbreviations.get(key, ""))
        for key, number in system.levels.items()
    }
    named = (
        (catalogue(typed)[f"level.{key}"], levels[key]) for key in levels for typed in LANGUAGES
    )
    return Names(dict.fromkeys(named), shown=lambda level: level.label)


@lru_cache(maxsize=4096)
def _chance(grades: Callable[[Stakes], Mapping[Outcome, Fraction]], stakes: Stakes) -> Fraction:
    return odds.success(grades(stakes))

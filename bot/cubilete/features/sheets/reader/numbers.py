"""Numbers as sheets write them: `4`, `4,0`, `30%`, `8/24`, `●●○`, `Bueno (+2)`."""

import re
from decimal import Decimal

from cubilete.features.sheets.reader import vocabulary
from cubilete.language.text import fold
from cubilete.model.errors import UserError

_BARE = re.compile(
    r"[-+]?\s?\d++(?:[.,]\d++| ?/ ?\d++)?(?:[eE][-+]?\d\d?| ?%)?"
    r"|[-+]?\d{1,3}(?:[., ]\d{3})++(?:[.,]\d+)?"
)
_WHOLE = re.compile(r"([-+]?)\s?(\d{1,15})(?:[.,](?:0{1,2}|0{4,}))?(?: ?%)?")
_PAIR = re.compile(r"(\d{1,15}) ?/ ?(\d{1,15})")
_DOTS = re.compile(r"(?<![\d●•⬤★○◯☆])(?<!\d )([●•⬤★]{1,10}+)([○◯☆]{0,10}+)(?= ?([^\W\d])?)")
_RATED = re.compile(r"(^|: ?)([^\W\d]{3,12}) \(([-+]?\d+)\)(?=$|[,;.])")


def is_number(cell: str) -> bool:
    return cell.isdecimal() or _BARE.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    """A number, perhaps with a bracket after it."""
    return is_number(cell.partition(" (")[0] if cell.endswith(")") else cell)


def as_digits(text: str) -> str:
    """Dots and rating words as the numbers that they stand for."""

    def count(dots: re.Match[str]) -> str:
        bullet = dots[3] and (len(dots[0]) == 1 or not dots.start())
        return dots[0] if bullet else f" {len(dots[1])}"

    def rated(found: re.Match[str]) -> str:
        return found[1] + found[3] if fold(found[2]) in vocabulary.RATING else found[0]

    return " ".join(_RATED.sub(rated, _DOTS.sub(count, text)).split())


def whole_number(text: str, name: str = "") -> int:
    """`4`, `4,0` and `4.00` are 4. `1.000` is refused, since it may be one or a thousand.

    Sombra's creatures have `FUE 8/24`, whose first figure is the value. `Vida 15/21` is unclear.
    """
    if (pair := _PAIR.fullmatch(text)) and (
        fold(name) in vocabulary.ATTRIBUTES or pair[1] == pair[2]
    ):
        return int(pair[1])
    if re.fullmatch(r"[-+]?\d{1,15}([.,]\d+)?[eE][-+]?\d\d?", text):  # a spreadsheet's 4.00E+00
        text = f"{Decimal(text.replace(',', '.')):.10f}"
    found = _WHOLE.fullmatch(text)
    if not found:
        thousands = re.fullmatch(r"[-+]?\d{1,3}([., ]\d{3})+", text)
        raise UserError("reader.thousands" if thousands else "reader.fraction", number=text)
    return int(found[1] + found[2])

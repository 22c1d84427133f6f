"""Numbers that sit under their names, as in a wide table or one pasted from a page or a PDF."""

from dataclasses import replace
from itertools import pairwise

from cubilete.features.sheets.reader.numbers import is_number, is_value
from cubilete.features.sheets.reader.rows import Row

_LEAST_IN_A_ROW = 3  # over two numbers, "Primeros auxilios" could be one name or two


def pair_up(rows: list[Row]) -> list[Row]:
    """A row of names above a row of numbers becomes one row of pairs."""
    result: list[Row] = []
    least = 1 if _alternates(rows) else 2
    for row in rows:
        names, numbers = _columns(result[-1].cells if result else (), row.cells)
        filled = [at for at, cell in enumerate(numbers) if cell]
        if (
            len(filled) >= least
            and all(is_value(numbers[at]) and at < len(names) and names[at] for at in filled)
            and not any(map(is_value, names))
        ):
            values = [*numbers, *[""] * len(names)]
            pairs = tuple(cell for pair in zip(names, values, strict=False) for cell in pair)
            line = replace(row.line, text=" ".join(filter(None, pairs)))
            result[-1] = replace(
                result[-1], line=line, cells=pairs, separator="|", level=0, typed=""
            )
        else:
            result.append(row)
    return result


def _columns(above: tuple[str, ...], below: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """Two lines with only spaces in them are columns if they have as many words as each other."""
    if len(above) == len(below) == 1:
        names, numbers = above[0].split(), below[0].split()
        if len(names) == len(numbers) >= _LEAST_IN_A_ROW:
            return names, numbers
    return list(above), list(below)


def _alternates(rows: list[Row]) -> bool:
    """Name, number, name, number, a line each. A name at the end may mean that numbers go first."""
    numbers = [at for at, row in enumerate(rows) if len(row.cells) == 1 and is_number(row.cells[0])]
    names = {at for at, row in enumerate(rows) if not any(map(str.isdigit, row.line.text))}
    return (
        any(second - first == 2 for first, second in pairwise(numbers))
        and all(at - 1 in names for at in numbers)
        and numbers[-1] + 1 not in names
    )

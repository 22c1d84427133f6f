"""The lines of what was typed, and why some were skipped."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cubilete.language.text import shorten
from cubilete.model.errors import UserError


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    cause: UserError | None = None
    """What is wrong with a skipped line that was meant as part of the sheet. Prose has none."""

    def because(self, cause: UserError) -> "Line":
        # A fresh error, since a raised one keeps every frame alive.
        return Line(self.number, self.text, UserError(cause.key, **cause.values))

    def error(self, cause: UserError) -> UserError:
        return UserError("reader.at", line=self.number, text=shorten(self.text, 80), cause=cause)


@contextmanager
def skipping(line: Line, skipped: list[Line]) -> Iterator[None]:
    """A mistake skips the line, and is kept as its cause."""
    try:
        yield
    except UserError as error:
        skipped.append(line.because(error))


def refuse_mistakes(skipped: Iterable[Line]) -> None:
    """For the strict commands, where one mistake changes nothing."""
    for line in skipped:
        if line.cause:
            raise line.error(line.cause)


def once_each(skipped: Iterable[Line]) -> list[Line]:
    """In order, with the skipped parts of one line together."""
    parts: dict[int, list[Line]] = {}
    for line in sorted(skipped, key=lambda line: line.number):
        parts.setdefault(line.number, []).append(line)
    return [
        Line(
            number,
            ", ".join(dict.fromkeys(part.text for part in same)),
            next((part.cause for part in same if part.cause), None),
        )
        for number, same in parts.items()
    ]

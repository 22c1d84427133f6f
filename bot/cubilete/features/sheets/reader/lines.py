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

    def instead_of(self, parts: "Iterable[Line]") -> "Line":
        """The whole line as it was written, once all its parts were skipped."""
        return Line(self.number, self.text, next((p.cause for p in parts if p.cause), None))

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
        Line(number, _together([part.text for part in same])).instead_of(same)
        for number, same in parts.items()
    ]


def _together(texts: list[str]) -> str:
    longest = max(texts, key=len)
    return ", ".join(dict.fromkeys(t for t in texts if t == longest or t not in longest[:400]))

"""What a bracket after a trait is: its abbreviation, a link to an attribute, or a speciality."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cubilete.features.sheets.reader.entries import Entry
from cubilete.features.sheets.reader.lines import Line, skipping
from cubilete.language.text import fold
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data.names import Names, without_bracket
from cubilete.sheet_data.traits import Traits

_SHORTEST_LINK_PREFIX = 3


def settle_brackets(entries: Sequence[Entry], onto: Traits, skipped: list[Line]) -> list[Entry]:
    """Each entry under its final name, with its link."""
    stems = [*(entry.name for entry in entries), *(trait.name for trait in onto)]
    targets = Names((name, name) for name in stems)
    settled: list[tuple[Entry, Entry]] = []
    for entry in entries:
        if not entry.brackets and len(entry.name) <= limits.NAME_LENGTH:
            settled.append((entry, entry))
            continue
        with skipping(entry.line, skipped):
            settled.append((entry, _settle(entry, targets, skipped)))
    links = {fold(written.name): fold(entry.link) for written, entry in settled if entry.link}
    result = []
    for written, linked in settled:
        mutual = written.brackets and _leads_back(fold(written.name), links)
        entry = _settle(written, Names(()), skipped) if mutual else linked
        name = onto.exact(entry.name) if onto else None
        result.append(replace(entry, name=name) if name else entry)
    return result


def _leads_back(start: str, links: dict[str, str]) -> bool:
    """In `Canto 4 (Laúd), Laúd 3 (Canto)` neither is the other's attribute."""
    seen, at = set(), start
    while at in links and at not in seen:
        seen.add(at)
        at = links[at]
    return at == start and bool(seen)


def _settle(entry: Entry, targets: Names[str], skipped: list[Line]) -> Entry:
    name, link = entry.name, entry.link
    if len(name) > limits.NAME_LENGTH:
        raise UserError("error.name_too_long", name=name, limit=limits.NAME_LENGTH)
    for bracket in entry.brackets:
        if _abbreviates(bracket, entry.name, targets):
            continue
        found = _link_targets(bracket, entry.name, targets) if entry.formula is None else []
        if len(found) > 1 or (found and link):
            options = [link, *found] if link else found
            raise UserError("reader.ambiguous_link", name=bracket, options=options[:8])
        if found:
            link = bracket if "(" in bracket else found[0]
        elif len(f"{name} ({bracket})") <= limits.NAME_LENGTH:
            name += f" ({bracket})"
        else:  # a remark
            skipped.append(Line(entry.line.number, f"({bracket})"))
    return replace(entry, name=name, link=link, brackets=())


def _abbreviates(bracket: str, name: str, targets: Names[str]) -> bool:
    """`Percepción (per)` does. In `Fuerza bruta (Fuerza)`, a whole word names another trait."""
    short, whole = fold(bracket).rstrip("."), fold(name)
    if whole.startswith(short + " ") and targets.exact(bracket):
        return False
    return whole.startswith(short)


def _link_targets(bracket: str, name: str, targets: Names[str]) -> list[str]:
    typed = without_bracket(bracket).rstrip(".")
    if not targets.exact(typed):  # people also write "(+Agilidad)" and "(Agilidad 4)"
        typed = re.sub(r"^\+\s*|\s+\d+$", "", typed)
    long_enough = len(typed) >= _SHORTEST_LINK_PREFIX
    found = targets.matching(typed) if long_enough else targets.exact(typed)
    distinct = {fold(without_bracket(target)): target for target in found}
    return [target for key, target in distinct.items() if key != fold(name)]

"""Weapons in text: `Navaja: Pelea, daño I+1`, `Revólver .38 (daño II, 6 balas)`, and lists."""

import re
from collections.abc import Iterable
from dataclasses import replace

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.findings import Entry, Found, Guide, Line, WeaponEntry
from cubilete.features.sheets.reader.numbers import whole_number
from cubilete.features.sheets.reader.phrases import pairs_in, split_list, unbullet
from cubilete.language.text import fold
from cubilete.model.lines import Weapon
from cubilete.sheet_data.saved_rolls import DICE
from cubilete_rules.damage import type_of

_HARM = r"da[ñn]o|damage|dmg"
_AMMO = r"cargador|balas|munici[oó]n|ammo|shots"
_BURST = r"r[aá]faga|cdf|burst|rof"
_REACH = r"a distancia|ranged|cuerpo a cuerpo|melee"
_PART = re.compile(
    rf"""(?:{_HARM})\b[\s:=.]*+(?P<damage>[^-+].*)
    |(?:habilidad|skill|valor|value|tirada|roll|ataque|attack)\s*[:=]\s*+(?P<value>[^-+].*)
    |(?:{_AMMO})[\s:=]*(?:de\ )?(?P<ammo>\d[\d.,]*)(?:\ \w+)?|(?P<shots>\d+)\ (?:{_AMMO})
    |(?:{_BURST})[\s:=]*(?:de\ )?(?P<burst>\d[\d.,]*)""",
    re.IGNORECASE | re.VERBOSE,
)
# Where one thing said of a weapon ends and the next begins, though no comma shows it.
_NEXT = re.compile(
    rf"(?<!\bde)(?<!\bal)(?<!:) (?:- )?(?=(?:{_HARM}|{_BURST}|{_REACH}|cargador|ammo)\b"
    r"|(?<!cargador )(?<!ammo )\d+ (?:balas|shots)|(?<!daño )(?<!damage )(?:tipo|type) [\dIV])",
    re.IGNORECASE,
)
_TELLING = re.compile(rf"\b(?:{_HARM}|{_AMMO}|{_REACH}|tipo|type)\b", re.IGNORECASE)
_LONGEST_BARE_NAME = 4


def is_damage(text: str) -> bool:
    """With no word to announce it, only a type or dice are."""
    return bool(type_of(text) or DICE.match(text))


def described(line: Line, name: str, parts: Iterable[str], among: int | None) -> WeaponEntry:
    said: dict[str, str] = {}
    ranged, others = None, []
    for part in parts:
        found, reach = _PART.fullmatch(part), fold(part).rpartition(": ")[2]
        field = found.lastgroup if found else "damage" if is_damage(part) else None
        if re.fullmatch(_REACH, reach):
            ranged = reach in ("a distancia", "ranged")
        elif field and field not in said:
            said[field] = re.sub(r"^(\d+)(?:[.,]0+|%)$", r"\1", found[field] if found else part)
        else:
            others.append(part)
    counts = (said.get("ammo") or said.get("shots"), said.get("burst"))
    ammo, burst = (whole_number(count) if count else None for count in counts)
    harm = said.get("damage", "").strip("?") or None
    weapon = Weapon(name.strip(), value=said.get("value"), damage=harm, ammo=ammo, burst=burst)
    return WeaponEntry(line, weapon, ranged, tuple(others), among)


def read_weapon(line: Line, found: Found, guide: Guide, among: Line | None = None) -> bool:
    """Whether the text is one weapon, and was added. `among` is the heading of its list."""
    if not (among or _TELLING.search(line.text)):
        return False
    name, rest, colon = _name_and_rest(unbullet(line.text), listed=among is not None)
    word, parts = vocabulary.first_word(name), [p for i in split_list(rest) for p in _NEXT.split(i)]
    labels = vocabulary.NOTES | vocabulary.FIGURES
    if (
        word.isdigit()
        or word in labels
        or vocabulary.is_sentence(name)
        or fold(name) in vocabulary.SECTION
    ):
        return False
    if among and re.search("distancia|fuego|ranged", fold(among.text)):
        parts.append("ranged")
    entry = described(line, name, parts, among.number if among else None)
    weapon, others = entry.weapon, entry.others
    thrown = bool(is_damage(weapon.damage or "") or weapon.ammo)
    traits = [n for n in pairs_in(", ".join(others)) if n and fold(n) not in vocabulary.FIGURES]
    if len(traits) > (2 if among else thrown):  # "Lobo: Fuerza 4, Pelea 9, Daño 3"
        return False
    said = weapon.damage or "?" in rest or (entry.ranged and not among)
    if not (thrown or (said and (colon or among or name + " (" in line.text))):
        # "Pistola 6" may be a skill, and a long phrase is no name.
        unsure = (
            re.search(r"[\s:][-+]?\d\d?%?$", line.text) or len(name.split()) > _LONGEST_BARE_NAME
        )
        found.weapons += [entry] if among and not unsure else []
        return bool(among and not unsure)
    figure = re.fullmatch(
        r"[^-+*/]+ [-+]?\d+%?|[-+].*|\d+ ?[^\W\d].*|.*:.*", parts[0]
    )  # "Alcance 25"
    if colon and others[:1] == (parts[0],) and not (weapon.value or figure):
        entry = entry._replace(weapon=replace(weapon, value=parts[0]), others=others[1:])
    entry = entry if weapon.damage else entry._replace(among=None)  # it needs no list to show it
    found.weapons.append(entry if colon else _with_skill(entry, found, guide))
    return True


def _name_and_rest(text: str, *, listed: bool) -> tuple[str, str, bool]:
    """Also whether a colon sets them apart."""
    found = re.fullmatch(r"([^:=,;()]++(?:\([^():]*+\))?):(.+)", text)
    if found and not re.search(rf"(?i) (?:{_HARM})$", found[1]):
        return found[1], found[2], True
    if found := re.fullmatch(r"([^:=,;()]++)\(((?:[^()]|\([^()]*+\))*+)\)\.?", text):
        return found[1].strip(), found[2], False
    gap = _NEXT.search(text) or (re.search(r",? (?=\d*d\d)|$", text) if listed else None)
    name = text[: gap.start()].rstrip(",") if gap else ""
    return ("", "", False) if re.search("[,;:=]", name) else (name, text[len(name) :], False)


def _with_skill(entry: WeaponEntry, found: Found, guide: Guide) -> WeaponEntry:
    """`Mordisco 12 (daño II)` rolls 12, and `Colt 45 (daño II)` does not roll 45."""
    numbered = re.fullmatch(r"(.+) ([-+]?\d\d?)(%?) ?(\(.*\))?", entry.weapon.name)
    if not numbered or entry.weapon.value:
        return entry
    name, number, percent, bracket = numbered.groups()
    sure = percent or number[0] in "+-" or guide.knows(name)
    values = {"text": entry.line.text[:80], "number": number}
    if not sure and guide.choice("weapon_number", "skill name", **values) == "name":
        return entry
    found.entries.append(Entry(entry.line, name, int(number)))
    others = (*filter(None, [bracket]), *entry.others)
    return entry._replace(weapon=replace(entry.weapon, name=name, value=name), others=others)


def read_weapons(line: Line, found: Found, guide: Guide, among: Line) -> None:
    """A line that is under a weapons heading, or the rest of one that starts with it."""
    if not read_weapon(line, found, guide, among):
        items = split_list(re.sub(r"(?<=\)) (?:y|e|and) ", ", ", line.text))
        parts = map(line.part, items) if len(items) > 1 and ":" not in items[0] else [line]
        found.skipped += [p for p in parts if p is line or not read_weapon(p, found, guide, among)]

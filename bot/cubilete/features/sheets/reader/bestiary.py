"""Blocks to characters: which titles are names, and which only divide one sheet."""

from collections import Counter
from itertools import pairwise

from cubilete.features.sheets.reader import vocabulary
from cubilete.features.sheets.reader.blocks import Block
from cubilete.features.sheets.reader.headings import Rank
from cubilete.features.sheets.reader.naming import first_word, is_known
from cubilete.features.sheets.reader.reading import Found
from cubilete.features.sheets.reader.rows import BOLD
from cubilete.language.text import fold

Group = list[Block]


def characters(blocks: list[Block], *, named: bool) -> list[Found]:
    """At least one, which may be empty. `named` says that the text is for a known character."""
    _skip_other_creatures(blocks, named=named)
    _skip_things(blocks)
    _demote_sections(blocks)
    _raise_names(blocks)
    rank = _dividing_rank(blocks)
    if rank is None:
        return [_merged(blocks, _only_name(blocks))]
    return [_merged(group, _name_of(group, rank)) for group in _split(blocks, rank)]


def _skip_other_creatures(blocks: list[Block], *, named: bool) -> None:
    """Labels name characters only in a text that starts so. Otherwise one may be a horse."""
    first = next((b for b in blocks if b.found.entries or b.rank == Rank.NAME_LINE), blocks[0])
    if first.rank == Rank.LABEL and not named:
        return
    for block in blocks:
        if block.rank == Rank.LABEL:
            block.rank = Rank.UNTITLED
            block.found = Found(skipped=[block.foreign]) if block.foreign else block.found


def _skip_things(blocks: list[Block]) -> None:
    """After a character's traits, a title over only `Daño` and `Alcance` is that of a weapon."""
    begun = False
    for block in blocks:
        found = block.found
        figures = all(fold(entry.name) in vocabulary.FIGURES for entry in found.entries)
        bonus = block.rank != Rank.NAME_LINE and any("+" in e.line.text for e in found.entries)
        telling = bonus or not all(is_known(entry.name) for entry in found.entries)
        if begun and figures and telling and block.rank < Rank.LABEL:
            found.skipped += [entry.line for entry in found.entries]
            block.rank, found.entries = Rank.UNTITLED, []
        begun |= not figures


def _demote_sections(blocks: list[Block]) -> None:
    """A title that comes again, or that names the whole collection, is nobody's name."""
    uses = Counter(fold(b.found.name or "") for b in blocks if b.rank != Rank.NAME_LINE)
    ranks = {block.rank for block in blocks if uses[fold(block.found.name or "")] == 1}
    for block in blocks:
        name = block.found.name or ""
        again = uses[fold(name)] > 1 and block.rank not in ranks and block.rank != Rank.LABEL
        if block.rank != Rank.NAME_LINE and (again or first_word(name) in vocabulary.COLLECTION):
            block.rank = Rank.UNTITLED


def _raise_names(blocks: list[Block]) -> None:
    """Where every name line is under its character's traits, each moves above them."""
    named = [at for at, block in enumerate(blocks) if block.rank == Rank.NAME_LINE]
    held = [at for at, block in enumerate(blocks) if _holds_any(block)]
    if len(named) > 1 and held and held[0] < named[0] and held[-1] < named[-1]:
        blocks.insert(0, Block())
        for above, below in pairwise([blocks[0], *(blocks[at + 1] for at in named)]):
            above.rank, below.rank = Rank.NAME_LINE, Rank.UNTITLED
            above.found.name, above.found.title = below.found.name, below.found.title
            below.found.name = below.found.title = None


def _split(blocks: list[Block], rank: int) -> list[Group]:
    """At each title of this rank or a surer one that follows some traits."""
    groups: list[Group] = [[]]
    filled = False
    for block in blocks:
        if block.rank <= rank and filled:
            groups.append([])
            filled = False
        groups[-1].append(block)
        filled |= _holds_any(block)
    if not filled and len(groups) > 1:
        groups[-2:] = [groups[-2] + groups[-1]]
    return groups


def _holds_any(block: Block) -> bool:
    return bool(block.found.entries or block.found.weapons)


def _repeats(groups: list[Group]) -> int:
    names = [[fold(e.name) for block in group for e in block.found.entries] for group in groups]
    return sum(len(same) - len(set(same)) for same in names)


def _dividing_rank(blocks: list[Block]) -> int | None:
    """The surest rank of title that leaves no trait twice on a sheet, or the fewest."""
    ranks = sorted({block.rank for block in blocks} - {Rank.UNTITLED})
    splits = {rank: groups for rank in ranks if len(groups := _split(blocks, rank)) > 1}
    if not splits:
        return None
    repeats = {rank: _repeats(groups) for rank, groups in splits.items()}
    best = min(splits, key=repeats.__getitem__)
    names = {fold(b.found.name or "") for b in blocks if b.rank == Rank.NAME_LINE}
    if len(names) > 1 and Rank.NAME_LINE in splits:
        return Rank.NAME_LINE
    # One trait twice under plain lines is more likely a slip than a second creature.
    saved = _repeats([blocks]) - repeats[best]
    if saved > (
        best in (Rank.CAPITALS, Rank.PLAIN) and not _each_is_a_creature(splits[best], best)
    ):
        return best
    return (
        ranks[0] if ranks[0] in splits and _each_is_a_creature(splits[ranks[0]], ranks[0]) else None
    )


def _each_is_a_creature(groups: list[Group], rank: int) -> bool:
    """With no trait repeated, each needs a title and some trait that everyone has."""
    return all(
        _name_of(group, rank)
        and (rank == Rank.LABEL or any(is_known(e.name) for b in group for e in b.found.entries))
        for group in groups
    )


def _titles_above(group: Group) -> list[Block]:
    end = next((at for at, block in enumerate(group) if _holds_any(block)), len(group))
    return [block for block in group[: end + 1] if block.rank < Rank.UNTITLED]


def _name_of(group: Group, rank: int) -> Block | None:
    named = [block for block in group if block.rank == Rank.NAME_LINE]
    titles = [block for block in _titles_above(group) if block.rank <= rank]
    above = [block for block in titles if block.rank == Rank.NAME_LINE]
    return next(iter([*above[-1:], *named, *reversed(titles)]), None)


def _only_name(blocks: list[Block]) -> Block | None:
    """A plain line names the character only if it is the first, with traits right under it."""
    named = [block for block in blocks if block.rank == Rank.NAME_LINE]
    titles = [
        block
        for block in _titles_above(blocks)
        if block.rank <= BOLD or block.rank == Rank.LABEL or _opens_the_sheet(block)
        if ":" not in (block.found.name or "")  # "# Exported: 2026-01-01"
    ]
    return min([*named, *titles], key=lambda block: block.rank, default=None)


def _opens_the_sheet(block: Block) -> bool:
    title, entries = block.found.title, block.found.entries
    if not (title and entries) or title.text != block.found.name:
        return False
    return (title.number, entries[0].line.number) == (1, 2)


def _merged(group: Group, named: Block | None) -> Found:
    whole = Found(named.found.name, title=named.found.title) if named else Found()
    for block in group:
        found = block.found
        if block.foreign and block.rank == Rank.LABEL and block is not named and whole.entries:
            whole.skipped.append(block.foreign)
            continue
        whole.entries += found.entries
        whole.weapons += found.weapons
        whole.counters += found.counters
        whole.skipped += found.skipped
        whole.npc |= found.npc
        if found.title and block is not named:
            whole.skipped.append(found.title)
    return whole

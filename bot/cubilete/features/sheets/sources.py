"""A file or a paste, and the named characters in it."""

import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from pathlib import PurePath

from cubilete.features.sheets import routes
from cubilete.features.sheets.reader import Character, Reading, read_file, read_text
from cubilete.language.text import shorten
from cubilete.model import limits
from cubilete.sheet_data import native
from cubilete.sheet_data.names import Names, checked_name


@dataclass(frozen=True, slots=True)
class Source:
    data: bytes
    file: str
    """Empty for a paste."""
    name: str
    npc: bool | None

    def read(self) -> Reading:
        """Slow on a large file, so call it from a thread."""
        reading = read_file(self.file, self.data) if self.file else read_text(self.data.decode())
        found, name = reading.characters, self.name
        if len(found) == 1:
            found = [found[0].called(checked_name(name or found[0].sheet.name or self._stem))]
        elif self.file and name:
            named = Names((c.sheet.name or self._stem, c) for c in found)
            found = [named.one(name, "sheet.not_in_roster")]
            reading = Reading(found, [])
        found = [c if c.sheet.name else c.called(checked_name(name or self._stem)) for c in found]
        if self.npc is not None:
            found = [c._replace(sheet=replace(c.sheet, npc=self.npc)) for c in found]
        return reading._replace(characters=found)

    @property
    def _stem(self) -> str:
        return shorten(PurePath(self.file).stem.replace("_", " "), limits.NAME_LENGTH)

    def draft(self, versions: list[list[int] | None]) -> routes.Replacement:
        """The source is kept and read again, since it is far smaller than its sheets."""
        packed = b64encode(zlib.compress(self.data)).decode()
        return routes.Replacement([], versions, packed, self.file, self.name, self.npc)


def read_draft(draft: routes.Replacement) -> Reading:
    if draft.sheets:
        return Reading([Character(native.from_object(s), [], None) for s in draft.sheets], [])
    return Source(
        zlib.decompress(b64decode(draft.packed)), draft.file, draft.name, draft.npc
    ).read()

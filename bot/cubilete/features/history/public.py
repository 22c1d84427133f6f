"""What other features may use of the history: the steps of an export."""

from cubilete.features.history.archives import Packer
from cubilete.features.history.exports import PAGE, json_lines, pack, with_files
from cubilete.features.history.fields import Row, rows

__all__ = ["PAGE", "Packer", "Row", "json_lines", "pack", "rows", "with_files"]

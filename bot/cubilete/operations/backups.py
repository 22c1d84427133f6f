"""A few daily copies of the SQLite file, for operators who would not make their own."""

import glob
import logging
import shutil
from datetime import date
from pathlib import Path

from cubilete.model.errors import SetupError
from cubilete.operations.config import Settings
from cubilete.store.address import parse_address
from cubilete.store.sqlite import file as sqlite_file

log = logging.getLogger(__name__)


def keep_daily(settings: Settings, today: date) -> None:
    """Make today's copy if it is missing, and only then delete the oldest. This blocks."""
    database = parse_address(settings.database_url)
    if not (settings.backups and isinstance(database, Path)):
        return
    folder = database.parent / "backups"
    ours = f"{glob.escape(database.name)}.????-??-??.daily"
    todays = folder / f"{database.name}.{today}.daily"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        for interrupted in folder.glob(f"{ours}.partial*"):
            interrupted.unlink()
        if not todays.exists():
            _check_room(database)
            sqlite_file.back_up(database, todays)
            log.info("Backed up to %s", todays)
        older = sorted(set(folder.glob(ours)) - {todays}, reverse=True)
        for expired in older[settings.backups - 1 :]:
            expired.unlink()
    except (SetupError, OSError) as error:
        log.error("The daily backup failed, and is tried again in an hour: %s", error)


def _check_room(database: Path) -> None:
    """A copy that filled the disk would stop the rolls."""
    if shutil.disk_usage(database.parent).free < 2 * database.stat().st_size:
        raise SetupError(f"The disk of {database} is nearly full. Free space, or lower BACKUPS.")

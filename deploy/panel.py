"""The start file for a hosting panel. See docs/operating.md."""

import os
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Cubilete needs Python 3.11 or newer. Choose another image in the panel.")
    # The checkout's own code runs, whether or not the panel installed it, or did so long ago.
    sys.path[:0] = [str(CHECKOUT / source) for source in ("bot", "rules", "migrations")]
    os.chdir(CHECKOUT)
    os.environ.setdefault("CUBILETE_DATA_DIR", str(CHECKOUT / "data"))
    sys.argv[1:] = sys.argv[1:] or ["run"]
    try:
        from cubilete.cli import main

        sys.exit(main())
    except ModuleNotFoundError as error:
        sys.exit(f"{error}. Set the panel's requirements file to deploy/requirements.txt.")

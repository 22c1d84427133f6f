import tomllib
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "cases"


def cases(file, group):
    return tomllib.loads((FOLDER / f"{file}.toml").read_text(encoding="utf-8"))[group]

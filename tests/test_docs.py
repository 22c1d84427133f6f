import doctest
import re
import shlex
from pathlib import Path

import pytest

from cubilete.features.history.fields import FIELDS
from cubilete.operations import config
from cubilete.sheet_data import native
from cubilete.terminal.command_line import find_command, split_options
from cubilete_rules import notation
from tests.support import reference
from tests.support.terminal import piped

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
NOT_SLASH_COMMANDS = re.compile(
    r"/(as|press|channel|thread|faces|quit|como|pulsar|healthz|metrics|data|ficha$|odds$)"
)


def read(name):
    return PAGES[name].read_text(encoding="utf-8")


def blocks(language):
    return [
        block
        for name in PAGES
        for block in re.findall(rf"```{language}\n(.*?)```", read(name), re.DOTALL)
    ]


def test_the_command_reference_is_current():
    assert read("commands.md") == reference.current_page(), "run: python -m tests.support.reference"


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block[16:40])
async def test_terminal_examples_print_what_they_show(sqlite_url, block):
    start, *lines = block.splitlines()
    flags = dict(zip(*[iter(shlex.split(start)[3:])] * 2, strict=True))
    typed = "\n".join(line[2:] for line in lines if line.startswith("> "))
    printed = await piped(sqlite_url, typed, map(int, flags["--dice"].split(",")), flags["--lang"])
    assert "🚫" not in printed
    for shown in re.split(r"(?m)^> .*\n", "\n".join(lines)):
        assert shown.strip() in printed


def test_library_and_file_examples():
    [python], [sheet] = blocks("pycon"), blocks("json")
    example = doctest.DocTestParser().get_doctest(python, {}, "README", None, 0)
    assert tuple(doctest.DocTestRunner().run(example)) == (0, 3)
    assert native.from_json(sheet)[0].traits.value("Life") == 12


@pytest.mark.parametrize("name", PAGES)
def test_commands_and_links_are_real(name):
    for example in re.findall(r"`(/[a-z][^`]*)`", read(name)):
        if not NOT_SLASH_COMMANDS.match(example):
            command, rest = find_command(example, "en")
            assert len(split_options(command, rest)) == rest.count(":"), example
    for target in re.findall(r"\]\((?!http)([^)#]+)", read(name)):
        assert (PAGES[name].parent / target).exists(), target


def test_the_notation_table_parses():
    rows = read("rules.md").partition("## Ordinary dice")[2].partition("Unless `#`")[0]
    examples = re.findall(r"`(\d*d[^`]*|6#[^`]*)`", rows.replace("+strength", "+1"))
    assert len([notation.parse(example) for example in examples]) > 15


def test_every_setting_and_export_field_is_documented():
    settings = set(re.findall(r'(?:get|number)\("([A-Z_]+)"', Path(config.__file__).read_text()))
    assert settings == set(
        re.findall(r"^(?:# )?(\w+)=", (ROOT / ".env.example").read_text(), re.MULTILINE)
    )
    assert [name for name in FIELDS if f"`{name}`" not in read("exports.md")] == []

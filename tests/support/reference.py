"""Writes the generated part of docs/commands.md: python -m tests.support.reference"""

from pathlib import Path

from cubilete.commands import COMMANDS
from cubilete.language.i18n import catalogue, shown_name
from cubilete.terminal.command_line import shown_command

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
MARK = "<!-- The rest is written by: python -m tests.support.reference -->\n"


def _section(command):
    english, spanish = catalogue("en"), shown_command(command, "es")
    title = f"### /{command.name}" + (f" (/{spanish})" if spanish != command.name else "")
    lines = [title, "", f"{english[command.description_key]}.", ""]
    for option in command.options:
        name = f"**`{option.name}`**" if option.is_required else f"`{option.name}`"
        if shown_name(option.name, "es") != option.name:
            name += f" ({shown_name(option.name, 'es')})"
        choices = ", ".join(f"`{choice}`" for choice in option.choices)
        about = english[option.description_key].replace("*", r"\*")
        lines.append(f"- {name}: {about}." + (f" One of {choices}." if choices else ""))
    return "\n".join(lines).rstrip()


def current_page():
    head = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return f"{head}{MARK}\n" + "\n\n".join(map(_section, COMMANDS.values())) + "\n"


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")

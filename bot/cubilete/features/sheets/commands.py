"""The feature's commands, and what its buttons do."""

from dataclasses import replace

from cubilete.features.sheets import (
    actions,
    creating,
    editing,
    files,
    importing,
    mending,
    routes,
    showing,
    weapons,
)
from cubilete.model import limits
from cubilete.play.context import reads, writes
from cubilete.play.options import (
    ANY_CHARACTER,
    CHARACTER,
    NAME,
    VALUE,
    Kind,
    Option,
    choice,
    flag,
    user,
)
from cubilete.play.wiring import command, in_steps, reading, writing

_TRAITS = Option("traits", Kind.PASTE, maximum=limits.PASTE_LENGTH)

COMMANDS = (
    command("sheet create", creating.create, NAME.required, _TRAITS, flag("npc")),
    command("sheet show", reads(showing.show), ANY_CHARACTER),
    command("sheet set", editing.set_, replace(_TRAITS, about="set").required, CHARACTER),
    command(
        "sheet unset",
        editing.unset,
        Option("traits", about="unset", complete=editing.complete_trait).required,
        CHARACTER,
    ),
    command(
        "sheet weapon",
        writes(weapons.weapon),
        replace(NAME, about="weapon_name", complete=weapons.complete_name).required,
        replace(VALUE, about="weapon_value", is_required=False),
        Option("damage", about="weapon_damage"),
        flag("ranged", "weapon_ranged"),
        CHARACTER,
        flag("remove", "weapon_remove"),
    ),
    command("sheet edit", reads(editing.edit), CHARACTER),
    command("sheet list", reads(actions.list_)),
    command("sheet use", writes(actions.use), replace(CHARACTER, about="use").required),
    command(
        "sheet rename", writes(actions.rename), replace(NAME, about="new_name").required, CHARACTER
    ),
    command("sheet give", writes(actions.give), user("player", "receiver").required, CHARACTER),
    command("sheet delete", writes(actions.delete), CHARACTER),
    command(
        "sheet import",
        files.import_,
        *(Option("file", Kind.FILE).required, replace(NAME, about="import_name"), flag("npc")),
    ),
    command(
        "sheet export",
        reads(files.export),
        ANY_CHARACTER,
        choice("format", "json", "csv", about="sheet_format"),
    ),
)
HANDLERS = (
    reading(routes.Page, showing.turn_page),
    reading(routes.ListPage, actions.turn_list),
    writing(routes.RollTrait, showing.roll_trait),
    in_steps(routes.Create, creating.from_form),
    in_steps(routes.Edit, editing.edit_from_form),
    reading(routes.Retry, editing.retry),
    writing(routes.Delete, actions.confirm_delete),
    in_steps(routes.Import, importing.confirm),
    reading(routes.OpenSkipped, mending.open_form),
    in_steps(routes.Mend, mending.mend),
)

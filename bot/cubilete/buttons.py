"""Every button, menu and form, by the name in its id.

Ids already posted must keep working, so a name here and its arguments never change meaning.
"""

import re

from cubilete.features.contests import actions as contests
from cubilete.features.counters import actions as counters
from cubilete.features.fights import turns
from cubilete.features.help import actions as help_topics
from cubilete.features.history import actions as history
from cubilete.features.privacy import actions as privacy
from cubilete.features.requests import actions as requests
from cubilete.features.rolls import actions as rolls
from cubilete.features.sheets import actions as sheets
from cubilete.features.sheets import editing as traits
from cubilete.features.sheets import files as sheet_files
from cubilete.features.tables import actions as tables
from cubilete.model.errors import UserError
from cubilete.model.reply import Route
from cubilete.play import questions
from cubilete.play.context import Action, reads, writes

CHOOSE_SYSTEM = "system"  # runs a whole command again, so the engine handles it
ROUTES: dict[str, Action] = {
    "again": writes(rolls.again),
    "see": reads(rolls.see),
    "reveal": writes(rolls.reveal),
    "dismiss": writes(questions.dismiss),
    "help": reads(help_topics.pick),
    "history.page": reads(history.turn_page),
    "contest.tap": writes(contests.tap),
    "contest.pick": writes(contests.pick),
    "contest.typed": writes(contests.typed),
    "contest.decline": writes(contests.decline),
    "contest.cancel": writes(contests.cancel),
    "contest.again": writes(contests.go_again),
    "contest.see": reads(contests.see),
    "contest.reveal": writes(contests.reveal),
    "request.tap": writes(requests.tap),
    "request.for": writes(requests.for_absent),
    "request.typed": writes(requests.typed),
    "request.close": writes(requests.close),
    "request.see": reads(requests.see),
    "request.reveal": writes(requests.reveal),
    "sheet.page": reads(sheets.turn_page),
    "sheet.list": reads(sheets.turn_list),
    "sheet.roll": writes(sheets.roll_trait),
    "sheet.create": writes(traits.create_from_form),
    "sheet.edit": writes(traits.edit_from_form),
    "sheet.retry": reads(traits.retry),
    "sheet.delete": writes(sheets.confirm_delete),
    "sheet.import": writes(sheet_files.confirm_import),
    "table.pending": reads(tables.turn_pending),
    "table.repost": reads(tables.repost),
    "table.reset": writes(tables.confirm_reset),
    "track.undo": writes(counters.undo),
    "turns.next": writes(turns.press_next),
    "privacy.forget": writes(privacy.confirm_forget, everywhere=True),
}
# Not reachable by a press: these run once the bot's own message exists.
AFTER_POSTING: dict[str, Action] = {
    "contest.posted": writes(contests.posted),
    "request.posted": writes(requests.posted),
}


def to_id(route: Route, channel_id: int) -> str:
    return ":".join(map(str, (route.name, channel_id, *route.arguments)))


def from_id(custom_id: str, channel_id: int) -> Route:
    """Refuses an id that was made for another channel, so nothing crosses tables."""
    found = re.fullmatch(rf"([a-z.]+):{channel_id}((?::[0-9]{{1,19}})*)", custom_id)
    if not found or found[1] not in (*ROUTES, CHOOSE_SYSTEM):
        raise UserError("error.gone")
    return Route(found[1], tuple(map(int, found[2].split(":")[1:])))

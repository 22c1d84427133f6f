"""`/help`. Its text is in the catalogues, under `help.`."""

from dataclasses import replace

from cubilete.features.help import routes
from cubilete.framework.context import Context
from cubilete.model.reply import Card, Choice, Menu, Reply

TOPICS = (
    *("start", "table", "sheets", "fights", "scene", "requests", "contests", "hidden"),
    *("sombra", "dsharp", "dice", "history"),
)


def help_(ctx: Context, topic: str = "start") -> Reply:
    words = ctx.words
    title = words.say(f"choice.topic.{topic}")
    choices = tuple(Choice(words.plain(f"choice.topic.{t}"), t) for t in TOPICS if t != topic)
    menu = Menu(words.plain("help.more"), routes.Topic(), choices)
    return Reply(
        words.say("help.line"), Card(title, words.say(f"help.{topic}")), menus=(menu,), private=True
    )


def pick(ctx: Context, _: routes.Topic, topic: str) -> Reply:
    return replace(help_(ctx, topic if topic in TOPICS else "start"), replaces=True)

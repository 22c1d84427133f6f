"""A reply as a Discord message, within Discord's limits."""

import asyncio
import io
from typing import Any

import discord

from cubilete.language.i18n import Words
from cubilete.language.markup import unescape
from cubilete.model import limits
from cubilete.model.reply import Button, Card, Field, Form, Reply, Tone

COLOURS = {
    Tone.NEUTRAL: 0x8E9297,
    Tone.WAITING: 0x5865F2,
    Tone.CRITICAL: 0xF5C518,
    Tone.SUCCESS: 0x2DA44E,
    Tone.NARROW_SUCCESS: 0x7CC9A0,
    Tone.NARROW_FAILURE: 0xF0883E,
    Tone.FAILURE: 0xDA3633,
    Tone.FUMBLE: 0x8250DF,
}
_RADIOS = range(2, 11)
_CONTENT, _TITLE, _BODY, _EMBEDS = 2_000, 256, 4_096, 6_000


def _length(text: str) -> int:
    """In UTF-16, the stricter of the two ways in which Discord might count."""
    return len(text.encode("utf-16-le")) // 2


def _cut(text: str, limit: int) -> str:
    if 2 * len(text) <= limit or _length(text) <= limit:
        return text
    kept = text.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", "ignore")
    whole_lines = kept.rpartition("\n")[0]
    return (whole_lines if len(whole_lines) > limit // 2 else kept.rstrip("\\")) + "…"


async def message(reply: Reply, channel_id: int, words: Words) -> dict[str, Any]:
    """The arguments for sending or editing. What does not fit goes whole in an attached file."""
    files = [(reply.file.name, reply.file.data)] if reply.file else []
    card, content = reply.card, _cut(reply.text, _CONTENT)
    cards = [shown for shown in (card, reply.board) if shown]
    embeds = _embeds(cards)
    whole = [reply.text, *(shown.body for shown in cards)]
    if whole != [content, *(embed.description for embed in embeds)]:
        files.append(("cubilete.txt", unescape("\n\n".join(whole)).replace("**", "").encode()))
        content = f"{_cut(reply.text, _CONTENT - 100)}\n{words.say('format.continued')}"
    if card and card.chart:
        from cubilete.discord_app.charts import draw

        files.append(("chart.png", await asyncio.to_thread(draw, card.chart)))
        embeds[0].set_image(url="attachment://chart.png")
    users = [discord.Object(user_id) for user_id in reply.pings]
    return {
        "content": content,
        "embeds": embeds,
        "view": _view(reply, channel_id),
        "files": [discord.File(io.BytesIO(data), name) for name, data in files],
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=users or False
        ),
    }


def _embeds(cards: list[Card]) -> list[discord.Embed]:
    """They share one limit, and the first has the first claim on it."""
    titles = [_cut(card.title, _TITLE) for card in cards]
    room = _EMBEDS - _length("".join([*titles, *(card.footer for card in cards)]))
    embeds = []
    for card, title in zip(cards, titles, strict=True):
        body = _cut(card.body, min(room, _BODY))
        room -= _length(body)
        embed = discord.Embed(title=title, description=body, colour=COLOURS[card.tone])
        embeds.append(embed.set_footer(text=card.footer) if card.footer else embed)
    return embeds


def _view(reply: Reply, channel_id: int) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for menu in reply.menus:
        options = [
            discord.SelectOption(label=_cut(c.label, 100), value=c.value) for c in menu.choices
        ]
        custom_id = menu.route.to_id(channel_id)
        view.add_item(
            discord.ui.Select(custom_id=custom_id, placeholder=menu.placeholder, options=options)
        )
    for button in reply.buttons:
        custom_id = button.route.to_id(channel_id)
        view.add_item(
            discord.ui.Button(
                label=_cut(button.label, 80), style=_style(button), custom_id=custom_id
            )
        )
    # A stopped view is sent but not remembered. Presses arrive through `on_interaction` instead,
    # so they cost no memory and outlive the process.
    view.stop()
    return view


def _style(button: Button) -> discord.ButtonStyle:
    if button.dangerous:
        return discord.ButtonStyle.danger
    return discord.ButtonStyle.primary if button.primary else discord.ButtonStyle.secondary


def modal(form: Form, channel_id: int) -> discord.ui.Modal:
    shown = discord.ui.Modal(title=_cut(form.title, 45), custom_id=form.route.to_id(channel_id))
    for at, field in enumerate(form.fields):
        control = (_picker if field.choices else _box)(field, str(at))
        shown.add_item(discord.ui.Label(text=_cut(field.label, 45), component=control))
    shown.stop()  # as with views
    return shown


def _box(field: Field, custom_id: str) -> discord.ui.Item[Any]:
    return discord.ui.TextInput(
        custom_id=custom_id,
        style=discord.TextStyle.paragraph if field.multiline else discord.TextStyle.short,
        default=field.value or None,
        placeholder=field.hint or None,
        required=field.required,
        max_length=limits.PASTE_LENGTH if field.multiline else limits.VALUE_LENGTH,
    )


def _picker(field: Field, custom_id: str) -> discord.ui.Item[Any]:
    """Radios where Discord allows them, since they take one tap and a select takes two."""
    choices: list[dict[str, Any]] = [
        {"label": _cut(c.label, 100), "value": c.value, "default": c.value == field.value}
        for c in field.choices
    ]
    if len(choices) in _RADIOS:
        radios = [discord.RadioGroupOption(**choice) for choice in choices]
        return discord.ui.RadioGroup(custom_id=custom_id, options=radios, required=field.required)
    options = [discord.SelectOption(**choice) for choice in choices]
    return discord.ui.Select(
        custom_id=custom_id,
        options=options,
        required=field.required,
        min_values=int(field.required),
    )

"""What the bot sent in answer to one interaction, read as a person would read it."""

import re
from dataclasses import dataclass, field

from cubilete.language.i18n import language_of, shown_name
from cubilete.language.markup import unescape
from tests.support.discord_limits import EPHEMERAL


def controls(message):
    return [item for row in message.get("components") or [] for item in row["components"]]


def text_of(message):
    parts = [message.get("content")]
    for embed in message.get("embeds") or []:
        parts += [embed.get("title"), embed.get("description"), embed.get("footer", {}).get("text")]
    for item in controls(message):
        parts += [f"[{choice['label']}]" for choice in item.get("options", [item])]

    def as_typed(mention):
        client = language_of(message.get("locale", "en"))
        name = " ".join(shown_name(word, client) for word in mention[1].split())
        return f"`/{name} {mention[2]}`" if mention[2] else f"`/{name}`"

    text = re.sub(r"</([a-z ]+):\d+>(?: `([^`]+)`)?", as_typed, "\n".join(filter(None, parts)))
    return unescape(re.sub(r"(?<!\\)\*\*", "", text)).replace("\u00a0", " ")


def _words_in(node):
    if isinstance(node, dict):
        node = [value for key, value in node.items() if key != "custom_id"]
    if isinstance(node, list):
        return [word for item in node for word in _words_in(item)]
    return [node] if isinstance(node, str) else []


def is_private(message):
    return bool((message.get("flags") or 0) & EPHEMERAL)


@dataclass(repr=False)
class Said:
    messages: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    form: dict | None = None
    result: object = None

    @property
    def text(self):
        return "\n\n".join(map(text_of, self.messages))

    @property
    def public(self):
        return "\n\n".join(text_of(m) for m in self.messages if not is_private(m))

    @property
    def private(self):
        return "\n\n".join(text_of(m) for m in self.messages if is_private(m))

    @property
    def refusal(self):
        """The text of a mistake's reply, which must be private and alone. Otherwise empty."""
        lone = len(self.messages) == 1 and self.private.startswith("🚫")
        return self.private if lone else ""

    @property
    def all_that_was_sent(self):
        files = (
            data.decode(errors="ignore")
            for name, data in self.files.items()
            if name.endswith((".csv", ".json", ".txt"))
        )
        return "\n".join([self.text, *_words_in(self.form), *files])

    @property
    def choices(self):
        """The labels of each of the form's radios and selects."""
        boxes = (label["component"] for label in self.form["components"])
        return [[option["label"] for option in box["options"]] for box in boxes if "options" in box]

    @property
    def fields(self):
        """Each field of the form by its label, as what it starts with."""
        boxes = {label["label"]: label["component"] for label in self.form["components"]}
        return {
            label: [o["label"] for o in box["options"] if o.get("default")]
            if "options" in box
            else box.get("value")
            for label, box in boxes.items()
        }

    @property
    def pings(self):
        return [int(id_) for m in self.messages for id_ in m["allowed_mentions"].get("users", [])]

    @property
    def file(self):
        [data] = self.files.values()
        return data

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return self.text or repr(self.form)

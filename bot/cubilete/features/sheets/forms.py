"""What the sheets' forms share."""

from collections.abc import Callable, Iterable

from cubilete.framework import questions
from cubilete.framework.context import Context, Job
from cubilete.language.i18n import Words
from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.model.reply import Button, Field, Reply
from cubilete.model.routes import Draft, Route

_MOST_FIELDS = 5


def boxes(words: Words, lines: Iterable[str]) -> tuple[Field, ...]:
    """The lines in as many fields as they need."""
    texts = [""]
    for line in lines:
        if texts[-1] and len(texts[-1]) + len(line) >= limits.PASTE_LENGTH:
            texts.append("")
        texts[-1] += line + "\n"
    if len(texts) > _MOST_FIELDS:
        raise UserError("sheet.too_long_for_form")
    labels = ["form.traits", *["form.more_traits"] * len(texts)]
    return tuple(
        Field(words.plain(label), text.rstrip("\n"), required=False, multiline=True)
        for label, text in zip(labels, texts, strict=False)
    )


async def returned(job: Job, error: UserError, typed: Draft, to: Callable[[int], Route]) -> Reply:
    """The error, with a button that opens the form again as it was typed."""

    def keep(ctx: Context) -> Reply:
        button = Button(ctx.words.plain("button.fix"), to(questions.keep(ctx, typed)), primary=True)
        return Reply(ctx.words.mistake(error), buttons=(button,), private=True, failed=True)

    return await job.write(keep)

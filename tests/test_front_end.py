"""Parts of the Discord front end whose cases no conversation reaches at will."""

import asyncio

from cubilete.discord_app import layout
from cubilete.discord_app.command_mentions import CommandMentions
from cubilete.discord_app.queues import Typists
from cubilete.language.i18n import Words
from cubilete.language.markup import Markup
from cubilete.model.reply import Card, Reply, whisper

WORDS = Words("en", "en")


async def rendered(reply, ids=None):
    mentions = CommandMentions()
    mentions.learn({"help": 2**60, "sheet": 5} if ids is None else ids)
    return await layout.message(reply, 1, WORDS, mentions)


async def test_two_cards_share_one_limit_and_the_rest_is_attached():
    card = Card(Markup("t" * 200), Markup("🎲" * 1_900), "footer")
    message = await rendered(Reply(card=card, board=card))
    first, second = message.embeds
    assert first.description == card.body
    texts = [text for e in (first, second) for text in (e.title, e.description, e.footer.text)]
    assert 5_990 < len("".join(texts).encode("utf-16-le")) // 2 <= 6_000
    assert message.files[0].data.decode().count("🎲") == 3_800


async def test_only_our_own_commands_in_private_text_become_mentions():
    text = Markup("`/sheet show` `/sheet` `/sheets` `/luck` ```\n`/sheet show`\n```")
    card = Card(Markup("`/sheet show`"), text, "`/sheet show`")
    message = await rendered(Reply(text, card, private=True))
    assert message.content == text.replace("`/sheet show`", "</sheet show:5>", 1)
    [embed] = message.embeds
    assert (embed.title, embed.footer.text) == (card.title, card.footer)
    assert embed.description == message.content
    assert (await rendered(Reply(text))).content == text
    assert (await rendered(whisper(text), ids={})).content == text
    typed = WORDS.say("notation.division_by_zero", place="/help")
    assert (await rendered(whisper(typed))).content == typed


async def test_mentions_give_way_when_they_would_not_fit():
    text = Markup("`/help` " * 200)
    message = await rendered(whisper(text))
    assert (message.content, message.files) == (text, [])


async def test_of_one_users_autocompletes_only_the_first_and_the_newest_run():
    typists, release, ran = Typists(capacity=2), asyncio.Event(), []

    def typing(user, text):
        async def work():
            ran.append(text)
            await release.wait()
            return [text]

        return asyncio.create_task(typists.complete(user, work))

    asked = [typing(1, "p"), typing(1, "pe"), typing(1, "pel"), typing(2, "a"), typing(3, "b")]
    assert await asked[-1] == []
    release.set()
    assert await asyncio.gather(*asked[:4]) == [["p"], [], ["pel"], ["a"]]
    assert ran == ["p", "a", "pel"]

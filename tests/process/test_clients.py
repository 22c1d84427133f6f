"""What real clients send, which simcord does not: uploads, forms, group chats and user installs."""

from tests.support.said import controls


async def test_autocomplete_uploads_forms_and_menus_reach_the_bot(discord, sqlite_url):
    await discord.start_bot(sqlite_url)
    await discord.slash("sheet import", {"file": discord.upload("Arturo.csv", b"Pelea,8\n")})
    found = await (await discord.complete("sombra", {"ref": "pel"})).answered()
    assert "Pelea" in found.choices.values()
    form = await discord.slash("sheet create", {"name": "Deke"})
    assert "Deke" in await (await discord.submit(form, "Esquiva 15")).answered()
    assert "Esquiva 15" in await discord.slash("sombra", {"ref": "esquiva"})
    page = (await discord.slash("help")).original
    topic = controls(page)[0]["options"][1]["label"]
    turned = await (await discord.pick(page, topic)).answered()
    assert turned.original["id"] == page["id"]
    assert turned.original["embeds"] != page["embeds"]

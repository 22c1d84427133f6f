"""The reader's questions and its report, as a player meets them."""

from tests.support.workbooks import workbook


async def paste(player, text, options=""):
    return await player.submit(await player(f"/sheet create name:Berta {options}"), text)


async def reference(player, typed):
    await player("/sombra", ref=typed, dice=[1, 2, 3])
    return (await player.history())[-1]["value"]


async def test_nothing_is_saved_until_it_is_known_how_many_they_are(table):
    marta, file = table.marta, ("Fieras.md", b"## Lobo\nMorder 9\n## Oso\nZarpa 12")
    assert "Lobo, Oso" in await marta("/sheet import npc:true", file=file)
    assert "Lobo" not in await marta("/sheet list")
    await table.restart()
    assert "Imported 2 sheets" in await marta.press("Several")
    await marta("/sheet import npc:true name:Quimera", file=file)
    await marta.press("One character")
    assert await reference(marta, "Quimera.morder+Quimera.zarpa") == 21


async def test_each_doubt_is_asked_once(game):
    ana = game.ana
    text = """Coordinación 5, Carisma 4, Apariencia 6
    Seducción (car/apa) 7, Arma corta (coo) 4, Arma corta (pistola) 3, Arma corta (revólver) 1
    Pelea;8;4;12
    Trepar;2;4;6
    Maná 10/10"""
    await paste(ana, text)
    await ana.press("3: Pelea 12")
    await ana.press("Apariencia")
    assert "You now play Berta" in await ana.press("Add the skill")
    for typed, expected in [("pistola", 12), ("revolver", 10), ("seduccion", 13), ("trepar", 6)]:
        assert await reference(ana, typed) == expected, typed
    assert "10/10" in await ana("/sheet show")


async def test_the_report_leads_with_the_numbers_that_were_not_understood(game):
    said = await paste(game.ana, "**Atributos**\nVida 14 (4d6)\nOjos: grises\nGolpe: 3+2")
    text = said.private
    assert text.index("Line 4: Golpe: 3+2") < text.index("Vida 14") < text.index("Ojos: grises")
    assert "Atributos" not in text


async def test_a_workbook_of_several_sheets_asks_which(game):
    data = workbook([["Fuerza", 4]], [["Fuerza", 9]])
    assert "Which worksheet" in await game.ana("/sheet import", file=("Berta.xlsx", data))
    assert "I read the worksheet Sheet1, and not: Sheet." in await game.ana.press("Sheet1")
    assert await reference(game.ana, "fuerza") == 9

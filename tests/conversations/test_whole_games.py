"""Two whole games, newcomers' mistakes included. tests/support/screenshots.py draws their cards."""

from tests.support.game import PRIVATE_THREAD

ARTURO = """\
**Atributos**
Agilidad 4, Lógica 6, Resistencia 7, Percepción (per) 12
**Habilidades**
- Pelea 8 (Agilidad)
- Pistola 10 (Agilidad)
Iniciativa = Agilidad + Percepción
Notas: le debe 50 a Deke"""
DEKE = "Rasgo;Valor\r\nAgilidad;6,0\r\nEsquiva;15\r\nPercepción;14\r\nIniciativa;16\r\n"
PNJ = "Nombre,Pelea,Pistola,Iniciativa\nMatón,11,13,9\nJefe,14,17,18\n"


async def test_an_evening_of_rol_negro(game):
    marta, ana, dani, eva = game.marta, game.ana, game.dani, game.eva
    await marta("/table set system:sombra language:es")
    assert "Nombra uno" in (await marta("/sheet create name:Matón npc:true")).refusal
    await marta("/table gm user:@Marta")
    assert "/sombra ref:12 mod:+2" in await ana("/help")

    assert "crea una ficha" in (await ana("/sombra ref:pelea")).refusal
    assert "le debe 50" in await ana.submit(await ana("/sheet create name:Arturo"), ARTURO)
    await dani("/sheet import", file=("Deke.csv", DEKE.encode("cp1252")))
    assert "varios números" in (await eva("/sheet create name:Inés traits:Medicina 9 6 15")).refusal
    await eva.submit(await eva.press("Corregir"), "Lógica 6 Medicina 9 (lóg) Percepción 11")
    assert "2 fichas" in await marta("/sheet import npc:true", file=("pnj.csv", PNJ.encode()))

    await ana("/track set name:heridas value:5 max:3*resistencia")
    await eva("/sheet show")
    assert "Éxito medio" in await eva.press("Medicina", dice=[3, 6, 4])
    assert (
        "lo lleva Ana" in (await eva("/track change name:her amount:-3 character:Arturo")).refusal
    )
    assert "heridas 2/21" in await ana("/track change name:her amount:-3")

    assert len((await marta("/request value:percepcion reason:Pasos en la escalera")).pings) == 3
    await ana.press("Tirar", dice=[7, 2, 1])
    await dani.press("Tirar", dice=[8, 9, 4])
    assert "completa" in await eva.press("Tirar", dice=[3, 3, 3])
    assert "Pifia" not in await dani("/sombra ref:perc visibility:blind", dice=[9, 9, 9])
    assert "Pifia" in await marta.press("Ver resultado")

    await ana("/opposed challenge rival:@Dani value:pelea against:esquiva reason:Harto de insultos")
    await game.restart(minutes=5)
    brawl = await dani.press("Tirar: Deke", dice=[9, 2, 2, 4, 8, 3])
    assert "Deke gana a Arturo" in brawl
    assert "#6, #7 · quien gana tenía un 62,4 % de ganar" in brawl

    order = await marta("/turns start by:iniciativa tie:agilidad npcs:Jefe, Matón")
    assert "Turno de Jefe" in order.public
    await marta("/turns add name:Inés value:10")
    shots = await marta(
        "/sombra ref:pistola times:3 character:Matón", dice=[2, 5, 4, 9, 8, 6, 7, 1, 2]
    )
    assert "2 éxitos de 3" in shots.public
    await marta("/track change name:heridas amount:6 character:Arturo")
    await marta("/track set name:reales value:11 max:21 character:Arturo hidden:true")
    await marta(
        "/opposed npc value:pistola against:Deke.esquiva character:Jefe", dice=[2, 6, 7, 5, 9, 4]
    )
    assert (await marta.press("Siguiente")).pings == [dani.id]
    assert (await dani.press("Siguiente")).pings == [ana.id]
    assert "#13 · " in await ana("/sombra ref:pistola", dice=[5, 4, 3])
    assert "Antes: Éxito medio" in await marta("/history adjust number:13 mod:+1GD")
    await marta("/turns end")

    cellar = game.thread(kind=PRIVATE_THREAD)
    assert "#1 · " in await eva("/sombra ref:logica reason:el sótano", dice=[1, 2, 2], at=cellar)
    assert "sótano" not in await ana("/history list")
    assert "aún es pronto" in await dani("/luck player:@Ana")
    assert "12,0 % de éxito" in await ana("/odds sombra ref:pelea mod:+2")
    assert "reales" not in await ana("/track show")
    assert (len(await marta.history()), len(await dani.history())) == (13, 12)


async def test_a_week_of_dsharp_by_post(game):
    marta, ana, dani, eva = game.marta, game.ana, game.dani, game.eva
    game.channel = game.thread(parent=game.guild.create_forum_channel("games"))
    await marta("/table set separate:true system:dsharp")
    await marta("/table gm user:@Marta")
    await ana("/sheet create name:Wren traits:Strength 12, Stealth 7, Sword 12")
    await dani("/sheet create name:Tobias traits:Strength 9, Stealth 11")
    await marta("/sheet create name:Guard traits:Perception 13, Parry 9 npc:true")

    assert "✅ Success" in await ana("/check skill:str", dice=[12])
    assert "very easy, very hard" in (await ana("/check skill:strength dc:very")).refusal
    assert "🌟 Critical" in await ana(
        "/check skill:strength dc:very hard reason:the gate", dice=[20, 14]
    )
    assert "🎲 9" in await dani("/roll dice:3d6kh2 loot", dice=[4, 1, 5])

    assert "no modifier" in (await marta("/request value:stealth mod:+2")).refusal
    await marta("/request value:stealth dc:Guard.perception reason:Past the gatehouse")
    game.wait(days=1)
    assert "Wren · Success" in await ana.press("Roll", dice=[16])
    await game.restart(days=2)
    assert "Waiting for Tobias" in await marta("/table pending")
    assert "Tobias (GM)" in await marta.press("Tobias", dice=[9])

    await marta("/opposed call first:@Ana second:@Dani value:strength reason:Arm wrestling")
    await dani.press("Roll: Tobias")
    tie = await ana.press("Roll: Wren", dice=[10, 13])
    assert "Wren and Tobias tie" in tie
    assert "#6, #7 · a tie had a 4.1% chance" in tie
    await ana.press("Go again")
    assert "Higher total (17 to 7)" in await dani.press("Roll: Tobias", dice=[15, 2])
    await dani("/opposed challenge rival:@Ana value:stealth")
    await ana.press("Decline")

    await marta("/table gm user:@Eva")
    await marta("/table gm user:@Marta remove:true")
    attack = "/opposed npc value:sword against:Guard.parry character:Wren combat:true"
    assert (await marta(attack)).refusal
    assert "Wren hits Guard" in (await eva(attack, dice=[1, 3])).public
    assert "Hit · 49.7%" in await eva("/odds opposed value:12 against:Guard.parry combat:true")
    assert "Contests: 2 won, 1 tied, 0 lost" in await ana("/luck")
    assert "GM: Eva" in await dani("/table show")
    assert "Guard" not in await marta("/sheet list")
    assert "won contest 2" in await dani("/history list")

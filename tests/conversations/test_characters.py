"""A record belongs to the character that made it, whoever typed the command."""

ROLL = [1, 2, 3]


async def test_an_adjustment_reads_the_sheet_that_rolled(table):
    await table.ana("/sheet set traits:Herida 1")
    await table.ana("/sheet create name:Berta traits:Herida 9")
    await table.ana("/sombra ref:pelea character:Arturo", dice=ROLL)
    await table.ana("/sheet rename name:Don Arturo character:Arturo")
    assert "+ 1 (Herida) = 7" in await table.ana("/history adjust number:1 mod:herida")


async def test_a_gms_npc_is_the_side_that_wins(table):
    await table.marta("/opposed challenge rival:@Dani value:Guardia.pelea against:esquiva")
    assert "Guardia beats Deke" in await table.dani.press("Roll: Deke", dice=[*ROLL, 9, 9, 8])


async def test_a_gm_may_call_a_contest_with_her_own_npc_as_a_side(table):
    said = await table.marta("/opposed call first:@Marta second:@Ana value:Guardia.pelea")
    assert "Rolls Pelea" in said.public
    assert "Guardia beats Arturo" in await table.ana.press("Roll: Arturo", dice=[*ROLL, 9, 9, 8])


async def test_a_gm_who_is_challenged_may_answer_as_an_npc(table):
    await table.ana("/opposed challenge rival:@Marta value:pelea")
    form = await table.marta.press("Type a value")
    said = await table.marta.submit(form, "Guardia.pelea", dice=[9, 9, 8, *ROLL])
    assert "Guardia beats Arturo" in said.public


async def test_a_contest_waits_for_the_character_that_was_called(table):
    await table.dani("/opposed challenge rival:@Ana value:9 against:sigilo")
    await table.ana("/sheet create name:Berta traits:Sigilo 30")
    assert "Sigilo 6" in await table.ana.press("Roll: Arturo", dice=ROLL * 2)


async def test_a_gms_roll_for_someone_else_is_their_luck(table):
    await table.marta("/sombra ref:pelea character:Arturo", dice=ROLL)
    await table.marta("/opposed npc value:pelea against:9 character:Arturo", dice=[*ROLL, 9, 9, 8])
    assert "no graded rolls" in (await table.marta("/luck")).refusal
    said = await table.ana("/luck")
    assert "Successes: 2 of 2" in said
    assert "Contests: 1 won" in said


async def test_adjusting_an_answer_brings_its_request_up_to_date(table):
    await table.marta("/request value:percepcion")
    assert "Arturo · Success" in await table.ana.press("Roll", dice=ROLL)
    said = await table.marta("/history adjust number:1 mod:+5")
    assert "Arturo · Failure · 11 > 7" in said.public
    assert said.pings == []

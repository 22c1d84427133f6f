"""Guards that ordinary play never leans on, so that each needs a test of its own."""

from tests.support.fighters import ARTURO, counters


async def test_a_reset_spares_a_separate_thread(table):
    post = table.thread()
    await table.marta("/table set separate:True", at=post)
    await table.ana("/sombra ref:12", dice=[9, 2, 2], at=post)
    await table.marta("/table reset")
    await table.marta.press("Delete everything")
    assert len(await table.ana.history(at=post)) == 1


async def test_a_joined_channels_thread_has_the_tables_settings(table):
    await table.marta("/table set language:es tiebreak:margin")
    dice = table.new_channel("dados")
    await table.env.settle()
    await table.marta("/table join channel:#mesa", at=dice)
    shown = await table.ana("/table show", at=table.thread(dice))
    assert "Sistema: Sombra" in shown
    assert "margen" in shown


async def test_the_attacker_cannot_maximise_a_hit_that_was_accepted(fight):
    await fight.dani("/sheet create name:Deke", traits=ARTURO)
    await fight.ana("/attack target:Deke weapon:Colt", dice=[2, 2, 2])
    await fight.dani.press("Apply")
    assert "Only a GM" in (await fight.ana.press("Maximum damage")).refusal
    assert (await counters(fight, "Deke"))["heridas"] == 6


async def test_going_back_keeps_a_condition_that_was_edited_since(fight):
    await fight.marta("/condition add name:cojo penalty:1 rounds:2 character:Matón 1")
    for _ in range(2):
        await fight.marta("/turns next")
    await fight.marta("/condition add name:cojo penalty:4 rounds:6 character:Matón 1")
    await fight.marta("/turns back")
    assert "cojo (penalty 4, 6 rounds)" in await fight.marta("/track show character:Matón 1")

"""What exports say of fights, and the Excel format."""

import io
import json

import openpyxl

from cubilete.features.history.fields import FIELDS
from tests.support.campaign import HIT

OF_A_HIT = ("weapon", "target", "location", "damage", "wound", "hit_state")


def attacks(history):
    return [tuple(roll[name] for name in OF_A_HIT) for roll in history if roll["hit_state"]]


async def test_attacks_with_an_npcs_wound_only_for_a_gm(campaign):
    await campaign.dani("/attack target:Matón 1 weapon:Honda", dice=[9, 9, 8])
    await campaign.marta("/attack target:Deke character:Matón 1 weapon:Honda", dice=HIT)
    await campaign.marta.press("Undo")
    for_a_gm = attacks(await campaign.marta.history())
    assert for_a_gm == [
        ("Sable", "Matón 2", "chest", 8, 6, "landed"),
        ("Sable", "Deke", "chest", 6, 0, "waiting"),
        ("Honda", "Arturo", "chest", 7, 0, "waiting"),
        ("Cuchillo", "Arturo", "chest", 9, 9, "landed"),
        ("Honda", "Matón 1", None, None, None, "missed"),
        ("Honda", "Deke", "chest", 7, 0, "undone"),
    ]
    masked = ("Sable", "Matón 2", "chest", 8, None, "landed")
    assert attacks(await campaign.dani.history()) == [masked, *for_a_gm[1:]]


async def test_the_sum_adds_up_under_a_condition(table):
    await table.ana("/condition add name:aturdido penalty:5")
    await table.ana("/sombra ref:pelea mod:+1", dice=HIT)
    await table.ana("/check skill:pelea dc:10", dice=[9])
    sombra, dsharp = await table.ana.history()
    assert (sombra["value"], sombra["modifier"], sombra["total"]) == (12, 6, sum(HIT) + 6)
    assert (dsharp["value"], dsharp["modifier"]) == (8 - 5, None)
    assert sombra["conditions"] == dsharp["conditions"] == ["aturdido"]
    assert sombra["sheet_id"] == dsharp["sheet_id"] == 1


async def test_my_export_has_my_weapons_my_conditions_and_what_a_gm_rolled_for_me(campaign):
    mine = json.loads((await campaign.ana("/privacy export")).file)
    [sheet] = mine["sheets"]
    assert [weapon["name"] for weapon in sheet["weapons"]] == ["Sable", "Trabuco"]
    assert [(c["name"], c["penalty"]) for c in sheet["conditions"]] == [("resacoso", 1)]
    assert (mine["rolls"][0]["user_name"], mine["rolls"][0]["character"]) == ("Marta", "Arturo")
    assert len({roll["channel_id"] for roll in mine["rolls"]}) == 3


async def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(game):
    reasons = ["=1+1", "-3", "007", "1/2", "<b> & «ñ» 🎲", "#N/A"]
    for reason in reasons:
        await game.ana("/sombra ref:12 mod:-2", reason=reason, dice=HIT)
    files = (await game.ana("/history export format:xlsx")).files
    assert [name.rpartition(".")[2] for name in files] == ["xlsx"]
    heading, *lines = openpyxl.load_workbook(io.BytesIO(*files.values())).active.rows
    assert tuple(cell.value for cell in heading) == FIELDS
    rows = [
        {name: (cell.value, cell.data_type) for name, cell in zip(FIELDS, line, strict=True)}
        for line in lines
    ]
    assert [row["reason"] for row in rows] == [(reason, "s") for reason in reasons]
    assert [rows[0][name] for name in ("user_id", "modifier", "faces", "by_gm", "wound")] == [
        (str(game.ana.id), "s"),
        (-2, "n"),
        ("[2, 7, 3]", "s"),
        (False, "b"),
        (None, "n"),
    ]

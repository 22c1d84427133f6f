import io
import json
import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cubilete.features.sheets.reader import read_changes, read_edited, read_file, read_text
from cubilete.language.i18n import Words
from cubilete.language.text import fold
from cubilete.model.counters import Counter
from cubilete.model.errors import UserError
from cubilete.model.lines import Trait
from cubilete.sheet_data import native
from cubilete.sheet_data.sheet import Portable
from cubilete.sheet_data.text_formats import to_csv, to_line
from cubilete.sheet_data.traits import Traits
from tests.support.cases import cases
from tests.support.workbooks import workbook


def lines_of(sheet):
    return [to_line(part) for part in sheet.parts]


def only(reading):
    [character] = reading.characters
    return character.sheet


def refusal(name, data):
    with pytest.raises(UserError) as caught:
        read_file(name, data)
    return caught.value


def short(case):
    return case["text"][:30]


@pytest.mark.parametrize("case", cases("sheets", "reads"), ids=short)
def test_what_is_read_and_what_is_skipped(case):
    reading = read_text(case["text"])
    assert (only(reading).name, lines_of(only(reading))) == (case.get("name"), case["gives"])
    assert [line.number for line in reading.skipped] == case.get("skips", [])


@pytest.mark.parametrize("case", cases("bestiaries", "reads"), ids=short)
def test_each_creature_gets_a_sheet(case):
    reading = read_text(case["text"])
    assert {c.sheet.name: lines_of(c.sheet) for c in reading.characters} == case["gives"]
    assert [line.number for line in reading.skipped] == case.get("skips", [])


@pytest.mark.parametrize("case", cases("sheets", "mistakes"), ids=short)
def test_a_mistake_is_skipped_in_a_paste_and_refused_in_a_change(case):
    text, expected = f"{case['text']}\n\nRemar 2", (case["line"], case["cause"])
    reading = read_text(text)
    assert "Remar: 2" in lines_of(only(reading))
    assert next((line.number, line.cause.key) for line in reading.skipped if line.cause) == expected
    with pytest.raises(UserError) as caught:
        read_changes(text, Portable("Berta", Traits()))
    assert (caught.value.values["line"], caught.value.values["cause"].key) == expected


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding",
    [
        "utf-8",
        "utf-8-sig",
        "utf-16",
        "utf-16-le",
        "utf-16-be",
        "utf-32",
        "cp1252",
        "mac_roman",
        "cp850",
    ],
)
def test_encodings_and_line_ends(encoding, end):
    names = [
        "Lógica",
        "Puñetazo",
        "Ánimo",
        "Oído",
        "Acústica",
        "Táctica",
        "Ciencia médica",
        "LÓGICA PURA",
    ]
    text = end.join(f"{name};6" for name in names)
    sheet = only(read_file("a.csv", text.encode(encoding)))
    assert [trait.name for trait in sheet.traits] == names


def test_windows_bullets_and_dashes_are_not_mac_letters():
    sheet = only(read_file("a.txt", "• Pelea – 8\r\n• Lógica — 6".encode("cp1252")))
    assert lines_of(sheet) == ["Pelea: 8", "Lógica: 6"]


def test_a_workbook_with_several_worksheets():
    data = workbook(
        [["Guardado el 2026-01-01"]],
        [[None, "Ficha de Berta"], [None, "Fuerza", "5", None, "Trepar", 9.0]],
    )
    sheet = only(read_file("a.xlsx", data))
    assert (sheet.name, lines_of(sheet)) == ("Berta", ["Fuerza: 5", "Trepar: 9"])


def test_a_workbook_shows_what_excel_shows_and_ignores_empty_formatted_cells():
    book = openpyxl.Workbook()
    for row in [["Trepar", 0.3], ["Alta", date(2026, 1, 2)], ["Vida", "=3*7"], ["Nadar", 4]]:
        book.active.append(row)
    book.active["B1"].number_format = "0%"
    for row in range(5, 30):
        book.active.cell(row, 16_000).number_format = "0.00"
    book.create_sheet().append(["Oculto", 1])
    book.worksheets[1].sheet_state = "hidden"
    book.save(data := io.BytesIO())
    reading = read_file("a.xlsx", data.getvalue())
    assert lines_of(only(reading)) == ["Trepar: 30", "Nadar: 4"]
    assert [line.text for line in reading.skipped] == ["Alta | 2026-01-02", "Vida | =3*7"]
    assert reading.skipped[1].cause.key == "reader.uncalculated"


def test_a_csv_export_keeps_the_npc_flag():
    sheet = Portable("Rata", Traits([Trait("Morder", 3)]), npc=True)
    assert only(read_file("a.csv", to_csv(sheet, ";").encode())).npc


def zipped(size):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", bytes(size))
    return data.getvalue()


def ours(**fields):
    return json.dumps({"format": "cubilete-sheet", "version": 1, "traits": [], **fields}).encode()


@pytest.mark.parametrize(
    ("data", "key"),
    [
        (b"", "reader.nothing"),
        (b"%PDF-1.4", "reader.other_format"),
        (b"ab\x00\x01cdefgh", "reader.not_text"),
        (zipped(21 << 20), "reader.too_large_unpacked"),
        (zipped(1), "reader.damaged_workbook"),
        (workbook([["Vida", "=3*7"]]), "reader.at"),
        (b"A = B + 1\nB = A + 1", "reader.at"),
        (workbook([[*[None] * 16_000, 1]] * 13), "reader.too_many_cells"),
        (b"{", "reader.bad_json"),
        (b"[" * 100_000, "reader.bad_json"),
        (b'{"Pelea": 8}', "reader.foreign_json"),
        (ours(version=4), "reader.newer_json"),
        (ours(traits=[{"name": "A", "number": True}]), "reader.json_field"),
        (ours(traits=[{"name": "A", "number": 1, "link": "Z"}]), "error.nearest"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_refused(data, key):
    assert refusal("a", data).key == key


def test_formulas_may_chain_through_a_whole_sheet():
    text = "\n".join([*(f"R{n} = R{n + 1} + 1" for n in range(299)), "R299 1"])
    sheet = only(read_text(text))
    assert sheet.traits.value("R0") == 300


WORDS = [
    "Nombre",
    "valor",
    "Pelea",
    "Armas",
    "daño",
    "#",
    "**",
    "Fuerza 5",
    "Nombre: A\n",
    "1d6",
    ", ",
]
words = st.text("bcfgjklmpqrtvwzñáüÉ", min_size=3, max_size=8)
names = st.builds(
    str.format, st.sampled_from(["{}", "{} {}", "{}-{}", "{} 2", "{} (x{})"]), words, words
)


@st.composite
def sheets(draw):
    chosen = draw(st.lists(names, min_size=1, max_size=8, unique_by=lambda name: fold(name)[:3]))
    traits = []
    for name in chosen:
        other = draw(st.none() | st.sampled_from([t.name for t in traits])) if traits else None
        if other and draw(st.booleans()):
            traits.append(Trait(name, formula=f"({other} - 3) / 2"))
        else:
            traits.append(Trait(name, draw(st.integers(-999, 999)), link=other))
    counter = Counter(
        "heridas",
        draw(st.integers(-9, 9)),
        draw(st.sampled_from([None, "21"])),
        draw(st.booleans()),
    )
    return Portable("Berta", Traits(traits).checked(), (counter,))


@given(sheets(), st.sampled_from(",;"))
def test_every_format_round_trips(sheet, separator):
    assert native.to_json(native.from_json(native.to_json(sheet))[0]) == native.to_json(sheet)
    again = only(read_file("a.csv", to_csv(sheet, separator).encode()))
    assert (list(again.traits), again.counters) == (list(sheet.traits), sheet.counters)
    text = "\n".join(lines_of(sheet))
    assert list(read_edited(text, sheet).sheet.traits) == list(sheet.traits)
    assert list(only(read_text(text)).traits) == list(sheet.traits)


@given(
    st.lists(
        st.tuples(words, st.integers(-999, 999)),
        min_size=1,
        max_size=8,
        unique_by=lambda p: fold(p[0]),
    ),
    st.sampled_from(
        ["{} {}", "{}: {}", "{} = {}", "{};{}", "{},{}", "{}\t{}", "- **{}** {}", "{} .... {}"]
    ),
    st.sampled_from(["\n", "\r\n\r\n", ", ", "; ", " ", " | "]),
)
def test_any_usual_layout_gives_the_same_numbers(pairs, shape, between):
    assume("\n" in between or not any(mark in shape for mark in ";,\t"))
    sheet = only(read_text(between.join(shape.format(*pair) for pair in pairs)))
    assert [(trait.name, trait.number) for trait in sheet.traits] == pairs


@given(
    st.binary(max_size=60)
    | st.lists(st.sampled_from([*'Ab 12,;:=()"-\n\t.*|{', *WORDS]), max_size=25).map(
        lambda p: "".join(p).encode()
    )
)
def test_any_file_gives_a_sheet_or_an_error_that_can_be_worded(data):
    try:
        sheets = [character.sheet for character in read_file("a", data).characters]
    except UserError as error:
        worded = Words("es", "es").mistake(error)
    else:
        worded = str([sheet.traits.value(trait.name) for sheet in sheets for trait in sheet.traits])
    assert worded

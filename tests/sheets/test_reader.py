import io
import json
import zipfile

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cubilete.language.i18n import Words
from cubilete.language.text import fold
from cubilete.model.errors import UserError
from cubilete.sheet_data import native
from cubilete.sheet_data.reader import read_edited, read_file, read_text
from cubilete.sheet_data.sheet import Counter, Portable
from cubilete.sheet_data.traits import Trait, Traits
from cubilete.sheet_data.writing import to_csv, to_line
from tests.support.cases import cases
from tests.support.workbooks import workbook


def lines_of(sheet):
    return [to_line(trait) for trait in sheet.traits]


def refusal(name, data):
    with pytest.raises(UserError) as caught:
        read_file(name, data).sheets()
    return caught.value


@pytest.mark.parametrize("case", cases("sheets", "reads"), ids=lambda case: case["text"][:30])
def test_what_is_read_and_what_is_skipped(case):
    [sheet], skipped = read_text(case["text"]).sheets()
    assert lines_of(sheet) == case["gives"]
    assert [line.number for line in skipped] == case.get("skips", [])


@pytest.mark.parametrize("case", cases("sheets", "refuses"), ids=lambda case: case["text"][:30])
def test_what_is_refused_names_the_line_and_the_cause(case):
    error = refusal("a.txt", case["text"].encode())
    assert (error.values["line"], error.values["cause"].key) == (case["line"], case["cause"])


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
    [sheet], _ = read_file("a.csv", text.encode(encoding)).sheets()
    assert [trait.name for trait in sheet.traits] == names


def test_windows_bullets_and_dashes_are_not_mac_letters():
    [sheet], _ = read_file("a.txt", "• Pelea – 8\r\n• Lógica — 6".encode("cp1252")).sheets()
    assert lines_of(sheet) == ["Pelea: 8", "Lógica: 6"]


def test_a_roster_with_a_title_gaps_and_a_column_of_text():
    text = "Enemigos\nNombre;Tipo;Trepar;Nadar\nRata 2;bestia;11;3\nJefe;;;4,0\nTotal;;11;7"
    sheets, skipped = read_text(text).sheets()
    assert {s.name: lines_of(s) for s in sheets} == {
        "Rata 2": ["Trepar: 11", "Nadar: 3"],
        "Jefe": ["Nadar: 4"],
    }
    assert [line.text for line in skipped] == ["Enemigos", "Tipo bestia", "Total;;11;7"]


def test_a_workbook_with_several_worksheets():
    data = workbook(
        [["Guardado el 2026-01-01"]],
        [[None, "Ficha de Berta"], [None, "Fuerza", "5", None, "Trepar", 9.0]],
    )
    [sheet], _ = read_file("a.xlsx", data).sheets()
    assert (sheet.name, lines_of(sheet)) == ("Berta", ["Fuerza: 5", "Trepar: 9"])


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
        (b"{", "reader.bad_json"),
        (b"[" * 100_000, "reader.bad_json"),
        (b'{"Pelea": 8}', "reader.foreign_json"),
        (ours(version=3), "reader.newer_json"),
        (ours(traits=[{"name": "A", "number": True}]), "reader.json_field"),
        (ours(traits=[{"name": "A", "number": 1, "link": "Z"}]), "error.nearest"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_refused(data, key):
    assert refusal("a", data).key == key


def test_formulas_may_chain_through_a_whole_sheet():
    text = "\n".join([*(f"R{n} = R{n + 1} + 1" for n in range(299)), "R299 1"])
    [sheet], _ = read_text(text).sheets()
    assert sheet.traits.value("R0") == 300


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
    assert native.to_json(native.from_json(native.to_json(sheet))) == native.to_json(sheet)
    [again], _ = read_file("a.csv", to_csv(sheet, separator).encode()).sheets()
    assert (list(again.traits), again.counters) == (list(sheet.traits), sheet.counters)
    text = "\n".join(lines_of(sheet))
    assert list(read_edited(text, sheet).sheet.traits) == list(sheet.traits)
    assert list(read_text(text).sheets()[0][0].traits) == list(sheet.traits)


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
    [sheet], _ = read_text(between.join(shape.format(*pair) for pair in pairs)).sheets()
    assert [(trait.name, trait.number) for trait in sheet.traits] == pairs


@given(
    st.binary(max_size=60)
    | st.lists(
        st.sampled_from([*'Ab 12,;:=()"-\n\t.*|{', "Nombre", "valor", "Pelea"]), max_size=25
    ).map(lambda p: "".join(p).encode())
)
def test_any_file_gives_a_sheet_or_an_error_that_can_be_worded(data):
    try:
        sheets, _ = read_file("a", data).sheets()
    except UserError as error:
        worded = Words("es", "es").mistake(error)
    else:
        worded = str([sheet.traits.value(trait.name) for sheet in sheets for trait in sheet.traits])
    assert worded

"""Bytes to text, whichever program saved them."""

import codecs

from cubilete.model.errors import UserError

_SIGNATURES = {
    b"%PDF": "PDF",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"GIF8": "GIF",
    b"RIFF": "WebP",
    b"\xd0\xcf\x11\xe0": "xls, doc",
    b"{\\rtf": "RTF",
    b"\x1f\x8b": "gzip",
}
_SUFFIXES = {".ods", ".odt", ".docx", ".zip", ".numbers", ".pages", ".html", ".htm", ".xml"}
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LEGACY = ("cp1252", "mac_roman", "cp850")  # Excel on Windows, on a Mac, and its "MS-DOS" format
_SPANISH = set("áéíóúüñÁÉÍÓÚÑ")


def refuse_other_formats(data: bytes, suffix: str) -> None:
    kinds = [kind for start, kind in _SIGNATURES.items() if data.startswith(start)]
    if kinds or suffix in _SUFFIXES:
        raise UserError("reader.other_format", kind=kinds[0] if kinds else suffix[1:])


def decode(data: bytes) -> str:
    try:
        text = data.decode(_unicode_encoding(data))
    except UnicodeDecodeError:
        text = "".join(map(_decode_line, data.removeprefix(codecs.BOM_UTF8).splitlines(True)))
        if "\ufffd" in text or not text:
            raise UserError("reader.not_text") from None
    if "\x00" in text.rstrip("\x00"):
        raise UserError("reader.not_text")
    return _repair(text)


def _unicode_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) > len(data) / 3:
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    return "utf-8"


def _decode_line(line: bytes) -> str:
    """Line by line, since a file pasted together from two others may hold two encodings."""
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return max((line.decode(encoding, "replace") for encoding in _LEGACY), key=_likelihood)


def _likelihood(text: str) -> int:
    """Spanish letters count inside words only: a Windows bullet or dash is a letter on a Mac."""
    padded = f" {text} "
    letters = sum(
        (letter in _SPANISH and after.isalpha() and (before.isalpha() or letter.isupper()))
        or (letter in _SPANISH and before.isalpha() and letter.isupper() == before.isupper())
        for before, letter, after in zip(padded, padded[1:], padded[2:], strict=False)
    )
    return letters - 10 * text.count("\ufffd")


def _repair(text: str) -> str:
    """Undo UTF-8 that was opened as Windows text and saved again: `LÃ³gica`."""
    try:
        return text.encode("cp1252").decode("utf-8") if "Ã" in text else text
    except UnicodeError:
        return text

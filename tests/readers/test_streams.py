import bz2
import gzip
import io
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontokb.core.errors import OntokbError
from ontokb.files.streams import as_text, format_suffix, read_text

TEXT = "O cão é um “mamífero” – custa 5 €.\nPerché no?\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding_and_compression_gives_the_same_text(tmp_path, encoding, pack):
    file = tmp_path / "misnamed.gz"
    file.write_bytes(pack(TEXT.replace("\n", "\r\n").encode(encoding)))
    assert read_text(file) == TEXT


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_is_never_misread(text):
    assert as_text(io.BytesIO(text.encode()), "a").read() == text


@given(st.text("aeiou çãõéêàù“”€ÉÇ\n", min_size=1))
def test_windows_1252_is_read_as_such(text):
    text = " ".join(text) + " "
    assert as_text(io.BytesIO(text.encode("cp1252")), "a").read() == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_character_across_two_blocks(encoding):
    text = "é😀a" * 400_000
    assert as_text(io.BytesIO(text.encode(encoding)), "a").read() == text


def test_an_accent_after_megabytes_of_ascii():
    text = "abc\n" * 600_000 + "ação\n"
    assert as_text(io.BytesIO(text.encode("cp1252")), "a").read() == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [(gzip.compress(b"abc" * 99)[:-9], "cut short"), (b"\x89PNG\0\0\0\r", "expected text")],
)
def test_what_is_no_text_is_refused(tmp_path, content, cause):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(OntokbError, match=cause):
        read_text(tmp_path / "a")


def test_format_suffix():
    assert [format_suffix(n) for n in ("a/B.CSV.gz", "wiki_00.bz2", "a.txt")] == [
        ".csv",
        "",
        ".txt",
    ]

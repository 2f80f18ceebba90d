import gzip
import io
import json
import tarfile
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.readers import entry, walk
from ontokb.readers.options import ReadOptions
from ontokb.readers.reader import Reader

DOG, CAT = "O cão é um mamífero.", "O gato é um felino."
ENGLISH = "The dog is an animal that has lived with people for many thousands of years."
ITALIAN = "Il cane è un animale che vive con gli uomini da molte migliaia di anni."
SPANISH = (
    "El perro es un animal que vive con las personas desde hace muchos miles de años y es muy fiel."
)
PORTUGUESE = "O cão é um animal que vive com as pessoas há muitos milhares de anos."


def lines(*records):
    return "".join(json.dumps(r if isinstance(r, dict) else {"text": r}) + "\n" for r in records)


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def test_json_lines(read):
    content = lines({"id": 7, "title": "Cão", "text": DOG}, {"Text": CAT}, {"text": None}) + "\n"
    assert [d[:4] for d in read("a.jsonl", content)] == [
        ("7", DOG, "Cão", "pt"),
        ("a.jsonl:2", CAT, None, "pt"),
    ]


@pytest.mark.parametrize("name", ["a.json", "a.txt", "a", "a.JSONL"])
def test_json_lines_under_other_names(texts, name):
    assert texts(name, lines(DOG, CAT)) == [DOG, CAT]


def test_json_array_and_other_fields(texts):
    content = json.dumps([{"body": DOG}, {"body": CAT}], indent=2)
    assert texts("a.json", content, columns=("body",)) == [DOG, CAT]
    assert texts("a.json", lines({"body": DOG}, {"body": CAT}), columns=("body",)) == [DOG, CAT]


def test_half_an_emoji(texts):
    assert texts("a.jsonl", '{"text": "a \\ud83d \\ud83d\\ude00"}') == ["a \ufffd 😀"]


@pytest.mark.parametrize(
    "line", ['{"text": "a', "[1]", '{"body": "a"}', '{"text": []}', "[" * 9999]
)
def test_a_broken_line_stops_the_reading(read, line):
    with pytest.raises(OntokbError, match=r"a\.jsonl:2"):
        read("a.jsonl", lines(DOG) + line)


def test_a_missing_path_is_refused_before_anything_is_read(tmp_path):
    with pytest.raises(OntokbError, match="nowhere: no such file"):
        Reader([tmp_path, tmp_path / "nowhere"], ReadOptions("pt"))


def test_documents_in_memory_are_sifted_like_files():
    given = (Document("a", text) for text in (DOG, ENGLISH, DOG, CAT))
    documents = Reader(given, ReadOptions("pt", unique=True))
    assert [d[:2] for d in documents] == [("a", DOG), ("a#2", CAT)]


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(DOG.encode()))))
    assert [d[:2] for d in Reader(["-"], ReadOptions("pt"))] == [("stdin", DOG)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["a", "a#2", "a#3", "b"])))
def test_ids_are_unique(read, ids):
    documents = read("a.jsonl", lines(*({"id": name, "text": DOG} for name in ids)))
    assert len({d.id for d in documents}) == len(ids)


def test_duplicates_are_left_out_only_on_request(read, texts):
    assert texts("a.jsonl", lines(DOG, CAT, DOG + "\n")) == [DOG, CAT, DOG + "\n"]
    assert texts("a.jsonl", unique=True) == [DOG, CAT]
    assert read.report.notes() == ["Duplicate documents left out: 1"]


def test_a_folder_goes_on_past_a_bad_file(read, tmp_path):
    folder = tmp_path / "corpus"
    (folder / "sub").mkdir(parents=True)
    files = {"a.pdf": "no PDF", "b.txt": DOG, "c.png": "x", ".d.txt": "x", "sub/e.md": CAT}
    for name, content in (files | {"package.json": '{\n"name": "x",\n}'}).items():
        (folder / name).write_text(content, "utf-8")
    assert [d.id for d in read("corpus")] == ["corpus/b.txt", "corpus/sub/e.md"]
    assert [e.file for e in read.report.failed] == [
        str(folder / n) for n in ("a.pdf", "package.json")
    ]
    assert read.report.skipped == [str(folder / "c.png")]
    assert len(list(Reader([folder, folder / "b.txt"], ReadOptions("pt")))) == 2


def test_archives_in_archives(read):
    inner = zipped(
        {"b.txt.gz": gzip.compress(CAT.encode()), "bad.docx": "x", "__MACOSX/b.txt": "x"}
    )
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        for name, content in {"./a.txt": DOG.encode("utf-16"), "../in.zip": inner}.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    assert [d[:2] for d in read("all.tgz", out.getvalue())] == [
        ("all.tgz/a.txt", DOG),
        ("all.tgz/../in.zip/b.txt.gz", CAT),
    ]
    assert "in.zip/bad.docx" in str(*read.report.failed)


def test_limits(failure, monkeypatch):
    nested = DOG
    for name in ("a.txt", "b.zip", "c.zip", "d.zip"):
        nested = zipped({name: nested})
    assert "nested 3 deep" in failure("e.zip", nested)
    monkeypatch.setattr(walk, "ALWAYS_ALLOWED", 1000)
    spaces = b" " * 2_000_000
    assert "expands to over 200" in failure("a.zip", zipped({"a.txt": spaces}))
    twice = zipped(dict.fromkeys(("a.txt.gz", "b.txt.gz"), gzip.compress(spaces)))
    assert "b.zip: it expands" in failure("b.zip", twice)
    monkeypatch.setattr(entry, "MAX_DOCUMENT", 10)
    assert "a document may take" in failure("a.txt", DOG)
    assert "a document may take" in failure("a.jsonl", lines(DOG))


def test_a_file_that_expands_too_far_is_refused_before_it_is_read(read, texts, monkeypatch):
    monkeypatch.setattr(walk, "ALWAYS_ALLOWED", 2_000_000)
    assert read("a.jsonl.gz", gzip.compress(f'{{"text": "{DOG}"}}\n'.encode() * 200_000)) == []
    assert "it expands" in str(*read.report.failed)
    assert len(texts("a.jsonl.gz", gzip.compress(f'{{"text": "{DOG}"}}\n'.encode() * 900))) == 900


def test_the_lead_is_the_first_paragraph_below_any_heading(texts):
    (text,) = texts("a.txt", f"Cães\n\n{DOG}\n{CAT}\n\n{DOG}", lead=True)
    assert text == f"    \n\n{DOG}\n{CAT}"
    assert texts("a.txt", f"{DOG}\n{CAT}\n", lead=True) == [DOG]


def test_other_languages_are_counted(read, texts):
    russian = "Собака живёт рядом с человеком уже много тысяч лет."
    assert texts("a.jsonl", lines(ENGLISH, ITALIAN, PORTUGUESE, SPANISH, russian)) == [PORTUGUESE]
    assert read.report.other_languages == {"en": 1, "it": 1, "es": 1, "ru": 1}


@pytest.mark.parametrize(
    "sentence",
    [
        "Canis lupus familiaris Linnaeus é uma subespécie.",
        "The Lord of the Rings: The Return of the King é um filme.",
        "Bandas como The Who, Nine Inch Nails e Rage Against the Machine.",
        "Sepse, ou septicemia.",
        "Limita a norte com o distrito de Braga.",
        "Um \x07sino\x85 é um instrumento.",
    ],
)
def test_names_and_latin_are_no_other_language(texts, sentence):
    assert texts("a.txt", sentence) == [sentence]


def test_a_foreign_paragraph_is_blanked(read, texts):
    (text,) = texts("a.txt", f"{PORTUGUESE}\n\n{ENGLISH}\n\n{DOG}")
    assert text == f"{PORTUGUESE}\n\n{' ' * len(ENGLISH)}\n\n{DOG}"
    assert read.report.foreign_paragraphs == 1


def test_auto_routes_to_each_grammar(read):
    content = lines(ENGLISH, SPANISH, ITALIAN, DOG, "A cat is a pet.", ITALIAN * 20)
    documents = read("a.jsonl", content, "auto", languages=("en", "it", "pt"))
    assert [d.lang for d in documents] == ["en", "it", "pt", "en", "it"]
    assert read.report.other_languages == {"es": 1}


def test_a_language_that_the_user_added(texts):
    assert texts("a.jsonl", lines(SPANISH, ENGLISH), "es") == [SPANISH]
    assert texts("a.jsonl", lang="mwl") == [SPANISH, ENGLISH]

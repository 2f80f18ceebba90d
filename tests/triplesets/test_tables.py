import gzip
import json

import openpyxl
import pytest

from ontokb.core.errors import OntokbError
from ontokb.triplesets.reading import read_triples
from tests.support.triples import stated

CLEAN = "subject,relation,object,confidence\nave,HYPERNYM_OF,pé de galo,0.9\nNA,PART_OF,pão,\n"
EXPECTED = {("ave", "HYPERNYM_OF", "pé de galo", 0.9), ("NA", "PART_OF", "pão", 1.0)}
BODY = CLEAN.partition("\n")[2]
VARIANTS = {
    "clean.csv": CLEAN,
    "unheaded.csv": BODY,
    "semicolons.csv": CLEAN.replace(",", ";").replace("0.9", "0,9"),
    "unheaded-semicolons.csv": BODY.replace(",", ";").replace("0.9", "0,9"),
    "declared.csv": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs.csv": CLEAN.replace(",", "\t"),
    "bars.txt": BODY.replace(",", " | "),
    "no-extension": BODY.replace(",", "\t"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "unicode.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "mark.csv": CLEAN.encode("utf-8-sig"),
    "packed.CSV.gz": gzip.compress(CLEAN.encode()),
    "titled.csv": f"Aves, e mais\n\n{CLEAN},,,\n\n",
    "titled-unheaded.csv": f"Aves,,,\n# by hand\n{BODY}",
    "joined.csv": CLEAN + CLEAN,
    "margin.csv": "".join(f",{line},\n" for line in BODY.splitlines()),
    "percent.csv": CLEAN.replace("0.9", "90%"),
    "quoted.csv": '"ave", "HYPERNYM_OF", "pé de galo", "0.9"\n"NA","PART_OF","pão",NA',
    "turned.csv": "Objeto,ID,Relação,Sujeito,Confiança\n"
    "ave,1,is a,pé_de_galo,.9\nNA,2,has_part,pão,",
    "own-header.csv": "general,relation,specific\n" + BODY,
    "decomposed.csv": CLEAN.replace("é", "e\u0301").replace(" de ", "\u00a0de  "),
    "spaced.txt": "ave hypernym_of pé_de_galo 0.9\n\n  NA  PART_OF pão \n",
    "own.jsonl": '{"subject":"ave","relation":"HYPERNYM_OF","object":"pé de galo",'
    '"confidence":0.9}\n\n{"subject":"NA","relation":"PART_OF","object":"pão"}',
    "other.jsonl": '{"Head":"ave","rel":"HYPERNYM_OF","tail":"pé de galo","score":"0.9"}\n'
    '["NA","PART_OF","pão"]',
    "score.jsonl": '{"subject":"ave","relation":"HYPERNYM_OF","object":"pé de galo","score":0.9}\n'
    '{"subject":"NA","relation":"PART_OF","object":"pão"}',
    "array.json": json.dumps(
        [dict(zip("spo", row, strict=False), conf=row[3]) for row in sorted(EXPECTED)], indent=1
    ),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it(read, name):
    assert stated(read({name: VARIANTS[name]}), "confidence") == EXPECTED


@pytest.mark.parametrize(
    "term",
    ["NA", "null", "1,5", "007", "d'água", '"; MATCH (n) DELETE n', "#tag", '5" disk', "=1+1"],
)
def test_terms_stay_text(read, term):
    expected = {(term, "PART_OF", "x"), (term, "PART_OF", "y"), ("x", "PART_OF", term)}
    quoted = '"' + term.replace('"', '""') + '"'
    rows = "{0},PART_OF,x\n{0},PART_OF,y\nx,PART_OF,{0}\n"
    assert stated(read({"a.csv": rows.format(quoted)})) == expected
    assert stated(read({"a.tsv": rows.replace(",", "\t").format(term)})) == expected


def test_a_workbook_gives_the_sheets_that_have_the_header(tmp_path, inventory):
    book = openpyxl.Workbook()
    book.active.append(["Read me", "before", "use"])
    for row in (["ave", "HYPERNYM_OF", "galo", 0.5], [1984, "MEMBER_OF", 1.5]):
        sheet = book.create_sheet()
        for cells in (["Title"], [], ["Subject", "Relation", "Object", "Confidence"], row):
            sheet.append([None, *cells])
    book.save(tmp_path / "a.xlsx")
    reading = read_triples([tmp_path / "a.xlsx"], "pt", inventory)
    assert stated(reading, "confidence") == {
        ("ave", "HYPERNYM_OF", "galo", 0.5),
        ("1984", "MEMBER_OF", "1.5", 1.0),
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,PART_OF", "no object"),
        ("a,,b", "no relation"),
        ("_,PART_OF,b", "no subject"),
        ("a,PART_OF,b,0,9", "more than 4 cells"),
        ("a,PART_OF,b,85", "confidence '85' is not a number from 0 to 1"),
        ("a,PART_OF,b,nan", "confidence 'nan'"),
        ("a,42,b", "'42' cannot name a relation"),
        ('a,PART_OF,"b', "quote is not closed"),
        ("a\x01,PART_OF,b", "control character"),
        ("a" * 501 + ",PART_OF,b", "over 500 characters"),
    ],
)
def test_a_bad_row_is_named_or_skipped(read, row, cause):
    files = {"a.csv": f'"two\nlines",PART_OF,x\n\n{row}\ny,PART_OF,z\n'}
    with pytest.raises(OntokbError, match=f"a.csv:4: .*{cause}"):
        read(files)
    reading = read(files, skip_bad_rows=True)
    assert stated(reading) == {("two lines", "PART_OF", "x"), ("y", "PART_OF", "z")}
    assert reading.rejects["line"].to_list() == [4]


def test_two_stray_quotes_do_not_hide_the_rows_between_them(read):
    with pytest.raises(OntokbError, match=r"a\.tsv:1: .*quote"):
        read({"a.tsv": 'a\tPART_OF\t"b\nc\tPART_OF\td"\ne\tPART_OF\tf\n'})


@pytest.mark.parametrize(
    "line",
    [
        "{broken",
        "7",
        '{"subject":["a"],"relation":"R","object":"b"}',
        '["\\ud800","R","b"]',
        "[" * 9999,
    ],
    ids=range(5),
)
def test_a_bad_json_line_is_named(read, line):
    with pytest.raises(OntokbError, match=r"a\.jsonl:2: "):
        read({"a.jsonl": '{"subject":"a","relation":"R","object":"b"}\n' + line})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("relation,object,confidence\nPART_OF,b,1", "no column subject"),
        (",PART_OF,b,1", "no subject"),
    ],
)
def test_a_missing_column_does_not_shift_the_others(read, text, cause):
    with pytest.raises(OntokbError, match=cause):
        read({"a.csv": text})


def test_mentions_are_counted(read):
    triple = {"subject": "ave", "relation": "HYPERNYM_OF", "object": "galo", "sentence": "…"}
    lines = [triple | {"doc": doc, "pattern": rule} for doc, rule in ("1a", "1b", "2a")]
    edges = read({"m.jsonl": "\n".join(map(json.dumps, lines))}).triples.edges
    assert edges.select("mentions", "documents", "patterns", "doc").rows() == [
        (3, 2, ["a", "b"], "1")
    ]


def test_language_tags_come_before_the_option(read):
    text = "subject,relation,object,lang\na,PART_OF,b,pt-BR\na,PART_OF,b,ITA\na,PART_OF,b,\n"
    assert read({"a.csv": text}, "en").triples.edges["object_lang"].to_list() == ["pt", "it", "en"]
    with pytest.raises(OntokbError, match="--lang"):
        read({"a.csv": text}, None)


def test_a_repeated_triple_keeps_its_highest_stated_confidence(read):
    reading = read({"a.csv": "b,synonym,a,0.2\na,SYNONYM_OF,b,0.7\na,SYNONYM_OF,b,\n"})
    assert (stated(reading, "confidence"), reading.repeats) == ({("a", "SYNONYM_OF", "b", 0.7)}, 2)


@pytest.mark.parametrize("text", ["", "\n\n", "subject,relation,object\n"])
def test_an_empty_file_is_refused(read, text):
    with pytest.raises(OntokbError, match="no triples"):
        read({"a.csv": text})

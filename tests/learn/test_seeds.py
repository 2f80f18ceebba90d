import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokb import OntokbError
from ontokb.learn import seeds

PAIRS = [("ácido fólico", "anemia"), ("Lisboa", "Portugal")]
SAVED = [
    "ácido fólico:anemia\nLisboa:Portugal",
    "# note\n\n ácido_fólico : anemia \r\n\r\nLisboa:Portugal\r\n",
    "My seeds\n\nsubject:object\nácido fólico:anemia\nLisboa:Portugal\n",
    '"ácido fólico:anemia",,\n,,\nLisboa:Portugal,,\n',
    "ácido fólico\tanemia\nLisboa\tPortugal\n",
    "My seeds;\nObject;Subject;Note\nanemia;ácido fólico;see: p. 3\nPortugal;Lisboa;at 10:30\n",
    "ácido fólico,R_OF,anemia\nLisboa,R_OF,Portugal\n",
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("seeds") / "seeds.txt"

    def pairs(content):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return seeds.read_pairs(file).select("subject", "object").rows()

    return pairs


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", SAVED)
def test_a_list_is_read_however_it_was_saved(read, text, encoding):
    assert read(text.encode(encoding)) == PAIRS


def test_compressed_lists_and_terms_with_separators(read):
    assert read(gzip.compress(b"Washington, D.C.:USA\n")) == [("Washington, D.C.", "USA")]
    assert read("Alien: Covenant\tRidley Scott\n") == [("Alien: Covenant", "Ridley Scott")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a:b\nc d\ne:f\n", ":2: expected two terms with one colon"),
        ("c d\na:b\ne:f\n", ":1: expected two terms with one colon"),
        ("a:b\nc:d:e\n", ":2: .*use a table"),
        ("a:b\n\nc:\n", ":3: expected two terms"),
        ("a,b\nc,\n", ":2: expected two terms"),
        ("a,b\nc,d,e\nf,g\n", ":2: more than 2 cells"),
        ("a:" + "b" * 501, ":1: a term has over 500"),
        ("# nothing\n", "no pairs"),
        ("", "no pairs"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(OntokbError, match=message):
        read(text)


def test_a_huge_list_is_refused(read, monkeypatch):
    monkeypatch.setattr(seeds, "MOST_BYTES", 10)
    with pytest.raises(OntokbError, match="at most"):
        read("a:b\n" * 10)


PIECES = [
    *':,;\t|"\n\r# _=\0\ufeff\u2028',
    "subject",
    "object",
    "relation",
    "sep=",
    "é",
    "a",
    "b c",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.binary(max_size=40))
def test_any_file_gives_pairs_or_a_message(read, content):
    with suppress(OntokbError):
        assert all(term and term == term.strip() for pair in read(content) for term in pair)


@given(st.lists(st.tuples(*[st.from_regex(r"[c-wçã]+( [c-w]+)?", fullmatch=True)] * 2), min_size=1))
def test_what_is_written_as_lines_is_read_back(read, pairs):
    assert read("\n".join(map(":".join, pairs))) == pairs


@settings(max_examples=15)
@given(
    st.lists(st.tuples(*[st.text(min_size=1) | st.sampled_from(["gripe", "a"])] * 2), max_size=4)
)
def test_any_terms_can_be_learned_from(demo, pairs):
    with suppress(OntokbError):
        learned = demo.learn(pairs)
        assert learned.missing.height <= learned.seeds.height <= len(pairs)

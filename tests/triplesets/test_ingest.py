import csv
import json

import pytest

from ontokb.core.errors import OntokbError
from tests.triplesets.test_references import LMF, WORDNET


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "birds.tsv").write_text("ave\thypernym_of\tgalo\t0.5\nasa\tPART_OF\tave\n")
    (tmp_path / "more.tsv").write_text("galo\tis_a\tave\t0.9\n=1\tPART_OF\ngalo\tFEARS\traposa\n")
    return tmp_path


def stored(kb):
    edges = kb.store.triples("birds").edges
    return set(edges.select("subject", "relation", "object", "confidence").iter_rows())


BIRDS = {("ave", "HYPERNYM_OF", "galo", 0.5), ("asa", "PART_OF", "ave", 1.0)}


def test_a_bad_row_or_a_dry_run_changes_nothing(kb, files):
    source = kb.ingest("birds.tsv", lang="pt").source
    assert source[:5] == ("birds", "pt", "imported", 2, 3)
    with pytest.raises(OntokbError, match=r"more\.tsv:2: no object"):
        kb.ingest("more.tsv", "birds", "pt")
    planned = kb.ingest("more.tsv", "birds", append=True, skip_bad_rows=True, dry_run=True)
    assert (planned.source.triples, planned.source.terms, planned.bad_rows) == (3, 4, 1)
    assert stored(kb) == BIRDS
    assert not (files / "birds.rejects.tsv").exists()


def test_append_adds_and_updates_and_a_plain_load_replaces(kb, files):
    kb.ingest("birds.tsv", lang="pt")
    result = kb.ingest("more.tsv", "birds", append=True, skip_bad_rows=True)
    assert stored(kb) == {
        ("ave", "HYPERNYM_OF", "galo", 0.9),
        ("asa", "PART_OF", "ave", 1.0),
        ("galo", "FEARS", "raposa", 1.0),
    }
    assert result.unknown_relations == ("FEARS",)
    with result.rejects.open(encoding="utf-8") as file:
        [reject] = csv.DictReader(file, delimiter="\t")
    assert (reject["file"], reject["line"], reject["row"]) == ("more.tsv", "2", "'=1\tPART_OF")
    kb.ingest("birds.tsv", lang="pt")
    assert stored(kb) == BIRDS


def test_the_command(ontokb, tmp_path):
    lines = "ave HIPERONIMO_DE galo\nquebrada\n"
    assert "-:2: expected" in ontokb("ingest", "-", stdin=lines, status=1).stderr
    planned = ontokb("ingest", "-", "--dry-run", "--skip-bad-rows", "--json", stdin=lines)
    assert json.loads(planned.stdout)["relations"] == {"HYPERNYM_OF": 1}
    assert not list(tmp_path.iterdir())
    done = ontokb("ingest", "-", "--name", "a/b", "--skip-bad-rows", stdin=lines).stdout
    assert "a/b (pt) holds 1 triple, 2 terms" in done
    assert "1 bad row left out: see a_b.rejects.tsv" in done


def test_a_wordnet_keeps_its_synsets_when_more_is_appended(kb, files):
    (files / "wn.xml").write_text(LMF)
    (files / "data.adj").write_text(WORDNET["wn/data.adj"])
    kb.ingest("wn.xml")
    source = kb.ingest("data.adj", "wn", append=True).source
    assert (source.lang, source.triples, source.synsets) == ("mul", 4, 6)
    assert {"a tall plant", "calm"} < set(kb.store.triples("wn").wordnet.synsets["gloss"])

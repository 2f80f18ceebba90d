import csv
import json
import re
from statistics import correlation
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from ontokb.cli.app import app
from ontokb.core.errors import OntokbError
from ontokb.core.sources import Source
from ontokb.core.triples import TripleSet
from ontokb.evaluate.judgements import Judgements
from ontokb.files.sheets import write_table
from ontokb.files.tables import Columns, read_table
from ontokb.kb import KnowledgeBase
from ontokb.kb.reviewing import Judgement, Sampling
from tests.support.shards import edges_of

ANIMALS = [("animal", f"bicho{n}", {"confidence": n / 30}) for n in range(30)]
PARTS = [(part, "carro", {"relation": "PART_OF"}) for part in ("=1+1", "1-2", 'ró;da, "a"')]


def store(kb, *triples):
    with kb._writing():
        edges = edges_of(*triples, sentence="Uma frase.", doc="d")
        kb.store.replace(Source("s", "pt", "built"), TripleSet(edges), kb.progress)


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase(tmp_path / "kb") as opened:
        store(opened, *ANIMALS, *PARTS)
        yield opened


def judge(kb, subject, obj, relation="HYPERNYM_OF", scale=3, **labels):
    for reviewer, label in labels.items():
        kb.judge("s", Judgement(("pt", subject, relation, "pt", obj), label, reviewer, scale))


def filled(kb, path, change, separator=",", encoding="utf-8"):
    kb.write_sample("s", path, Sampling(relations=["part_of"]))
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
        writer.writeheader()
        writer.writerows(row | change(row) for row in rows)
    return path


def labels(kb):
    return dict(Judgements(kb.folder).all().select("subject", "label").rows())


def test_a_sample_is_stratified_repeatable_and_skips_what_its_reviewer_judged(kb):
    sample = kb.sample("s", Sampling(5))
    assert dict(sample["relation"].value_counts().rows()) == {"HYPERNYM_OF": 5, "PART_OF": 3}
    assert sample.equals(kb.sample("s", Sampling(5)))
    assert set(sample["object"]) != set(kb.sample("s", Sampling(5, seed=1))["object"])
    judge(kb, "1-2", "carro", "PART_OF", ana=3)
    assert "1-2" not in kb.sample("s", Sampling(reviewer="ana"))["subject"]
    assert "1-2" in kb.sample("s", Sampling(reviewer="rui"))["subject"]


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "utf-8"), ("\t", "utf-16")]
)
def test_a_sheet_comes_back_though_a_spreadsheet_made_a_date_of_a_term(
    kb, tmp_path, separator, encoding
):
    def change(row):
        return (
            {"label 0-3": "0", "subject": "01/fev"}
            if row["subject"] == "1-2"
            else {"label 0-3": "3,0"}
        )

    assert kb.import_review(filled(kb, tmp_path / "a.csv", change, separator, encoding), "ana") == 3
    assert labels(kb) == {"=1+1": 3, "1-2": 0, 'ró;da, "a"': 3}


def test_a_workbook_comes_back_after_its_source_changed(kb, tmp_path):
    kb.write_sample("s", path := tmp_path / "a.xlsx", Sampling(relations=["PART_OF"]), scale=2)
    names = ["subject", "relation", "object", "label 0-2", "lang", "id", "source"]
    sheet = read_table(path, Columns(names)).with_columns(**{"label 0-2": 2})
    write_table([sheet], path, names)
    store(kb, *ANIMALS)
    assert kb.import_review(path, "ana") == 3
    assert Judgements(kb.folder).rejected().is_empty()
    with pytest.raises(OntokbError, match="may hold judgements"):
        kb.write_sample("s", path)


def test_a_sheet_of_ones_own(kb, tmp_path):
    (path := tmp_path / "own.csv").write_text(
        "Subject,Relation,Object,Judgement,Reviewer\nbicho1,is_a,animal,3,ana\nbicho2,is_a,animal,,ana\n"
    )
    assert kb.import_review(path, source="s") == 1
    assert labels(kb) == {"animal": 3}


@pytest.mark.parametrize(
    ("heading", "rows", "message"),
    [
        ("label 0-3", ["bicho1,3", "bicho2,yes"], r"own.csv:3: expected a label from 0 to 3"),
        ("label (0-2)", ["bicho1,3"], r"own.csv:2: expected a label from 0 to 2"),
        ("label", ["bicho1,2"], "Give --scale"),
        ("label", ["bicho1,"], "no labels"),
        ("label", ["bicho1,3", "gato,3"], r"own.csv:3: .*no such triple"),
        ("label", ["bicho1,3", "bicho1,0"], r"own.csv:3: line 2 gives the same triple"),
    ],
)
def test_a_faulty_sheet_records_nothing(kb, tmp_path, heading, rows, message):
    lines = [f"subject,relation,object,{heading}", *(f"animal,HYPERNYM_OF,{row}" for row in rows)]
    (path := tmp_path / "own.csv").write_text("\n".join(lines))
    with pytest.raises(OntokbError, match=message):
        kb.import_review(path, "ana", source="s")
    assert not labels(kb)


def test_a_rejected_triple_is_shown_as_such(kb):
    judge(kb, "animal", "bicho29", ana=0)
    judge(kb, "animal", "bicho28", ana=3)
    [entry] = kb.show("animal")
    assert [e.object.lemma for e in entry.groups[0].edges if e.rejected] == ["bicho29"]
    ends = ("animal", "pt"), ("bicho29", "pt")
    assert [e.record()["rejected"] for e in (*kb.between(*ends), *kb.path(*ends))] == [True] * 2
    shown = CliRunner().invoke(app, ["--kb", str(kb.folder), "show", "animal"]).stdout
    assert re.findall(r"(bicho\d+).*judged wrong", shown) == ["bicho29"]


def test_wrong_triples_are_rejected_through_a_rebuild_until_judged_again(kb):
    for n, votes in enumerate([{"ana": 0}, {"ana": 1}, {"ana": 2}, {"ana": 0, "rui": 3, "eva": 3}]):
        judge(kb, "animal", f"bicho{n}", **votes)
    store(kb, *ANIMALS)
    assert list(Judgements(kb.folder).rejected()["object"]) == ["bicho0", "bicho2"]
    judge(kb, "animal", "bicho0", ana=3)
    assert list(Judgements(kb.folder).rejected()["object"]) == ["bicho2"]
    with pytest.raises(OntokbError, match="from 0 to 3"):
        judge(kb, "animal", "bicho0", ana=4)


def test_the_report(kb, tmp_path):
    for n, (ana, rui) in {0: (0, 0), 10: (1, 3), 20: (3, 2), 29: (3, 3)}.items():
        judge(kb, "animal", f"bicho{n}", ana=ana, rui=rui)
    judge(kb, "1-2", "carro", "PART_OF", ana=3)
    report = kb.review_report("s", plot := tmp_path / "plot.svg")
    hypernyms = report.strata["HYPERNYM_OF"]
    assert [share.value for share in hypernyms.labels] == [2 / 8, 1 / 8, 1 / 8, 4 / 8]
    assert (hypernyms.agreement.exact, hypernyms.agreement.relaxed) == (0.5, 0.75)
    assert hypernyms.agreement.kappa == pytest.approx((0.5 - 5 / 16) / (1 - 5 / 16))
    assert hypernyms.correlations["confidence"] == pytest.approx(
        correlation([0, 10, 20, 29], [0, 2, 2.5, 3])
    )
    assert hypernyms.correlations["lin"] is None
    assert report.strata["all"].labels[3].value == pytest.approx((30 * 0.5 + 3) / 33)
    cut = next(cut for cut in report.curve if cut.threshold == 0.8)
    assert (cut.kept, cut.precision.value) == (9 / 33, 1)
    assert len(ElementTree.parse(plot).findall("{*}polyline")) == 2


def test_two_scales_are_reported_on_the_coarser(kb):
    judge(kb, "animal", "bicho1", ana=3)
    judge(kb, "animal", "bicho1", scale=2, rui=2)
    report = kb.review_report("s")
    assert (report.scale, report.strata["all"].agreement.exact) == (2, 1)


def test_the_commands(kb, tmp_path):
    def run(*words):
        kb.close()
        done = CliRunner().invoke(
            app, ["--kb", *map(str, (kb.folder, *words))], catch_exceptions=False
        )
        return done.stdout

    sheet, gold = tmp_path / "sheet.tsv", tmp_path / "gold.tsv"
    run("review", "sample", "s", sheet, "--size", 4, "--relation", "hypernym_of")
    sheet.write_text(sheet.read_text("utf-8").replace("\t\t\t", "\t3\t\t"), "utf-8")
    for reviewer in ("ana", "rui"):
        run("review", "import", sheet, "--reviewer", reviewer)
    assert "100% (51-100)" in run("review", "report", "s")
    assert json.loads(run("review", "report", "s", "--json"))["strata"]["all"]["judged"] == 4
    judge(kb, "animal", "bicho0", eva=0)
    assert re.search(r"correlation +hypernym +all\nconfidence +0\.\d", run("review", "report", "s"))
    gold.write_text("animal\tHYPERNYM_OF\tbicho29\nanimal\tHYPERNYM_OF\tgato\n")
    total = json.loads(run("evaluate", "s", gold, "--min-confidence", 0.9, "--json"))["total"]
    assert (total["precision"], total["recall"]) == (1 / 3, 1 / 2)
    kb.ingest([gold], name="gold", lang="pt")
    assert run("evaluate", "s", "gold", "--against", "gold").split()[-3:] == ["gold", "s", "2.000"]

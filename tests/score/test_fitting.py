import numpy as np
import polars as pl
import pytest

from ontokb.core.errors import OntokbError
from ontokb.core.relations import Inventory
from ontokb.core.sources import Source
from ontokb.core.triples import TripleSet
from ontokb.evaluate.calibration import labelled
from ontokb.evaluate.judgements import Judgements
from ontokb.evaluate.statistics import calibration_error
from ontokb.kb import KnowledgeBase
from ontokb.score.fitting import fit
from ontokb.score.model import Model
from ontokb.score.scoring import Scorer
from tests.support.shards import edges_of

RATER = Scorer(None, {}, {}, Inventory())


def word(number):
    return "".join("bcdfghjklm"[int(digit)] for digit in f"{number:04}")


def world(size, seed=0):
    """Edges, and whether each is true: rarely so if its object is a name, which no prior knows."""
    random = np.random.default_rng(seed)
    name = random.random(size) < 0.3
    triples = [
        (f"a{word(n)}", f"o{word(n)}", {"object_pos": "PROPN" if name[n] else "NOUN"})
        for n in range(size)
    ]
    return edges_of(*triples), random.random(size) < np.where(name, 0.2, 0.95)


def examples_of(edges, right):
    labels = pl.DataFrame({"right": right * 1.0, "weight": 1.0, "coverage": 1.0}).with_row_index()
    return labelled(RATER, edges, labels)


@pytest.mark.parametrize("learner", ["logistic", "linear", "isotonic", "tree"])
def test_each_learner_is_calibrated_on_unseen_edges_and_survives_saving(learner, tmp_path):
    fit(Model.prior(), examples_of(*world(1500)), learner).save(tmp_path / "model.json")
    edges, right = world(1500, seed=1)
    before, after = (
        calibration_error(RATER.rate(edges, model)["confidence"].to_numpy(), right, np.ones(1500))
        for model in (Model.prior(), Model.load(tmp_path / "model.json"))
    )
    assert after < 0.04 < 0.1 < before


def test_a_rules_effect_is_shrunk_to_its_stated_reliability():
    edges, _ = world(600)
    rule = np.array(["often"] * 200 + ["seldom"] * 2 + ["sound"] * 398)
    edges = edges.with_columns(patterns=pl.concat_list(pl.Series(rule)))
    rules = fit(Model.prior(), examples_of(edges, rule == "sound")).rules
    assert rules["pt often 90%"] < rules["pt seldom 90%"] < 0 < rules["pt sound 90%"]


def stored(kb, name, edges, kind="built"):
    with kb._writing():
        kb.store.replace(Source(name, "pt", kind), TripleSet(edges), kb.progress)


def by_pos(kb):
    return dict(
        kb.store.triples("s").edges.group_by("object_pos").agg(pl.mean("confidence")).rows()
    )


@pytest.fixture
def embedded(tmp_path):
    with KnowledgeBase(tmp_path) as kb:
        yield kb


def test_calibrating_on_judgements_and_undoing_it(kb):
    edges, right = world(300)
    stored(
        kb,
        "s",
        edges.with_columns(method=pl.lit("imported"), reliability=pl.lit(None, pl.Float64)),
        "imported",
    )
    judged = edges.with_columns(
        label=right * 3, scale=3, source=pl.lit("s"), reviewer=pl.lit("ana")
    )
    Judgements(kb.folder).add(judged.head(5))
    with pytest.raises(OntokbError, match="needs 20"):
        kb.calibrate("s")
    Judgements(kb.folder).add(judged)
    figures = kb.calibrate("s", apply=False)["all"]
    assert figures.fitted.roc_area > 0.8 and figures.labels == 300
    assert figures.fitted.calibration_error < figures.shipped.calibration_error
    assert by_pos(kb) == pytest.approx({"NOUN": 0.9, "PROPN": 0.9})
    kb.calibrate("s")
    assert by_pos(kb) == pytest.approx({"NOUN": 0.95, "PROPN": 0.2}, abs=0.15)
    assert "300 labels" in Model.of(kb.folder, "s").about
    kb.reset_calibration("s")
    assert by_pos(kb) == pytest.approx({"NOUN": 0.9, "PROPN": 0.9})
    assert Model.of(kb.folder, "s") == Model.load()


def test_absence_from_a_reference_is_not_falsehood(embedded):
    edges, right = world(2000)
    held = edges.filter(right & (np.random.default_rng(2).random(2000) < 0.15))
    known = edges.with_columns(relation=pl.lit("ANTONYM_OF"), object=pl.col("object").shuffle(0))
    stored(embedded, "s", edges)
    stored(embedded, "ref", pl.concat([held, known]), "imported")
    figures = embedded.calibrate("s", "ref")["all"]
    assert figures.fitted.calibration_error is None
    assert by_pos(embedded)["NOUN"] > by_pos(embedded)["PROPN"] + 0.15
    before, after = RATER.rate(edges, Model.load()), embedded._edges_of("s")
    assert after["confidence"].mean() == pytest.approx(before["confidence"].mean(), abs=0.01)

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from ontokb.evaluate import statistics
from ontokb.evaluate.gold import epsilon, evaluate
from tests.support.shards import edges_of

LABELS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=30)


@given(st.integers(0, 40), st.integers(0, 40))
def test_intervals_are_wilsons(right, wrong):
    assume(right + wrong)
    share = statistics.weighted_share(
        np.repeat([1.0, 0.0], [right, wrong]), np.full(right + wrong, 7.0)
    )
    expected = binomtest(right, right + wrong).proportion_ci(method="wilson")
    assert (share.low, share.high) == pytest.approx(tuple(expected), abs=1e-6)


@given(LABELS)
def test_kappa_and_roc_area_agree_with_scikit_learn(pairs):
    one, other = np.array(pairs).T
    assume(0 < (other == 3).sum() < len(other))
    assert statistics.kappa(one, other) == pytest.approx(cohen_kappa_score(one, other))
    assert statistics.roc_area(one, other == 3) == pytest.approx(roc_auc_score(other == 3, one))


def test_what_cannot_be_computed_is_absent():
    assert statistics.kappa([3, 3], [3, 3]) is None
    assert statistics.roc_area(np.arange(2.0), np.ones(2, bool)) is None
    assert statistics.pearson(np.array([1, 1, 1, np.nan]), np.arange(4.0)) is None
    assert statistics.pearson(np.array([0, 1, 2, np.nan]), np.arange(4.0)) == pytest.approx(1)


def test_calibration_error_is_the_weighted_gap_in_each_bin():
    confidence, right = np.array([0.95, 1.0, 0.25, 0.25]), np.array([1, 0, 0, 1.0])
    error = statistics.calibration_error(confidence, right, np.array([1, 1, 3, 1.0]))
    assert error == pytest.approx(0.95 / 6)


def test_gold_triples_and_epsilon_dominance():
    synonym, part = {"relation": "SYNONYM_OF"}, {"relation": "PART_OF"}
    gold = edges_of(("a", "b"), ("a", "c"), ("a", "d"), ("a", "e"), ("x", "y", synonym))
    one, other = (
        evaluate(edges_of(*triples), gold, frozenset({"SYNONYM_OF"}))
        for triples in (
            [("A", "b"), ("a", "c"), ("d", "a"), ("Y", "x", synonym), ("p", "q", part)],
            [("a", "b"), ("x", "y", synonym)],
        )
    )
    assert (one.total.precision, one.total.recall, one.total.f1) == pytest.approx(
        (3 / 4, 3 / 5, 2 / 3)
    )
    assert one.other_relations == 1
    assert (epsilon(one, other), epsilon(other, one)) == pytest.approx((2 / 3, 1 / 2))

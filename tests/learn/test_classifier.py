import pytest

from ontokb import OntokbError
from ontokb.learn.classifier import MODELS


@pytest.fixture
def seeds(trades):
    meals = [("dog", "EATER_OF", "bone"), ("cat", "EATER_OF", "fish"), ("cow", "EATER_OF", "apple")]
    return [(tool, "TOOL_OF", worker) for tool, worker in trades[:5]] + meals


@pytest.mark.parametrize("method", MODELS)
def test_it_names_relation_and_direction_or_abstains(english, seeds, method):
    pairs = [("shovel", "gardener"), ("Carrot", "pig"), ("pig", "plumber"), ("Rome", "Italy")]
    tool, meal, apart, other = english.classify(pairs, seeds, method=method).to_dicts()
    assert (tool["relation"], tool["direction"]) == ("TOOL_OF", "forward")
    assert "Y sharpen X" in tool["patterns"]
    assert "gardener" in tool["example"] and "shovel" in tool["example"]
    assert (meal["a"], meal["relation"], meal["direction"]) == ("Carrot", "EATER_OF", "backward")
    assert (apart["relation"], apart["reason"]) == (None, "no pattern joins them")
    assert (other["relation"], other["patterns"]) == (None, [])
    assert "no known relation" in other["reason"]


@pytest.mark.parametrize("method", MODELS)
def test_no_pair_need_occur(english, seeds, method):
    assert english.classify([("x", "y")], seeds, method=method)["relation"].to_list() == [None]


def test_the_linear_model_backs_off_to_parts_of_a_pattern(english, seeds):
    pair = [("axe", "logger")]
    answer = english.classify(pair, seeds).row(0, named=True)
    assert (answer["relation"], answer["patterns"]) == ("TOOL_OF", ["Y often wield X"])
    assert english.classify(pair, seeds, method="cosine-lmi")["relation"].item() is None


def test_a_symmetric_relation_holds_both_ways(demo):
    seeds = [("gripe", "SYNONYM_OF", "influenza"), ("dor", "CAUSE_OF", "paracetamol")]
    answer = demo.classify([("acetaminofeno", "paracetamol")], seeds).row(0, named=True)
    assert (answer["relation"], answer["direction"]) == ("SYNONYM_OF", "both")


def test_seeds_without_relations_or_evidence_are_refused(english):
    with pytest.raises(OntokbError, match="needs a relation"):
        english.classify([("a", "b")], [("dog", "bone")])
    with pytest.raises(OntokbError, match="joins any seed"):
        english.classify([("a", "b")], [("x", "R_OF", "y")])

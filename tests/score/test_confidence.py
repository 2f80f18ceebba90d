import polars as pl
import pytest

from ontokb.core.errors import OntokbError
from ontokb.core.relations import Inventory
from ontokb.core.sources import DEFAULT_THRESHOLD
from ontokb.core.triples import EDGES
from ontokb.score.features import features
from ontokb.score.model import Model
from ontokb.score.scoring import Scorer
from tests.support.shards import corpus_of, edges_of, shard_of

RATER = Scorer(None, {}, {}, Inventory())


def stated(subject, obj, sentence, **more):
    return subject, obj, {"sentence": sentence, "subject_text": subject, "object_text": obj, **more}


DEFINITION = stated("mamífero", "gato", "O gato é um mamífero.")


def seen(*triples, lang="pt"):
    """The first triple's features that are not 0."""
    (examples,) = RATER.examples(edges_of(*triples, lang=lang))
    return {f.name for f, value in zip(features(), examples.values[0], strict=True) if value}


@pytest.mark.parametrize(
    "own",
    [{}, {"lang": "xx"}, {"relation": "HABITAT_OF"}, {"lang": "en"}, {"lang": "it"}],
    ids=str,
)
def test_one_clean_definition_passes_only_if_its_rule_is_reliable(tmp_path, own):
    corpus = corpus_of(tmp_path, shard_of([["O gato é um mamífero ."]], own.get("lang", "pt")))
    scorer = Scorer(corpus, {}, {}, Inventory())
    reliable, doubtful = (
        scorer.score(edges_of(DEFINITION, reliability=stated, **own), Model.load())
        for stated in (0.9, 0.3)
    )
    assert reliable.schema == EDGES
    assert reliable["cocitation"][0] == 1
    assert reliable["confidence"][0] >= DEFAULT_THRESHOLD > doubtful["confidence"][0]
    assert reliable["reasons"][0][0] == "+ found by a reliable rule"


def test_witnesses_count_and_copies_do_not():
    once, copied, repeated = (
        RATER.rate(edges_of(DEFINITION, reliability=0.6, **counts), Model.prior())
        for counts in ({}, {"mentions": 500}, {"mentions": 5, "witnesses": 5})
    )
    assert once["confidence"][0] == copied["confidence"][0] < repeated["confidence"][0]
    assert "+ stated in several independent sentences" in repeated["reasons"][0]


def test_reversed_edges_and_cycles_count_against_an_edge():
    pairs = ("aaa bbb", "bbb aaa", "ccc ddd", "ddd eee", "eee ccc", "eee fff")
    edges = edges_of(*map(str.split, pairs))
    rated = RATER.rate(edges, Model.prior())
    assert rated["confidence"][0] < rated["confidence"][2] < rated["confidence"][5]
    assert "- the opposite is stated too" in rated["reasons"][0]
    assert "- it lies on a cycle" in rated["reasons"][2]


@pytest.mark.parametrize(
    ("triple", "present", "absent"),
    [
        (DEFINITION, {"subject_closed", "object_opens"}, {"object_closed", "subject_runs_on"}),
        (
            stated("ave", "pato", "É grave: o pato é uma ave de água."),
            {"subject_before_of"},
            {"subject_closed"},
        ),
        (
            stated("rio", "rio Tejo", "O rio Tejo é um rio que seca."),
            {"subject_before_relative", "same_head"},
            {"subject_in_name"},
        ),
        (
            stated("arte", "casa", "O teto da casa é arte Nova."),
            {"object_governed", "subject_in_name"},
            {"object_opens"},
        ),
        (
            stated("ave", "pato", "Fala de uma «ave» como a garça, o pato."),
            {"subject_governed", "object_listed", "commas"},
            {"subject_closed"},
        ),
        (
            stated("coisa", "outra mesa", "Nada."),
            {"subject_generic", "object_vague"},
            {"subject_closed"},
        ),
    ],
)
def test_features_see_how_a_term_was_cut(triple, present, absent):
    assert seen(triple) >= present
    assert not seen(triple) & absent


def test_reasons_name_the_argument_at_fault():
    rated = RATER.rate(edges_of(stated("coisa", "gato", "O gato é uma coisa.")), Model.prior())
    assert "- the hypernym is a generic noun" in rated["reasons"][0]


def test_no_edges(tmp_path):
    scorer = Scorer(corpus_of(tmp_path, shard_of([["nada"]])), {}, {}, Inventory())
    assert scorer.score(EDGES.to_frame(), Model.load()).schema == EDGES


def test_each_language_is_counted_in_its_own_text(tmp_path):
    shards = shard_of([["a b"], ["a"]], "pt"), shard_of([["a b"]], "it")
    edges = pl.concat(edges_of(("a", "b"), lang=lang) for lang in ("it", "en", "pt-BR"))
    scored = Scorer(corpus_of(tmp_path, *shards), {}, {}, Inventory()).score(edges, Model.load())
    assert scored["cocitation"].to_list() == [1, None, 0.5]


def test_the_shipped_model_names_only_features_that_exist():
    named = {name for weights in Model.load().weights.values() for name in weights}
    assert named <= {feature.name for feature in features()}


def test_a_damaged_model_is_named(tmp_path):
    (file := tmp_path / "model.json").write_text('{"about": "", "weights": {"all": {"x": "y"}}}')
    with pytest.raises(OntokbError, match=r"model\.json.*weights\.all\.x"):
        Model.load(file)

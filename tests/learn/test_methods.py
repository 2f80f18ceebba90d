from math import log, log2, sqrt

import polars as pl
import pytest

from ontokb import OntokbError
from ontokb.kb.learning import Material
from ontokb.learn import spaces
from ontokb.learn.methods import METHODS
from ontokb.learn.settings import Settings
from ontokb.learn.trial import split

CAPITALS = [("Lisbon", "Portugal"), ("buenos aires", "ARGENTINA")]


def row(learned, pattern):
    return learned.patterns().row(by_predicate=pl.col("pattern") == pattern, named=True)


def accepted(learned):
    return set(learned.patterns().filter("accepted")["pattern"])


def found(learned):
    return set(learned.pairs.select("subject", "object").rows())


@pytest.mark.parametrize(
    ("counts", "frequency", "pair_count", "total", "mi"),
    [
        ([1], 4, 8, 1024, 5),
        ([2, 1], 6, 16, 4096, 7),
        ([4], 512, 64, 2048, -2),
        ([70_000], 70_000, 70_000, 140_000, 1),
    ],
)
def test_mi_and_lmi_follow_benottos_formulas(counts, frequency, pair_count, total, mi):
    shared = pl.DataFrame({"count": counts}).with_columns(
        frequency=frequency, probe_count=pair_count, total=total
    )
    scores = shared.cast(pl.UInt32).select(mi=spaces.mi(), lmi=spaces.lmi()).row(0)
    assert scores == pytest.approx((mi, mi * sum(counts)))


def test_dirt_weighs_fillers_and_takes_the_geometric_mean_of_the_slots():
    links = pl.DataFrame(
        [("p", "a", "c", 1), ("p", "b", "d", 1), ("q", "a", "c", 1), ("r", "e", "f", 5)],
        ["pattern", "subject", "object", "count"],
        orient="row",
    )
    weights = spaces.fillers(links, None).filter(pattern="p", slot="subject").sort("feature")
    assert weights["weight"].to_list() == pytest.approx([log(8 / 4) / log(2), log2(8 / 2)])
    shared = pl.DataFrame(
        {"slot": ["subject", "object"], "weight": [1.0, 3.0], "mass": [3.0, 3.0]}
    ).with_columns(probe_weight=2.0, probe_mass=2.0)
    assert shared.select(spaces.slot_overlap()).item() == pytest.approx(sqrt(3 / 5 * 1))


def test_patterns_come_with_counts_direction_and_examples(english, trades):
    learned = english.learn(trades[:2], "tool_of", method="mi")
    wields = row(learned, "Y wield X")
    assert (wields["seeds"], wields["joint"], wields["frequency"]) == (2, 2, 6)
    assert wields["direction"] == "backward"
    assert wields["examples"][0] == "The carpenter wields the hammer."
    total = learned.study.forms.census(pl.Series(["X and Y"]), learned.seeds)["total"].item()
    assert wields["score"] == pytest.approx(log2(2 * total / (6 * 4)))
    assert learned.patterns()["pattern"].to_list() == ["Y wield X", "X and Y"]
    assert accepted(learned) == {"Y wield X"}
    assert {("oven", "baker"), ("camera", "photographer")} <= found(learned)
    assert ("banana", "barber") not in found(learned), "the grammar's vetoes apply"
    assert not found(learned) & set(trades[:2])


def test_terms_may_be_names_of_several_words_and_patterns_may_hold_nouns(english):
    learned = english.learn(CAPITALS, "capital_of")
    assert accepted(learned) == {"X be capital of Y"}
    assert found(learned) == {("Rome", "Italy"), ("Oslo", "Norway"), ("Paris", "France")}
    for settings in (Settings(nouns=False), Settings(longest=2)):
        assert english.learn(CAPITALS, settings=settings).patterns().is_empty()


def test_it_says_which_seeds_the_corpus_lacks(english):
    seeds = [("Rome", "Italy"), ("Bern", "Switzerland"), ("Quito", "Italy"), ("Riga", "Latvia")]
    assert english.learn(seeds).missing.rows() == [
        ("Bern", "Switzerland", "no pattern joins them"),
        ("Quito", "Italy", "Quito does not occur"),
        ("Riga", "Latvia", "neither term occurs"),
    ]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_survives_seeds_that_never_occur(demo, method):
    learned = demo.learn([("xis", "zê")], "r_of", Material(reference="reference"), method)
    assert (learned.patterns().height, learned.pairs.height, learned.missing.height) == (0, 0, 1)


@pytest.mark.parametrize("method", ["ravichandran-hovy", "espresso", "tease"])
def test_bootstrapping_reaches_patterns_that_join_no_seed(english, trades, method):
    learned = english.learn(trades[:2], "tool_of", method=method)
    assert accepted(learned) == {"Y wield X", "Y sharpen X", "X be own by Y"}
    assert set(trades[2:]) <= found(learned)
    once = english.learn(trades[:2], "tool_of", method=method, settings=Settings(rounds=1))
    assert accepted(once) == {"Y wield X"}


def test_espresso_guards_against_pairs_unlike_the_seeds(english, trades):
    stray = ("Sword", "Napoleon")
    assert stray in found(english.learn(trades[:2], "tool_of", method="ravichandran-hovy"))
    assert stray not in found(english.learn(trades[:2], "tool_of", method="espresso"))


@pytest.mark.parametrize("method", ["dirt", "glickman-dagan"])
def test_paraphrases_form_a_class(english, method, tmp_path):
    learned = english.learn(material=Material(prototypes=["X eats Y"]), method=method)
    assert set(learned.classes["class"]) == {"X eat Y"}
    assert set(learned.classes["pattern"]) == {"X eat Y", "X devour Y", "Y be eat by X"}
    assert learned.write_classes(tmp_path / "classes.csv") == 3
    unseeded = english.learn(method=method).classes
    assert "X devour Y" in unseeded.filter(pl.col("class") == "X eat Y")["pattern"]


def test_only_methods_on_paths_parse(english, trades):
    for file in english.folder.glob("parses/*"):
        file.unlink()
    english.learn(trades, method="espresso")
    assert not list(english.folder.glob("parses/*"))
    english.learn(trades, method="tease")
    assert len(list(english.folder.glob("parses/*"))) == 1


def test_a_wordnet_says_which_patterns_are_alike(english, tmp_path):
    (tmp_path / "verbs.xml").write_text(
        '<LexicalResource><Lexicon id="v" language="en">'
        + "".join(
            f'<LexicalEntry id="{w}"><Lemma writtenForm="{w}" partOfSpeech="v"/>'
            f'<Sense id="{w}-1" synset="s-{w}"/></LexicalEntry>'
            for w in ("eat", "devour", "wield")
        )
        + '<Synset id="s-eat" partOfSpeech="v"/><Synset id="s-wield" partOfSpeech="v"/>'
        '<Synset id="s-devour" partOfSpeech="v"><SynsetRelation relType="hypernym" target="s-eat"/>'
        "</Synset></Lexicon></LexicalResource>"
    )
    english.ingest(tmp_path / "verbs.xml", name="verbs")
    material = Material(reference="verbs", prototypes=["X eats Y"])
    classes = english.learn(material=material, method="wordnet").classes
    assert classes.rows() == [("X eat Y", "X eat Y", 1.0), ("X eat Y", "X devour Y", 0.5)]
    with pytest.raises(OntokbError, match="--reference"):
        english.learn(method="wordnet")


def test_seeds_are_harvested_around_a_prototype_as_people_write_it(english, trades):
    learned = english.learn(None, "tool_of", Material(prototypes=["X is owned by the Y"]))
    assert set(learned.seeds.rows()) == set(trades[5:])
    assert "Y sharpen X" in accepted(learned)
    with pytest.raises(OntokbError, match="between X and Y"):
        english.learn(material=Material(prototypes=["owned by"]))


def test_seeds_come_from_a_reference_and_an_inverse_name_turns_them(demo):
    learned = demo.learn(None, "hypernym_of", Material(reference="reference"))
    assert "Y ser um X" in accepted(learned)
    turned = demo.learn([("gripe", "doença"), ("asma", "doença")], "is_a")
    assert turned.relation == "HYPERNYM_OF"
    assert turned.seeds.rows() == [("doença", "gripe"), ("doença", "asma")]


def test_a_symmetric_relation_has_one_direction(demo):
    seeds = [("gripe", "influenza"), ("acetaminofeno", "paracetamol")]
    learned = demo.learn(seeds, "synonym_of")
    assert row(learned, "X , também conhecer como Y")["seeds"] == 2
    assert set(learned.patterns()["direction"]) == {"forward"}


def test_a_part_can_be_replaced(english, trades):
    learner = METHODS["hearst"]._replace(similarity=lambda: -pl.col("frequency").first())
    best = english.learn(trades, method=learner).patterns().row(0, named=True)
    assert (best["pattern"], best["score"]) == ("X be own by Y", -3)


def test_learners_are_compared_on_pairs_that_share_no_term_with_the_seeds(english, trades):
    held = [*trades[4:], ("hammer", "baker")]
    table = english.compare_learners(trades[:2], methods=["lmi", "espresso"], held_out=held)
    assert table.drop("seconds").rows() == [("lmi", 1, 4, 0, None), ("espresso", 3, 4, 1, 1)]
    pairs = pl.DataFrame({"subject": list("aabbccddee"), "object": list("pqqrstuvwa")})
    seeds, held = (set(part.to_numpy().ravel()) for part in split(pairs))
    assert seeds and held and not seeds & held

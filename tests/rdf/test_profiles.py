"""The owl and skos models, and the checks that others' tools make of each profile."""

import random

import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, SKOS, Literal, Namespace

from ontokb import KnowledgeBase
from ontokb.core.vocabulary import OK, PREFIXES
from tests.support.lexicon import edge, store
from tests.support.validators import dl_reports, is_consistent, shape_violations

ok, lexinfo = Namespace(OK), Namespace(PREFIXES["lexinfo"])
term = Namespace("https://ontokb.example/kb/term/pt/")
dog, living = term["cão"], term.ser_vivo


def test_owl_model(lexicon):
    graph = lexicon.to_rdflib(profile="owl", sources="wiki")
    assert (dog, RDFS.subClassOf, term.animal) in graph
    assert (living, RDFS.subClassOf, dog) not in graph
    assert set(graph.objects(term.Portugal, RDF.type)) == {OWL.NamedIndividual, term["país"]}
    assert (term.Portugal, ok.hasPart, term.Lisboa) in graph
    assert (term.cachorro, ok.synonymOf, dog) in graph
    assert (term.coleira, ok.partOf, dog) in graph
    (restriction,) = graph.subjects(RDF.type, OWL.Restriction)
    assert (dog, RDFS.subClassOf, restriction) in graph
    assert graph.value(restriction, OWL.someValuesFrom) == term.cauda
    axiom = graph.value(None, OWL.annotatedTarget, restriction)
    assert graph.value(axiom, lexinfo.confidence).toPython() == 0.99


def test_skos_model(lexicon):
    graph = lexicon.to_rdflib(profile="skos", sources="wiki")
    assert set(graph.objects(dog, SKOS.broader)) == {term.animal}
    assert set(graph.objects(dog, SKOS.altLabel)) == {Literal("cachorro", lang="pt")}
    assert set(graph.objects(dog, SKOS.related)) == {term.cauda, term.coleira}
    assert set(graph.objects(term.gato, SKOS.related)) == {term.peixe}
    assert (term.gato, ok.memberOf, living) in graph
    assert (living, SKOS.topConceptOf, None) in graph
    assert (dog, SKOS.topConceptOf, None) not in graph


@pytest.mark.parametrize("seed", range(5))
def test_only_the_weakest_edge_of_a_cycle_is_dropped(tmp_path, seed, monkeypatch):
    monkeypatch.setattr("ontokb.rdf.hierarchy._BITS", 3)
    chance = random.Random(seed)
    links = {(chance.randrange(15), chance.randrange(15)): chance.random() for _ in range(40)}
    edges = [edge(f"t{a}", "HYPERNYM_OF", f"t{b}", weight) for (a, b), weight in links.items()]
    others = {(chance.randrange(15), chance.randrange(15)) for _ in range(20)}
    edges += [edge(f"t{a}", "PART_OF", f"t{b}") for a, b in others]
    kb = store(KnowledgeBase(tmp_path), "random", edges)

    def below(number):
        return expected.transitive_objects(term[f"t{number}"], SKOS.narrower)

    expected = rdflib.Graph()
    for a, b in sorted(links, key=links.get, reverse=True):
        if term[f"t{a}"] not in below(b):
            expected.add((term[f"t{a}"], SKOS.narrower, term[f"t{b}"]))
    done = kb.export(tmp_path / "out.ttl", profile="skos", min_confidence=0)
    graph = rdflib.Graph().parse(tmp_path / "out.ttl")
    assert set(graph.triples((None, SKOS.narrower, None))) == set(expected)
    assert done.in_cycles == len(links) - len(expected) > 0
    chained = {(a, b) for a, b in others if term[f"t{b}"] in below(a) or term[f"t{a}"] in below(b)}
    related = {frozenset((term[f"t{a}"], term[f"t{b}"])) for a, b in others - chained}
    assert set(map(frozenset, graph.subject_objects(SKOS.related))) == related
    assert not shape_violations(graph, "skos")


@pytest.mark.parametrize(
    ("profile", "fault"),
    [
        ("ontolex", (dog, RDFS.label, Literal("untagged"))),
        ("owl", (living, RDFS.subClassOf, dog)),
        ("owl", (dog, OWL.equivalentClass, term.cachorro)),
        ("skos", (dog, SKOS.altLabel, Literal("cão", lang="pt"))),
        ("skos", (dog, SKOS.prefLabel, Literal("perro", lang="pt"))),
        ("skos", (dog, SKOS.related, living)),
    ],
)
def test_shapes_pass_an_export_and_reject_a_broken_one(lexicon, profile, fault):
    graph = lexicon.to_rdflib(profile=profile)
    assert not shape_violations(graph, profile)
    graph.add(fault)
    if fault[1] == SKOS.related:
        graph.add(fault[::-1])
    assert shape_violations(graph, profile)


def test_owlapi_places_an_export_inside_dl_and_a_broken_one_outside(lexicon, tmp_path):
    files = [tmp_path / name for name in ("good.ttl", "good.owl", "broken.ttl")]
    for file in files:
        lexicon.export(file, profile="owl", sources="wiki")
    with files[2].open("a", encoding="utf-8") as broken:
        broken.write(f"<{dog}> rdfs:subClassOf <{term.undeclared}> .\n")
    turtle, xml, (_, violation) = dl_reports(*files)
    # 14 subclass axioms, one restriction, two class assertions and one property assertion.
    assert turtle == xml == (18, "")
    assert "undeclared" in violation


def test_hermit_finds_an_export_consistent_and_a_broken_one_not(lexicon, tmp_path):
    lexicon.export(tmp_path / "good.owl")
    assert is_consistent(tmp_path / "good.owl")
    graph = rdflib.Graph().parse(tmp_path / "good.owl", format="xml")
    graph.add((term["país"], RDFS.subClassOf, OWL.Nothing))
    graph.serialize(tmp_path / "broken.owl", format="xml")
    assert not is_consistent(tmp_path / "broken.owl")

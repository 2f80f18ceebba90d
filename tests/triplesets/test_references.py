"""PAPEL, wordnets and RDF, in tiny files of each format."""

import gzip

import pytest
import rdflib

from ontokb.core.errors import OntokbError
from tests.support.listener import listening
from tests.support.triples import stated

WORDNET = {
    "wn/data.noun": """  1 A licence, which is no data.
00000001 03 n 01 beast 0 001 ~ 00000002 n 0000 | what moves
00000002 05 n 01 canine 0 002 @ 00000001 n 0000 ~ 00000003 n 0000 | has fangs
00000003 05 n 02 dog 0 house_dog 1 003 @ 00000002 n 0000 %p 00000005 n 0000 \
#m 00000099 n 0000 | barks
00000004 18 n 01 Laika 0 001 @i 00000003 n 0000 | flew
00000005 08 n 01 paw 0 000 | a foot
""",
    "wn/data.adj": """00000001 00 a 02 tame(p) 0 gentle 0 001 ! 00000002 a 0101 | calm
00000002 00 s 01 wild 0 001 ! 00000001 a 0101 | not calm
""",
    "wn/index.noun": "beast n 1 1 ~ 1 0 00000001\n",
    "wn/lexnames": "00\tadj.all\t3\n",
}
OMW = (
    "# Tiny\tpor\thttp://example.org\tCC0\n00000001-n\tlemma\tbicho\n00000002-n\tlemma\tGAP!\n"
    "00000003-n\tpor:lemma\tcão\n00000003-n\tlemma\tcachorro\n00000003-n\tpor:def\t0\tladra\n"
    "00000001-a\tlemma\tmanso\n00000002-a\tlemma\tbravo\n"
)
LMF = """<?xml version="1.0"?><!DOCTYPE LexicalResource SYSTEM "absent.dtd">
<LexicalResource><Lexicon id="en" language="en">
<LexicalEntry id="e1"><Lemma writtenForm="tree"/><Sense id="s1" synset="1"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="oak"/><Sense id="s2" synset="2"/></LexicalEntry>
<Synset id="1" ili="i1" partOfSpeech="n"><Definition>a tall plant</Definition></Synset>
<Synset id="2" ili="i2" partOfSpeech="n">
<SynsetRelation relType="hypernym" target="1"/>
<SynsetRelation relType="mero_part" target="9"/></Synset>
</Lexicon><Lexicon id="it" language="it">
<LexicalEntry id="e3"><Lemma writtenForm="albero"/><Sense id="s3" synset="3"/></LexicalEntry>
<LexicalEntry id="e4"><Lemma writtenForm="quercia"/><Sense id="s4" synset="4"/></LexicalEntry>
<Synset id="3" ili="i1"/><Synset id="4" ili="i2"/>
</Lexicon></LexicalResource>"""
PREFIXES = """@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix lemon: <http://www.w3.org/ns/lemon/ontolex#> .
@prefix var: <http://www.w3.org/ns/lemon/vartrans#> .
@prefix info: <http://www.lexinfo.net/ontology/2.0/lexinfo#> .
@prefix wn: <https://globalwordnet.github.io/schemas/wn#> .
"""
SKOS = """:all a skos:ConceptScheme; rdfs:label "Tutto"@it; skos:hasTopConcept :1 .
:1 skos:prefLabel "albero"@it, "tree"@en-GB; skos:narrower :2 .
:2 skos:prefLabel "quercia"@it, "\\"oak\\""@en; skos:altLabel "rovere"@it;
    skos:broader :1, :gone ."""


def test_papel_loads_as_it_is_distributed(read):
    reading = read(
        {
            "papel-9.1/LEIAME.txt": "Leia isto.\nCada linha\npalavra RELACAO_X palavra\nFim\n",
            "papel-9.1/README.md": "a PARTE_DE b\n",
            "papel-9.1/notas.txt": "Uma linha de prosa, e outra.\n",
            "papel-9.1/grupos.xml": "<?xml version='1.0'?><grupos/>",
            "papel-9.1/a.txt.gz": gzip.compress("cortar FINALIDADE_DE faca_de_pão\n".encode()),
            "papel-9.1/b.txt": "roda TEM_PARTE aro :: pop.;;Bras.\nlunar DIZ_SE_SOBRE lua :: ;;\n"
            "feliz SINONIMO_ADJ_DE alegre\t3\ncão HIPONIMO_DE bicho\tfig.;;\n",
        },
        None,
    )
    assert stated(reading, "subject_pos", "object_pos", "note", "resources") == {
        ("cortar", "PURPOSE_OF", "faca de pão", "VERB", "NOUN", None, None),
        ("aro", "PART_OF", "roda", "NOUN", "NOUN", "pop.;;Bras.", None),
        ("lunar", "DIZ_SE_SOBRE", "lua", "ADJ", "NOUN", None, None),
        ("alegre", "SYNONYM_OF", "feliz", "ADJ", "ADJ", None, 3),
        ("bicho", "HYPERNYM_OF", "cão", "NOUN", "NOUN", "fig.;;", None),
    }
    assert reading.triples.edges.select("subject_lang", "confidence").unique().rows() == [("pt", 1)]
    assert (reading.name, len(reading.skipped)) == ("papel-9.1", 4)


@pytest.mark.parametrize(
    "line", ["a PARTE_DE", "a b PARTE_DE c", "a PARTE_DE b c", "a PARTE_DE b 7"]
)
def test_a_bad_papel_line_is_named(read, line):
    with pytest.raises(OntokbError, match=r"a\.txt:2: "):
        read({"a.txt": f"x PARTE_DE y\n{line}\n"})


@pytest.mark.parametrize(
    ("title", "form"),
    [("", "{};3"), ("", "{},3"), ("", '"{}"\t"3"'), ("As minhas relações novas\n\n", "{}\t3")],
)
def test_counted_lines_as_a_spreadsheet_saves_them(read, title, form):
    text = title + "".join(form.format(f"{part} PARTE_DE casa") + "\n" for part in "abc")
    assert stated(read({"a.txt": text}), "resources") == {(p, "PART_OF", "casa", 3) for p in "abc"}


def test_wordnet(read):
    reading = read(WORDNET, None)
    assert stated(reading, "object_pos") == {
        ("beast", "HYPERNYM_OF", "canine", "NOUN"),
        *(("canine", "HYPERNYM_OF", dog, "NOUN") for dog in ("dog", "house dog")),
        *((dog, "HYPERNYM_OF", "Laika", "PROPN") for dog in ("dog", "house dog")),
        *(("paw", "PART_OF", dog, "NOUN") for dog in ("dog", "house dog")),
        ("dog", "SYNONYM_OF", "house dog", "NOUN"),
        ("gentle", "SYNONYM_OF", "tame", "ADJ"),
        ("tame", "ANTONYM_OF", "wild", "ADJ"),
    }
    wordnet = reading.triples.wordnet
    assert ("00000003-n", "NOUN", "barks") in wordnet.synsets.rows()
    assert ("00000005-n", "PART_OF", "00000003-n") in wordnet.links.rows()
    assert (wordnet.synsets.height, wordnet.links.height, reading.undefined) == (7, 4, 1)


def test_omw_takes_its_relations_from_wordnet_and_climbs_over_gaps(read):
    reading = read({"por.tab": OMW} | WORDNET, None)
    assert stated(reading, "subject_lang") == {
        ("bicho", "HYPERNYM_OF", "cão", "pt"),
        ("bicho", "HYPERNYM_OF", "cachorro", "pt"),
        ("cachorro", "SYNONYM_OF", "cão", "pt"),
        ("bravo", "ANTONYM_OF", "manso", "pt"),
    }
    glosses = dict(reading.triples.wordnet.synsets.select("id", "gloss").rows())
    assert (glosses["00000003-n"], glosses["00000001-n"]) == ("ladra", "what moves")


def test_lmf(read):
    reading = read({"wn.xml": LMF}, None)
    assert stated(reading, "object_lang") == {
        ("tree", "HYPERNYM_OF", "oak", "en"),
        ("albero", "HYPERNYM_OF", "quercia", "it"),
    }
    assert reading.triples.wordnet.synsets.row(0) == ("1", "NOUN", "a tall plant")
    assert reading.undefined == 1


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("a.ttl", "turtle"),
        ("a.nt", "nt"),
        ("a.owl", "xml"),
        ("a.owl", "turtle"),
        ("a.json", "json-ld"),
    ],
)
def test_skos_in_each_syntax(read, name, syntax):
    text = rdflib.Graph().parse(data=PREFIXES + SKOS).serialize(format=syntax)
    reading = read({name: text}, None)
    assert stated(reading, "object_lang") == {
        ("albero", "HYPERNYM_OF", "quercia", "it"),
        ("tree", "HYPERNYM_OF", '"oak"', "en"),
        ("quercia", "SYNONYM_OF", "rovere", "it"),
    }
    assert reading.undefined == 1


def test_owl(read):
    text = """:Car a owl:Class; rdfs:label "car"@en; rdfs:subClassOf :vehicle,
        [ a owl:Restriction; owl:onProperty :hasPart; owl:someValuesFrom :wheel ],
        [ a owl:Restriction; owl:onProperty :runsOn; owl:allValuesFrom :wheel ] .
    :vehicle a owl:Class; rdfs:subClassOf owl:Thing; owl:disjointWith :wheel . :wheel a owl:Class .
    :taxi a owl:Class; owl:equivalentClass [ owl:intersectionOf
        (:Car [ owl:onProperty :drivenOn; owl:someValuesFrom :wheel ]) ] .
    :Herbie a owl:NamedIndividual, :Car ."""
    assert stated(read({"a.ttl": PREFIXES + text}, None), "object_pos") == {
        ("vehicle", "HYPERNYM_OF", "car", None),
        ("wheel", "PART_OF", "car", None),
        ("car", "HYPERNYM_OF", "taxi", None),
        ("taxi", "DRIVEN_ON", "wheel", None),
        ("car", "HYPERNYM_OF", "Herbie", "PROPN"),
    }


def test_ontolex_senses_and_concepts(read):
    entry = ':{0} lemon:canonicalForm [ lemon:writtenRep "{0}"@en ]; lemon:sense :{0}1 .\n'
    text = "".join(map(entry.format, ("oak", "tree", "leaf", "hue", "tint", "red")))
    text += """:oak1 info:hypernym :tree1 .
    [] var:source :leaf1; var:target :tree1; var:category info:partHolonym; info:confidence 0.5 .
    :hue1 lemon:isLexicalizedSenseOf :c1 . :tint lemon:evokes :c1 . :red lemon:evokes :c2 .
    :c2 wn:hypernym :c1; skos:definition "as blood"@en ."""
    reading = read({"a.ttl": PREFIXES + text}, None)
    assert stated(reading, "confidence") == {
        ("tree", "HYPERNYM_OF", "oak", 1),
        ("leaf", "PART_OF", "tree", 0.5),
        ("hue", "SYNONYM_OF", "tint", 1),
        ("hue", "HYPERNYM_OF", "red", 1),
        ("tint", "HYPERNYM_OF", "red", 1),
    }
    assert set(reading.triples.wordnet.synsets["gloss"]) == {"as blood", None}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.ttl", PREFIXES + ":a :b", r"a\.ttl:8: not valid Turtle"),
        ("a.xml", LMF.replace('synset="2"', ""), r"a\.xml:4: <Sense> has no 'synset'"),
        ("a.xml", LMF[:-30], r"a\.xml:\d+: not valid XML"),
        ("a.owl", '<?xml version="1.0"?><Ontology/>', "OWL/XML"),
        ("a.rdf", '<!DOCTYPE r [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><rdf:RDF/>', "at most one"),
        ("data.noun", WORDNET["wn/data.noun"] + "00000006 05 n\n", r"data\.noun:7: "),
    ],
    ids=range(6),
)
def test_a_broken_file_is_explained(read, name, text, message):
    with pytest.raises(OntokbError, match=message):
        read({name: text})


def test_a_remote_context_is_not_fetched(read):
    with listening() as (url, calls), pytest.raises(OntokbError, match="context"):
        read({"a.jsonld": f'{{"@context": "{url}", "@id": "x:a", "broader": "x:b"}}'})
    assert not calls


def test_an_external_entity_is_not_read(read, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    entity = f'[<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]'
    text = LMF.replace('SYSTEM "absent.dtd"', entity).replace("a tall plant", "tall &x;")
    assert read({"a.xml": text}).triples.wordnet.synsets["gloss"][0] == "tall"

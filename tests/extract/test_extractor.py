"""The engine's own behaviour, under a small grammar and the real Portuguese model."""

import unicodedata

import polars as pl
import pytest

from ontokb import Document
from ontokb.core.relations import Inventory
from ontokb.core.resources import shipped
from ontokb.extract.extractor import Extractor
from ontokb.extract.grammar import load_grammar
from ontokb.extract.triples import collect
from ontokb.extract.workbench import Workbench
from ontokb.text.annotator import Annotator

GRAMMAR = """
named_class = <cidade | banda>
word = !PUNCT & !"o | a | os | as | um | uma | é | são | não | ou | de"
term = [@word word* ("de" word)?]
is_a = ^ "o | a | os | as"? x:term ("ou" x:term)* "não"? "é | são" "um | uma"?
rule is-a
  match is_a y:term
  gives y HYPERNYM_OF x
  reliability 0.9
rule group
  match is_a "grupo de" y:term
  gives y MEMBER_OF x
  reliability 0.95
rule or
  match is_a
  gives x SYNONYM_OF x
rule untold
  match LEAD "é um" y:term
  gives y HYPERNYM_OF title
rule acronym
  match ^ "a" x:term "(" y:word ")"
  gives x SYNONYM_OF y
  abbreviates
veto negation
  match "não" _*
  for HYPERNYM_OF
refuse vague
  match ^ (/co.*/ & TOP2000) $
  for HYPERNYM_OF subject
phrase noun-of-noun
  match [@NOUN "de" NOUN] !ADJ
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grammars") / "xx"
    folder.mkdir()
    (folder / "language.toml").write_bytes((shipped("grammars") / "pt/language.toml").read_bytes())
    (folder / "small.grammar").write_text(GRAMMAR, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def run(folder):
    grammar = load_grammar("xx", folder)
    annotator = Annotator("xx", grammar.model)
    extractor = Extractor(grammar, annotator.lexicon)

    def run(*texts, title=None):
        shard = annotator.annotate([Document(text[:60], text, title) for text in texts])
        return extractor.mentions(shard), extractor.phrases(shard)

    return run


def triples(table):
    return [" ".join(row) for row in table["subject", "relation", "object"].rows()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Gripes são doenças infecciosas.", "doença infecciosa HYPERNYM_OF gripe"),
        ("Os moinhos de vento são máquinas.", "máquina HYPERNYM_OF moinho de vento"),
        ("As estrelas-do-mar são animais.", "animal HYPERNYM_OF estrela-do-mar"),
        ("Os ursos-pardos são ursos.", "urso HYPERNYM_OF urso-pardo"),
        ("Os lápis são utensílios úteis.", "utensílio útil HYPERNYM_OF lápis"),
        ("Portugal é um território.", "território HYPERNYM_OF Portugal"),
        ("Esperança é uma virtude.", "virtude HYPERNYM_OF esperança"),
        ("Esperança é uma cidade.", "cidade HYPERNYM_OF Esperança"),
        ("Cavalo é um bote. Ontem vi o Cavalo no cais.", "bote HYPERNYM_OF Cavalo"),
        ("A matilha é um grupo de cães.", "cão MEMBER_OF matilha"),
        ("Os CDs são discos.", "disco HYPERNYM_OF CD"),
    ],
)
def test_citation_and_the_better_of_two_readings(run, text, expected):
    assert triples(run(text)[0]) == [expected]


@pytest.mark.parametrize("text", ["O gato é um gato.", "O 7 é um número.", "É um rio.", "", " \n"])
def test_what_no_grammar_gives(run, text):
    assert triples(run(text)[0]) == []


def test_guards_are_for_what_they_name(run):
    assert triples(run("O cão ou cachorro não é um peixe.")[0]) == ["cão SYNONYM_OF cachorro"]
    assert triples(run("O sino é uma coruja.")[0]) == ["coruja HYPERNYM_OF sino"]
    assert triples(run("O sino é uma coisa.", "A coisa é um objeto.")[0]) == [
        "objeto HYPERNYM_OF coisa"
    ]


def test_an_abbreviation_has_its_terms_letters(run):
    texts = ("A Área Protegida (AP)", "A Liga Azul (USA)", "A Liga Azul (LZA)")
    assert triples(run(*texts)[0]) == ["Área Protegida SYNONYM_OF AP"]


def test_only_a_first_sentence_is_about_the_title(run):
    mentions, _ = run("Resumo\n\nÉ um rio. É um espanto.", title="Mondego (rio)")
    assert triples(mentions) == ["rio HYPERNYM_OF Mondego"]


def test_places_index_the_text_as_it_was_written(run):
    sentence = unicodedata.normalize("NFD", "A galinha-d’água é uma ave aquá\u00adtica.")
    text = f"😀 Olá a todos.\r\n\r\n{sentence} Fim."
    (mention,) = run(text)[0].rows(named=True)
    assert text[mention["start"] : mention["end"]] == mention["sentence"] == sentence
    assert (mention["subject"], mention["object"]) == ("ave aquática", "galinha-d'água")
    assert mention["subject_text"] in sentence


def test_edges_count_a_template_as_one_witness(run):
    texts = [f"A gripe é uma doença, disse Ana {n}." for n in range(5)] + ["Gripe é uma doença."]
    mentions, phrases = run(*texts, "O cão ou cachorro é", "O cachorro ou cão é")
    edges = collect(mentions, [phrases], Inventory())
    assert edges["subject", "mentions", "documents", "witnesses"].rows() == [
        ("cachorro", 2, 2, 2),
        ("doença", 6, 6, 2),
    ]
    assert edges.equals(collect(mentions.reverse(), [phrases], Inventory()))


def test_a_head_is_inferred_for_terms_but_not_for_idioms_or_chance_phrases(run):
    texts = [
        "O moinho de vento é um moinho.",
        "A azenha é uma máquina de água.",
        "Ele comprou duas máquinas de água ontem.",
        "O pé de atleta é uma micose.",
        "Ele tratou o pé de atleta ontem.",
        "Ele comprou uma caixa de figos ontem.",
    ]
    mentions, phrases = run(*texts)
    inferred = collect(mentions, [phrases], Inventory()).filter(method="multiword")
    assert triples(inferred) == ["máquina HYPERNYM_OF máquina de água"]
    apart = [run(text) for text in texts]
    merged = collect(pl.concat(m for m, _ in apart), [p for _, p in apart], Inventory())
    assert merged.filter(method="multiword").equals(inferred)


def test_explain_says_why_a_candidate_was_dropped(ontokb, folder):
    shown = ontokb("grammar", "explain", "O cão não é um peixe.", "-l", "xx", "--grammars", folder)
    assert "Gender=Masc" in shown.stdout
    assert "peixe HYPERNYM_OF cão  is-a  dropped: its subject is vetoed by negation" in shown.stdout


def test_check_fails_on_each_kind_of_wrong_example(folder, tmp_path):
    (tmp_path / "language.toml").write_bytes((folder / "language.toml").read_bytes())
    examples = """
rule idle
  match x:"sol" y:"lua"
  gives x NEAR_TO y
  example "O cão é um animal."
    + planta HYPERNYM_OF cão
    - animal * *
veto never
  match "jamais"
  example "O cão é um animal."
"""
    (tmp_path / "small.grammar").write_text(GRAMMAR + examples, encoding="utf-8")
    assert [failure.cause for failure in Workbench(tmp_path.name, tmp_path).check()] == [
        "idle: expected planta HYPERNYM_OF cão, but got animal HYPERNYM_OF cão",
        "idle: should not give animal HYPERNYM_OF cão",
        "idle: the rule gives nothing here; the grammar gives animal HYPERNYM_OF cão",
        "never: it drops nothing here",
    ]


def test_a_learned_relation_stands_beside_a_written_one(folder, tmp_path):
    (tmp_path / "language.toml").write_bytes((folder / "language.toml").read_bytes())
    learned = "rule mine\n  match is_a y:term\n  gives x DRUG_OF y\n  learned\n"
    (tmp_path / "small.grammar").write_text(GRAMMAR + learned, encoding="utf-8")
    ((_, candidates),) = Workbench(tmp_path.name, tmp_path).explain("O ópio é um narcótico.")
    assert {c.relation for c in candidates if not c.dropped} == {"HYPERNYM_OF", "DRUG_OF"}


def test_a_first_text_with_no_token(folder):
    assert Workbench("xx", folder).explain(" ") == []

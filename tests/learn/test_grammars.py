import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ontokb import Document, KnowledgeBase, OntokbError, Selection
from ontokb.extract.definitions import Definitions, Scope
from ontokb.extract.patterns import Atom
from ontokb.extract.syntax import parse
from ontokb.extract.workbench import Workbench
from ontokb.learn.grammars import word_test


def test_the_grammar_passes_its_check_and_builds_scored_triples(demo, treatments, tmp_path):
    file = demo.learn(treatments, "treatment_of").write_grammar(tmp_path / "own")
    assert file == tmp_path / "own/pt/learned-treatment-of.grammar"
    bench = Workbench("pt", tmp_path / "own")
    rules = [rule for rule in bench.grammar.rules if rule.file == file]
    assert len(rules) == 3
    assert all(rule.learned and rule.says and rule.examples for rule in rules)
    assert [str(failure) for failure in bench.check() if failure.file == file] == []

    text = "A heparina trata a trombose e a embolia. A heparina não trata a gripe."
    with KnowledgeBase(tmp_path / "kb") as kb:
        kb.build([Document("d", text)], "pt", name="new", grammars=tmp_path / "own")
        edges = pl.concat(kb.edges(Selection(relations=("TREATMENT_OF",))))
    assert edges.select("subject", "object", "method").rows() == [
        ("heparina", "embolia", "learned"),
        ("heparina", "trombose", "learned"),
    ]
    assert edges["confidence"].is_between(0.01, 0.99).all()


def test_it_replaces_neither_an_edited_file_nor_a_shipped_one(demo, treatments, tmp_path):
    learned = demo.learn(treatments, "treatment_of")
    (file := tmp_path / "mine.grammar").write_text("# edited")
    with pytest.raises(OntokbError, match="--force"):
        learned.write_grammar(file)
    assert file.read_text() == "# edited"
    with pytest.raises(OntokbError, match="shipped file"):
        learned.write_grammar(tmp_path / "causes.grammar")


@given(st.text(st.characters(exclude_categories=("Cs", "Z", "Cc")), min_size=1, max_size=6))
@example('"')
@example("a|b")
@example("<b>")
@example("\\")
@example("#")
@example("_")
@example("/")
def test_any_word_of_a_corpus_stays_one_token_test(word):
    word = pl.Series([word]).str.normalize("NFC").str.to_lowercase().item()
    (definition,) = parse(f"word = {word_test(word)}", "file")
    test = Definitions().pattern(definition.children[-1], Scope("file", {}))
    assert isinstance(test, Atom)
    (value,) = test.values
    if test.field == "regex":
        assert pl.Series([word, word + "x"]).str.contains(value).to_list() == [True, False]
    else:
        assert value == word

"""The three grammars, through the real models."""

import re
from pathlib import Path

import pytest

from ontokb import Document, KnowledgeBase
from ontokb.core.relations import Inventory
from ontokb.extract.workbench import Workbench

pytestmark = pytest.mark.parametrize("lang", ["pt", "it", "en"])
EXPECTED = re.compile(r"^([+-]) (.+?) ([A-Z]+_OF|\*) (.+)", re.M)


def test_every_statement_has_examples_that_pass(lang):
    bench = Workbench(lang)
    assert [str(failure) for failure in bench.check()] == []
    assert [each.id for each in bench.grammar.statements if not each.examples] == []
    nine = {name for name in Inventory().relations if name.endswith("_OF")}
    assert len(nine & set(bench.grammar.indicative)) == 9


def test_cases(lang):
    """In a file of cases `>` starts a sentence, which gives each `+` triple and no `-` triple."""
    text = (Path(__file__).parent / "cases" / f"{lang}.txt").read_text(encoding="utf-8")
    cases = re.split(r"^> ", text, flags=re.M)[1:]
    documents = [Document(str(i), case.splitlines()[0]) for i, case in enumerate(cases)]
    found = [set() for _ in cases]
    mentions = KnowledgeBase().extract(documents, lang).table()
    for doc, *triple in mentions["doc", "subject", "relation", "object"].rows():
        found[int(doc)] |= {tuple(triple), tuple(triple[:: -1 if triple[1] == "SYNONYM_OF" else 1])}
    wrong = [
        (document.text, sign, *wanted, sorted(triples))
        for document, case, triples in zip(documents, cases, found, strict=True)
        for sign, *wanted in EXPECTED.findall(case)
        if any(fits(wanted, triple) for triple in triples) != (sign == "+")
    ]
    assert len(cases) > 100
    assert wrong == []


def fits(wanted, triple):
    return all(w == "*" or got in w.split("|") for w, got in zip(wanted, triple, strict=True))

"""Patterns as rules of the grammar language: running them, and writing them with examples."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.extract.candidates import Candidate
from ontokb.extract.definitions import Definitions
from ontokb.extract.extractor import Extractor
from ontokb.extract.grammar import Grammar
from ontokb.extract.rules import Rule, read_rule
from ontokb.extract.syntax import parse
from ontokb.learn.links import LINKS, Opening
from ontokb.learn.text import Text
from ontokb.text.arrays import Integers
from ontokb.text.shard import Shard
lazy from ontokb.text.annotator import Annotator

_ROLES = {"X": "subject", "Y": "object"}
_OPENINGS = {
    Opening.SENTENCE: "^ DET? ",
    Opening.CLAUSE: "(^ | PUNCT | CCONJ | SCONJ | VERB | AUX | PRON | ADV) DET? ",
    Opening.ANYWHERE: "",
}
_TRIED = 12
"""Sentences for each rule, in search of an example."""


class _Example(NamedTuple):
    sentence: str
    candidate: Candidate
    wording: str
    """What stands between its two terms."""


def stem(relation: str) -> str:
    """How the ids of a relation's learned rules begin, and the name of their file."""
    return "learned-" + relation.lower().replace("_", "-")


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def word_test(key: str) -> str:
    """The test of one token that passes this lemma, whatever characters it has."""
    if not re.search(r'[<>"|_\\\s]', key) and key.isprintable():
        return f"<{key}>" if any(map(str.isalnum, key)) else f'"{key}"'
    return "/(?i)" + "".join(c if c.isalnum() else f"\\x{{{ord(c):x}}}" for c in key) + "/"


def _statements(patterns: pl.DataFrame, relation: str, grammar: Grammar) -> Iterator[str]:
    """A rule for each pattern, as far as its `gives`."""
    defined = grammar.definitions
    if "term" not in defined:
        raise OntokbError(
            f"learned rules need a definition of `term` in the {grammar.lang} grammar"
        )
    aside = " aside?" if "aside" in defined else ""
    article = " article? " if "article" in defined else " DET? "
    for number, (pattern, opening) in enumerate(patterns.select("pattern", "opening").rows(), 1):
        first, *words, second = pattern.split(" ")
        left = f"{_OPENINGS[opening]}{_ROLES[first]}:term{aside}"
        right = f"{_ROLES[second]}:" + ("items" if "items" in defined else "(DET? term)")
        # The corpus's own articles were left out of the pattern, so one may precede any word.
        middle = article.join(map(word_test, words))
        yield (
            f"rule {stem(relation)}-{number}\n  match {left} {middle} {right}\n"
            f"  gives subject {relation} object\n  learned\n"
        )


def _read(statements: Iterable[str], grammar: Grammar) -> list[Rule]:
    file, defined = Path("learned.grammar"), Definitions(grammar.definitions)
    return [read_rule(tree, file, defined) for tree in parse("\n".join(statements), file)]


def matches(text: Text, sentences: Integers, patterns: pl.DataFrame, relation: str) -> pl.DataFrame:
    """The links that the patterns' rules give in these sentences, under the grammar's guards."""
    if not len(sentences):
        return LINKS.to_frame()
    rules = _read(_statements(patterns, relation, text.grammar), text.grammar)
    origin = dict(zip(rules, patterns.select("pattern", "opening").rows(), strict=True))
    guards = [each for each in text.grammar.statements if each.kind in ("veto", "refuse")]
    extractor = Extractor(replace(text.grammar, statements=[*rules, *guards]), text.lexicon)
    rows = [
        (c.triple.subject, c.triple.object, origin[c.rule][0], sentences[at], origin[c.rule][1])
        for at, candidates in extractor.candidates(text.excerpt(sentences)).items()
        for c in candidates
        if not c.dropped
    ]
    return pl.DataFrame(rows, LINKS, orient="row")


def grammar_text(text: Text, patterns: pl.DataFrame, relation: str) -> str:
    """A grammar file. Each example has been run as `grammar check` will run it."""
    statements = [
        f"{statement}  reliability {min(reliability, 0.95):.2f}\n"
        for statement, reliability in zip(
            _statements(patterns, relation, text.grammar), patterns["reliability"], strict=True
        )
    ]
    rules = _read(statements, text.grammar)
    examples = _examples(text, rules, patterns["sentences"].to_list())
    parts = [f"# Patterns of {relation}, learned from seed pairs. Edit them as you see fit.\n"]
    for rule, statement, row in zip(rules, statements, patterns.rows(named=True), strict=True):
        first, *words, second = row["pattern"].split(" ")
        example = examples.get(rule)
        said = re.sub("[{}]", "", example.wording if example else " ".join(words))
        says = _quoted(f"{{{_ROLES[first]}}} {said} {{{_ROLES[second]}}}")
        counts = f"{row['joint']} of its {row['frequency']} occurrences join {row['seeds']} pairs"
        parts.append(f"# {row['pattern']}: {counts}\n{statement}  says {says}\n{_shown(example)}")
    return "\n".join(parts)


def _shown(example: _Example | None) -> str:
    if example is None:
        return "  # No example: it gives nothing in the sentences that it was learned from.\n"
    if dropped := example.candidate.dropped:
        return f"  # No example: in {_quoted(example.sentence)}, {dropped}.\n"
    return f"  example {_quoted(example.sentence)}\n    + {example.candidate.triple}\n"


def _examples(text: Text, rules: list[Rule], sentences: list[list[int]]) -> dict[Rule, _Example]:
    """For each rule a short sentence in which the whole grammar keeps its triple, if one does."""
    cases = [
        (rule, sentence)
        for rule, own in zip(rules, sentences, strict=True)
        for sentence in sorted(map(text.quote, own[: 10 * _TRIED]), key=len)[:_TRIED]
    ]
    # Alone, a sentence may be tagged and cited otherwise than in its document.
    annotator = Annotator(text.lang, text.grammar.model, text.progress)
    shard = annotator.annotate([Document(str(i), case[1]) for i, case in enumerate(cases)])
    ids = {rule.id for rule in rules}
    others = [each for each in text.grammar.statements if each.id not in ids]
    extractor = Extractor(replace(text.grammar, statements=[*others, *rules]), annotator.lexicon)
    best: dict[Rule, _Example] = {}
    for at, candidates in extractor.candidates(shard).items():
        rule, sentence = cases[shard.doc[at]]
        for candidate in candidates:
            better = rule not in best or (best[rule].candidate.dropped and not candidate.dropped)
            if candidate.rule is rule and better and _reads_back(candidate):
                best[rule] = _Example(sentence, candidate, _wording(shard, sentence, candidate))
    return best


def _reads_back(candidate: Candidate) -> bool:
    """An acronym in an expected triple could be taken for its relation."""
    relations = re.findall(r"\b[A-Z][A-Z0-9_]+\b|\*", str(candidate.triple))
    return relations == [candidate.relation] and bool(re.search("[A-Z]{2}|_", relations[0]))


def _wording(shard: Shard, sentence: str, candidate: Candidate) -> str:
    left, right = sorted(candidate.captures, key=lambda capture: capture.first)
    between = sentence[shard.end[left.last - 1] : shard.start[right.first]]
    return re.sub(r"\(.*\)", "", between).strip()

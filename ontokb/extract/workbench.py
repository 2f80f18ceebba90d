"""Help for grammar writers: run the examples, and explain a sentence."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.core.progress import SILENT, Progress
from ontokb.extract.candidates import Candidate
from ontokb.extract.extractor import Extractor
from ontokb.extract.grammar import load_grammar
from ontokb.extract.rules import Example, Rule, Triple
from ontokb.text.annotator import Annotator


class Explanation(NamedTuple):
    """One sentence: its tokens as (form, lemma, pos, morph), and what the rules made of them."""

    tokens: list[tuple[str, str, str, str]]
    candidates: list[Candidate]


class Workbench:
    def __init__(self, lang: str, folder: Path | None = None, progress: Progress = SILENT) -> None:
        self.grammar = load_grammar(lang, folder)
        self._annotator = Annotator(lang, self.grammar.model, progress)
        self._extractor = Extractor(self.grammar, self._annotator.lexicon)

    def explain(self, text: str, title: str | None = None) -> list[Explanation]:
        shard = self._annotator.annotate([Document("", text, title)])
        found = self._extractor.candidates(shard)
        return [
            Explanation(
                shard.words[shard.word[shard.bounds[s] : shard.bounds[s + 1]]].rows(),
                [candidate for candidate in found.get(s, []) if candidate.terms],
            )
            for s in range(len(shard.doc))
        ]

    def check(self) -> Iterator[OntokbError]:
        """Run every example through the whole grammar, and yield each failure."""
        cases = [(rule, each) for rule in self.grammar.statements for each in rule.examples]
        documents = [Document(str(i), each.text, each.title) for i, (_, each) in enumerate(cases)]
        shard = self._annotator.annotate(documents)
        found: list[list[Candidate]] = [[] for _ in cases]
        for sentence, candidates in self._extractor.candidates(shard).items():
            found[shard.doc[sentence]] += candidates
        phrases: dict[str, list[Triple]] = {}
        for pattern, head, term in self._extractor.phrases(shard)["pattern", "head", "term"].rows():
            phrases.setdefault(pattern, []).append(Triple(head, "HYPERNYM_OF", term))
        for (rule, example), candidates in zip(cases, found, strict=True):
            for failure in _failures(rule, example, candidates, phrases.get(rule.id, [])):
                yield OntokbError(f"{rule.id}: {failure}", rule.file, example.line)


def _failures(
    rule: Rule, example: Example, candidates: list[Candidate], phrases: list[Triple]
) -> Iterator[str]:
    kept = [candidate for candidate in candidates if not candidate.dropped]
    given = phrases if rule.kind == "phrase" else [candidate.triple for candidate in kept]
    got = "; ".join(map(str, given)) or "nothing"
    for triple in example.wanted:
        if not any(_fits(triple, each) for each in given):
            yield f"expected {triple}, but got {got}"
    for triple in example.unwanted:
        for each in given:
            if _fits(triple, each):
                yield f"should not give {each}"
    # An example that some other statement satisfies says nothing of this one.
    if rule.kind == "rule" and (example.wanted or not example.unwanted):
        if not any(candidate.rule is rule for candidate in kept):
            yield f"the rule gives nothing here; the grammar gives {got}"
    elif rule.kind in ("veto", "refuse") and not any(c.guard is rule for c in candidates):
        yield "it drops nothing here"


def _fits(expected: Triple, given: Triple) -> bool:
    readings = [given, given[::-1]] if given.relation == "SYNONYM_OF" else [given]
    return any(
        all(want in ("*", got) for want, got in zip(expected, reading, strict=True))
        for reading in readings
    )

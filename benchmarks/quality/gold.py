"""Precision, recall and F1 of the English grammar on WCL and on SemEval-2010 Task 8.

The grammar is tuned on the even-numbered items of each set, and figures come from the odd ones.
"""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from benchmarks import harness
from ontokb import Document, KnowledgeBase

Triple = tuple[str, str, str]
SEMEVAL = {
    "Cause-Effect": "CAUSE_OF",
    "Component-Whole": "PART_OF",
    "Member-Collection": "MEMBER_OF",
    "Instrument-Agency": "INSTRUMENT_OF",
    "Product-Producer": "PRODUCER_OF",
}
MOST_WORDS = 6


class Outcome(NamedTuple):
    """What one numbered item adds to a relation's counts."""

    number: int
    relation: str
    right: int
    given: int
    wanted: int


def read(file: Path) -> str:
    return gzip.decompress(file.read_bytes()).decode(errors="replace")


def stands_for(term: str, gold: str) -> bool:
    """Whether a term is short, and holds the gold phrase's last word in either number."""
    ours, theirs = (
        [re.sub(r"(ies|es|s|y|e)$", "", word) for word in re.findall(r"\w+", phrase.lower())]
        for phrase in (term, gold)
    )
    return len(term.split()) <= MOST_WORDS and any(last in ours for last in theirs[-1:])


def triples_of(sentences: list[str]) -> dict[int, set[Triple]]:
    """Each sentence is a document of its own. They are numbered from 1."""
    documents = [Document(str(number), text) for number, text in enumerate(sentences, 1)]
    mentions = KnowledgeBase().extract(documents, "en").table()
    found = defaultdict(set)
    for doc, subject, relation, object_ in mentions["doc", "subject", "relation", "object"].rows():
        found[int(doc)].add((subject, relation, object_))
    return found


def wcl(folder: Path) -> Iterator[Outcome]:
    """A sentence is right when one of the hypernyms given for its term is a marked one."""
    sentences, answers = [], []
    for file in sorted(folder.glob("wiki_*.gz")):
        for sentence, tags in re.findall(r"^# ?(.*)\n(.*)", read(file), re.M):
            term = re.sub(r"\s*\(.*\)", "", tags.partition(":")[0].lstrip("!$")).replace("_", " ")
            sentences.append(sentence.replace("TARGET", term))
            marked = re.findall(r"<HYPER>\t(.*?)\t</HYPER>", tags)
            answers.append((term, [each.rpartition("_")[2] for each in marked]))
    found = triples_of(sentences)
    for number, (term, marked) in enumerate(answers, 1):
        given = [s for s, r, o in found[number] if r == "HYPERNYM_OF" and stands_for(o, term)]
        right = any(stands_for(ours, theirs) for ours in given for theirs in marked)
        yield Outcome(number, "HYPERNYM_OF", right, bool(given), bool(marked))


def semeval(file: Path) -> Iterator[Outcome]:
    """Only a triple between a sentence's two marked nominals counts, for or against."""
    items = re.findall(r'^\d+\t"(.*)"\r?\n([\w-]+)(?:\((e\d),(e\d)\))?', read(file), re.M)
    found = triples_of([re.sub(r"</?e\d>", "", sentence) for sentence, *_ in items])
    for number, (sentence, label, first, second) in enumerate(items, 1):
        nominals = dict(re.findall(r"<(e\d)>(.*?)</e\d>", sentence))
        answer = (second, first) if label == "Product-Producer" else (first, second)
        for name, relation in SEMEVAL.items():
            given = {
                (a, b)
                for s, r, o in found[number]
                for a, b in permutations(nominals, 2)
                if r == relation and stands_for(s, nominals[a]) and stands_for(o, nominals[b])
            }
            wanted = name == label
            yield Outcome(number, relation, wanted and answer in given, len(given), wanted)


def report(name: str, outcomes: list[Outcome]) -> None:
    halves: dict[int, Counter[str]] = defaultdict(Counter)
    for number, _, right, given, wanted in outcomes:
        halves[number % 2].update(right=right, given=given, wanted=wanted)
    figures = (
        f"{half['right'] / max(half['given'], 1):9.3f} {half['right'] / half['wanted']:6.3f} "
        f"{2 * half['right'] / (half['given'] + half['wanted']):6.3f}"
        for half in (halves[0], halves[1])
    )
    print(f"{name:16}", *figures, sep="  ")


def main() -> None:
    gold = harness.parser(__doc__).parse_args().data / "gold"
    print(f"{'':16}  {'tuning half':>23}  {'held-out half':>23}")
    print(f"{'':16}", *["precision recall     F1"] * 2, sep="  ")
    report("WCL", list(wcl(gold / "wcl-en")))
    outcomes = list(semeval(gold / "semeval2010-task8" / "TRAIN_FILE.TXT.gz"))
    report("SemEval-2010", outcomes)
    for relation in SEMEVAL.values():
        report(f"  {relation}", [each for each in outcomes if each.relation == relation])


if __name__ == "__main__":
    main()

"""Sentence boundaries on the treebanks, beside those of each model's own sentence recogniser.

The sentences that end in a stop are joined, five to a paragraph. The second half of each treebank
is used, and no part of it was looked at while the rules were written.
"""

import gzip
import re
from itertools import accumulate
from pathlib import Path

import spacy

from benchmarks import harness
from ontokb import Document
from ontokb.extract.grammar import load_grammar
from ontokb.text.annotator import Annotator

TREEBANKS = {"pt": "pt_bosque-ud-test", "it": "it_isdt-ud-test", "en": "en_ewt-ud-test"}
Ends = set[tuple[int, int]]


def paragraphs(file: Path) -> tuple[list[str], Ends]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        sentences = [line[9:].strip() for line in lines if line.startswith("# text = ")]
    sentences = [s for s in sentences[len(sentences) // 2 :] if re.search(r'[.!?…]["»”)]*$', s)]
    groups = [sentences[first : first + 5] for first in range(0, len(sentences), 5)]
    ends = {
        (row, end - 1)
        for row, group in enumerate(groups)
        for end in accumulate(len(sentence) + 1 for sentence in group[:-1])
    }
    return list(map(" ".join, groups)), ends


def main() -> None:
    data = harness.parser(__doc__).parse_args().data
    for lang, name in TREEBANKS.items():
        texts, gold = paragraphs(data / "corpora" / f"{name}.conllu.gz")
        annotator = Annotator(lang, load_grammar(lang).model)
        shard = annotator.annotate([Document("", text) for text in texts])
        ours = zip(shard.doc.tolist(), shard.end[shard.bounds[1:] - 1].tolist(), strict=True)
        nlp = spacy.load(annotator.model)
        docs = nlp.get_pipe("senter").pipe(map(nlp.make_doc, texts))
        senter = [(row, each.end_char) for row, doc in enumerate(docs) for each in doc.sents]
        for who, ends in (("ontokb", ours), ("senter", senter)):
            found = {(row, end) for row, end in ends if end < len(texts[row])}
            right = len(found & gold)
            print(
                f"{name}, {len(gold)} boundaries, {who}: "
                f"precision {right / len(found):.3f}, recall {right / len(gold):.3f}"
            )


if __name__ == "__main__":
    main()

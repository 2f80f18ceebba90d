"""Annotation against spaCy: speed, agreement, and the distance from this machine's limit."""

import numpy as np
import spacy
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks import corpora, harness
from ontokb import Document
from ontokb.extract.grammar import load_grammar
from ontokb.kb.mining import batches
from ontokb.text.annotator import Annotator
from ontokb.text.pipeline import UNUSED


def compare(documents: list[Document], lang: str, flops: float) -> None:
    annotator = Annotator(lang, load_grammar(lang).model)
    annotator.annotate(documents[-1:])
    sizes: list[int] = []
    ours = harness.call(
        lambda: sizes.extend(len(annotator.annotate(b.documents).word) for b in batches(documents))
    )
    speed = sum(sizes) / ours.cpu_seconds

    nlp, texts = spacy.load(annotator.model, exclude=UNUSED), corpora.paragraphs(documents, 400_000)
    expected: dict[tuple[int, int], tuple[str, ...]] = {}
    docs: list[spacy.tokens.Doc] = []
    peer = harness.call(lambda: docs.extend(nlp.pipe(texts)))
    for row, doc in enumerate(docs):
        expected |= {(row, t.idx): (t.text, t.lemma_, t.pos_, str(t.morph)) for t in doc}
    shard = annotator.annotate([Document("", text) for text in texts])
    places = zip(np.repeat(shard.doc, np.diff(shard.bounds)), shard.start, strict=True)
    found = dict(zip(places, shard.words[shard.word].rows(), strict=True))
    same = sum(found.get(place) == row for place, row in expected.items())

    # The model's products for each token, were every word's embedding free.
    heads = [
        nlp.get_pipe(n) for n in nlp.pipe_names if n != "tok2vec" and (n, lang) != ("tagger", "it")
    ]
    outputs = sum(len(head.labels) for head in heads if getattr(head, "model", None))
    limit = flops / (2 * (4 * 288 * 288 + 96 * outputs))
    print(
        f"{lang}: {speed:,.0f} tokens/s, {speed / (len(expected) / peer.cpu_seconds):.1f}x "
        f"nlp.pipe in processor time, {speed / limit:.0%} of the limit of {limit:,.0f}; "
        f"{same:,} of {len(expected):,} tokens agree ({same / len(expected):.3%})"
    )


def main() -> None:
    data = harness.parser(__doc__).parse_args().data
    threadpool_limits(1)
    square = np.ones((1024, 1024), np.float32)
    flops = 2 * 1024**3 / harness.call(lambda: square @ square, repeat=10).cpu_seconds
    kernel = threadpool_info()[0].get("architecture")
    print(f"One core multiplies matrices at {flops / 1e9:.0f} GFLOP/s (kernel: {kernel}).")
    for lang in corpora.FILES:
        compare(corpora.documents(data, lang, 5_000_000), lang, flops)


if __name__ == "__main__":
    main()

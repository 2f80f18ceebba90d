"""Builds of the Portuguese corpus, and of a generated one N times its size.

Each further copy of the corpus respells some of its rarer words, as many as make the vocabulary
grow by Heaps' law, with the exponent that the corpus itself shows.
"""

import math
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpora, harness
from ontokb import Document, KnowledgeBase

WORD = re.compile(r"([^\W\d_]{5,})")
SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
RARE = 30
"""Words that occur more often than this are the same in every copy."""


def copies(documents: list[Document], times: int) -> Iterator[Document]:
    split = [(WORD.split(d.title or ""), WORD.split(d.text)) for d in documents]
    counts = Counter(word.lower() for _, text in split for word in text[1::2])
    half = {word.lower() for _, text in split[::2] for word in text[1::2]}
    exponent = math.log2(len(counts) / len(half))
    rare = [word for word, count in counts.items() if count <= RARE]
    print(f"Vocabulary: {len(counts):,} words, growing as size^{exponent:.2f}", flush=True)
    yield from documents
    draw = random.Random(0)
    for copy in range(2, times + 1):
        fresh = round(len(counts) * (copy**exponent - (copy - 1) ** exponent))
        mark = SYLLABLES[copy % len(SYLLABLES)] + "rlsn"[copy // len(SYLLABLES) % 4]
        respelt = {
            word: word[:2] + mark + word[2:] for word in draw.sample(rare, min(fresh, len(rare)))
        }
        respelt |= {old.capitalize(): new.capitalize() for old, new in respelt.items()}
        for document, parts in zip(documents, split, strict=True):
            title, text = ("".join(map(respelt.get, part, part, strict=True)) for part in parts)
            # The last line keeps a copy with no respelt word from being a duplicate.
            yield Document(f"{document.id}-{copy}", f"{text}\n\n{copy}", title)


def build(file: Path, folder: Path, label: str, *options: object) -> tuple[harness.Cost, int]:
    cost = harness.command(*harness.ONTOKB, "--kb", folder, "build", file, "--lang", "pt", *options)
    with KnowledgeBase(folder) as kb:
        [source] = kb.sources()
    stored = sum(path.stat().st_size for path in folder.rglob("*")) / 2**20
    print(
        f"{label}: {source.tokens:,} tokens, {source.triples:,} triples, {source.terms:,} terms; "
        f"{cost.seconds:,.0f} s ({cost.cpu_seconds:,.0f} s of processor time), "
        f"{source.tokens / cost.seconds:,.0f} tokens/s, {cost.megabytes:,.0f} MB; "
        f"{stored:,.0f} MB stored",
        flush=True,
    )
    return cost, source.tokens


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--times", type=int, default=2, help="100 is about a Portuguese Wikipedia")
    parser.add_argument("--one-core", action="store_true", help="also build it with --jobs 1")
    arguments = parser.parse_args()
    times, documents = arguments.times, corpora.documents(arguments.data, "pt", math.inf)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        small = corpora.save(documents, folder / "small.jsonl")
        large = corpora.save(copies(documents, times), folder / "large.jsonl")
        base, base_tokens = build(small, folder / "1", "1x")
        cost, tokens = build(large, folder / "n", f"{times}x")
        growth = cost.cpu_seconds / base.cpu_seconds
        print(f"{tokens / base_tokens:.1f}x the tokens took {growth:.1f}x the processor time")
        if arguments.one_core:
            alone, _ = build(large, folder / "alone", f"{times}x, one process", "--jobs", 1)
            harness.report(f"{times}x, every core", cost, "one process", alone)


if __name__ == "__main__":
    main()

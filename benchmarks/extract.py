"""`ontokb extract` against scispaCy's HyponymDetector, and on one sentence against `spacy.load`.

The detector reads English, and needs the parser. Install it with `pip install --no-deps scispacy`:
it uses nothing but spaCy, while its package holds NumPy back. Its time is that for an even sample
of the same text, scaled up, and leaves out loading the model.
"""

import math
import sys
import tempfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import spacy
from threadpoolctl import threadpool_limits

from benchmarks import corpora, harness
from ontokb import KnowledgeBase
from ontokb.extract.grammar import load_grammar
from ontokb.text.models import locate

SENTENCES = {
    "pt": "A lontra é um mamífero que vive nos rios.",
    "it": "La lontra è un mammifero che vive nei fiumi.",
    "en": "The otter is a mammal that lives in rivers.",
}


def one_sentence(lang: str, folder: Path) -> None:
    (file := folder / "sentence.txt").write_text(SENTENCES[lang], encoding="utf-8")
    ours = harness.command(*harness.ONTOKB, "extract", file, "--lang", lang, repeat=3)
    load = "import spacy, sys; spacy.load(sys.argv[1])"
    peer = harness.command(sys.executable, "-c", load, locate(load_grammar(lang).model), repeat=3)
    harness.report(f"extract one sentence, {lang}", ours, "spacy.load", peer)


def whole_corpus(data: Path) -> None:
    import_module("scispacy.hyponym_detector")
    threadpool_limits(1)
    nlp = spacy.load(locate(load_grammar("en").model), exclude=["ner"])
    nlp.add_pipe("hyponym_detector", config={"extended": True})
    documents = corpora.documents(data, "en", math.inf)
    peer = corpora.peer_cost(nlp, documents)
    words = ("extract", *corpora.paths(data, "en"), "--lang", "en", "--jobs", 1)
    ours = harness.command(*harness.ONTOKB, *words, env=harness.ONE_THREAD)
    harness.report("extract en, command, one core", ours, "HyponymDetector", peer)
    ours = harness.call(lambda: KnowledgeBase().extract(documents, "en", jobs=1).table())
    harness.report("extract en, Python, one core", ours, "HyponymDetector", peer)


def main() -> None:
    data = harness.parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as temporary:
        for lang in SENTENCES:
            one_sentence(lang, Path(temporary))
    if find_spec("scispacy"):
        whole_corpus(data)
    else:
        print("HyponymDetector was not timed. Run: pip install --no-deps scispacy")


if __name__ == "__main__":
    main()

"""A whole `ontokb build`, start-up included, against spaCy's tagging and lemmatising alone.

Both get one core. spaCy's time is that for an even sample of the same text, scaled up; it leaves
out loading the model.
"""

import math
import tempfile
from pathlib import Path

import spacy
from threadpoolctl import threadpool_limits

from benchmarks import corpora, harness
from ontokb.extract.grammar import load_grammar
from ontokb.text.models import locate
from ontokb.text.pipeline import UNUSED


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--lang", action="append", choices=corpora.FILES, help="default: pt")
    parser.add_argument("--every-core", action="store_true", help="also time the default --jobs")
    arguments = parser.parse_args()
    threadpool_limits(1)
    for lang in arguments.lang or ["pt"]:
        nlp = spacy.load(locate(load_grammar(lang).model), exclude=UNUSED)
        peer = corpora.peer_cost(nlp, corpora.documents(arguments.data, lang, math.inf))
        with tempfile.TemporaryDirectory() as temporary:
            words = ("build", *corpora.paths(arguments.data, lang), "--lang", lang)
            one, every = ((*harness.ONTOKB, "--kb", Path(temporary, n), *words) for n in "ab")
            first = harness.command(*one, "--jobs", 1, env=harness.ONE_THREAD)
            harness.report(f"build {lang}, one core", first, "nlp.pipe", peer)
            if arguments.every_core:
                harness.report(f"build {lang}, every core", harness.command(*every), "one", first)
                again = harness.command(*one, "--jobs", 1, env=harness.ONE_THREAD)
                harness.report(f"build {lang} again", again, "the first time", first)


if __name__ == "__main__":
    main()

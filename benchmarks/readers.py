"""Reading each format beside a peer, and how often the language filter errs."""

import bz2
import gzip
import html
import json
import re
import subprocess
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import iterparse

from benchmarks import harness
from ontokb.readers.language import route, sift
from ontokb.readers.options import ReadOptions
from ontokb.readers.reader import Reader

# None of these corpora was used to set the filter's thresholds.
UNSEEN = {
    "pt": "pt_bosque-ud-test.conllu",
    "it": "wikipedia-it-sentences.jsonl",
    "en": "wikipedia-en.jsonl",
}
GENSIM = """
import bz2, sys, time
from gensim.corpora.wikicorpus import extract_pages, filter_wiki
wall, cpu = time.perf_counter(), time.process_time()
for _, text, _ in extract_pages(bz2.open(sys.argv[1]), ("0",)):
    filter_wiki(text)
print(time.perf_counter() - wall, time.process_time() - cpu)
"""


def read(path: Path, lang: str) -> list[str]:
    return [document.text for document in Reader([path], ReadOptions(lang, unique=True))]


def race(path: Path, lang: str, peers: dict[str, harness.Cost]) -> None:
    tokens = sum(len(text.split()) for text in read(path, lang))
    ours = harness.call(partial(read, path, lang), repeat=2)
    feature = f"{path.name} ({ours.cpu_seconds / tokens * 1e6:.2f} µs a token)"
    for name, peer in peers.items():
        harness.report(feature, ours, name, peer)


def gensim(dump: Path) -> harness.Cost:
    """gensim builds on no Python after 3.13, so uv runs it on that one."""
    python = [sys.executable, "-m", "uv", "run", "--no-project", "--python", "3.13"]
    words = [*python, "--with", "gensim", "python", "-c", GENSIM, dump]
    return harness.Cost(*map(float, subprocess.check_output(words).split()))


def dumps(corpora: Path) -> None:
    import mwparserfromhell

    def strip(path: Path) -> None:
        with bz2.open(path) as dump:
            for _, element in iterparse(dump):
                if element.tag.endswith("}page") and element.findtext("{*}ns") == "0":
                    mwparserfromhell.parse(element.findtext("{*}revision/{*}text")).strip_code()

    for lang in ("it", "en"):
        path = corpora / f"{lang}wiki-sample.xml.bz2"
        peers = {"gensim": gensim(path), "mwparserfromhell": harness.call(partial(strip, path))}
        race(path, lang, peers)


def json_lines(path: Path) -> None:
    def parse() -> list[str]:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            return [json.loads(line)["text"] for line in lines]

    race(path, "pt", {"gzip and json alone, with no language filter": harness.call(parse)})


def pages(texts: list[str], folder: Path) -> None:
    import trafilatura

    folder.mkdir()
    menu = "<nav><ul>" + "<li><a href=/>Outra página</a>" * 100 + "</ul></nav>"
    for number, text in enumerate(texts):
        body = "".join(f"<p>{html.escape(part)}</p>" for part in text.split("\n\n"))
        page = f"<html><body>{menu}<main>{body}</main></body></html>"
        (folder / f"{number}.html").write_text(page, "utf-8")
    files = list(folder.iterdir())
    peer = harness.call(lambda: [trafilatura.extract(file.read_bytes()) for file in files])
    race(folder, "pt", {"trafilatura": peer})


def printed(texts: list[str], path: Path) -> None:
    from fpdf import FPDF
    from pypdf import PdfReader

    pdf = FPDF()
    pdf.set_font("Helvetica")
    pdf.add_page()
    pdf.multi_cell(0, text="\n".join(texts).encode("latin-1", "ignore").decode("latin-1"))
    path.write_bytes(pdf.output())
    peer = harness.call(lambda: [page.extract_text() for page in PdfReader(path).pages])
    race(path, "pt", {"pypdf": peer})


def share(hits: Iterable[object]) -> str:
    found = list(map(bool, hits))
    return f"{sum(found):,} of {len(found):,} ({sum(found) / len(found):.2%})"


def languages(corpora: Path) -> None:
    for lang, name in UNSEEN.items():
        # No filter applies to a language that the detector does not know.
        documents = read(corpora / f"{name}.gz", "und")
        sentences = [s for text in documents for s in re.split(r"(?<=[.!?])\s+", text)]
        sentences = sentences[:: 1 + len(sentences) // 10_000]
        others = [other for other in (*UNSEEN, "es") if other != lang]
        for unit, texts in (("documents", documents), ("sentences", sentences)):
            dropped = share(not sift(text, lang)[0] for text in texts)
            caught = share(not sift(text, other)[0] for text in texts[::5] for other in others)
            routed = share(route(text, tuple(UNSEEN)) == lang for text in texts[::5])
            print(f"{lang} {unit}: dropped {dropped}; caught as foreign {caught}; routed {routed}")


def main() -> None:
    corpora = harness.parser(__doc__).parse_args().data / "corpora"
    json_lines(corpora / "wikipedia-pt.jsonl.gz")
    dumps(corpora)
    texts = read(corpora / "wikipedia-pt.jsonl.gz", "pt")
    with TemporaryDirectory() as folder:
        pages(texts[:300], Path(folder, "html"))
        printed(texts[:60], Path(folder, "articles.pdf"))
    languages(corpora)


if __name__ == "__main__":
    main()

"""WN-LMF, the Global Wordnet Association's XML, in versions 1.0 to 1.4.

The `wn` library refuses files that point outside themselves or name a relaxed DTD, as the Open
English WordNet's sources do.
"""

from io import BufferedReader
from pathlib import Path

from ontokb.triplesets.checking import PARTS_OF_SPEECH
from ontokb.triplesets.languages import language_code
from ontokb.triplesets.markup import walk
from ontokb.triplesets.parts import Part, draft


def read_lmf(stream: BufferedReader, path: Path) -> Part:
    lexicons = _Lexicons()
    walk(stream, path, lexicons.start, lexicons.end)
    return Part(wordnet=draft(lexicons.synsets, lexicons.senses, lexicons.links))


class _Lexicons:
    def __init__(self) -> None:
        self.synsets: list[tuple[str | None, ...]] = []
        self.senses: list[tuple[str | None, ...]] = []
        self.links: list[tuple[str | None, ...]] = []
        self._lemmas: dict[str, str] = {}
        self._lang: str | None = None
        self._entry = self._owner = ""

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        if tag in ("SynsetRelation", "SenseRelation"):
            name = attributes["relType"]
            name = attributes.get("dc:type", name) if name == "other" else name
            self.links.append((self._owner, name, attributes["target"]))
        elif tag == "Sense":
            self._owner, lemma = attributes["id"], self._lemmas.get(self._entry)
            self.senses.append((self._owner, attributes["synset"], self._lang, lemma))
        elif tag in ("LexicalEntry", "ExternalLexicalEntry"):
            self._entry = attributes["id"]
        elif tag == "Lemma":
            self._lemmas[self._entry] = attributes["writtenForm"]
        elif tag == "Synset":
            self._owner, ili = attributes["id"], attributes.get("ili", "")
            pos = PARTS_OF_SPEECH.get(attributes.get("partOfSpeech", ""))
            # `in` proposes a new entry in the index.
            self.synsets.append((self._owner, pos, None, None if ili in ("", "in") else ili))
        elif tag in ("ExternalSynset", "ExternalSense"):
            self._owner = attributes["id"]
        elif tag in ("Lexicon", "LexiconExtension"):
            self._lang = language_code(attributes["language"])

    def end(self, tag: str, text: str) -> None:
        if tag == "Definition" and self.synsets:
            synset, pos, gloss, ili = self.synsets[-1]
            if synset == self._owner and not gloss:
                self.synsets[-1] = (synset, pos, " ".join(text.split()), ili)

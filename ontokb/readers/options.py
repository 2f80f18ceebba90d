"""What to read of the documents, and what was left out."""

from collections import Counter
from dataclasses import dataclass, field

from ontokb.core.errors import OntokbError

AUTO = "auto"


@dataclass(frozen=True)
class ReadOptions:
    lang: str
    """The language to keep, or `auto` for any of `languages`."""
    languages: tuple[str, ...] = ()
    """Those that have a grammar."""
    lead: bool = False
    """Keep the text before an article's first heading, and any other document's first paragraph."""
    first_sentence: bool = False
    """Keep the first paragraph, which annotation then cuts to its first sentence."""
    unique: bool = False
    """Leave out a document whose text was read before."""
    columns: tuple[str, ...] = ()
    """The columns or JSON fields that hold the text. By default, they are found."""


@dataclass
class ReadReport:
    documents: int = 0
    duplicates: int = 0
    other_languages: Counter[str] = field(default_factory=Counter)
    """Documents left out, by their language."""
    foreign_paragraphs: int = 0
    """Paragraphs in another language, left out of documents that were kept."""
    skipped: list[str] = field(default_factory=list)
    """Files in folders and archives that are no documents, such as images."""
    failed: list[OntokbError] = field(default_factory=list)
    """One for each file that could not be read to its end."""

    def notes(self) -> list[str]:
        """What was left out on purpose, a line for each kind."""
        languages = ", ".join(f"{lang} {n:,}" for lang, n in self.other_languages.most_common(5))
        counts = {
            "Duplicate documents": (self.duplicates, ""),
            "Documents in other languages": (self.other_languages.total(), languages),
            "Paragraphs in other languages": (self.foreign_paragraphs, ""),
            "Files that are no documents": (len(self.skipped), ", ".join(self.skipped[:3])),
        }
        return [
            f"{what} left out: {count:,}" + (f" ({detail})" if detail else "")
            for what, (count, detail) in counts.items()
            if count
        ]

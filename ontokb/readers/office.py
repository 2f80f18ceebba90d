"""Word processors' files."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

lazy import docx

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError, require
from ontokb.files.streams import read_text
from ontokb.readers.entry import Entry

_CONVERSION_SECONDS = 120
_COMPOUND = b"\xd0\xcf\x11\xe0"
"""How Office's older container begins, which also wraps an encrypted file of the newer kind."""
# Text boxes have paragraphs of their own, stored twice; moved text is stored where it was, too.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_RUNS = "./w:r | ./*[not(self::w:del or self::w:moveFrom)]//w:r[count(ancestor::w:p) = {depth}]"


def check_package(entry: Entry, file: Path) -> None:
    """Refuse a docx or xlsx file that is encrypted, or too large once unzipped."""
    if _is_compound(file):
        raise OntokbError("the file is encrypted. Save a copy with no password", entry.name)
    with ZipFile(file) as package:
        entry.check_size(sum(part.file_size for part in package.infolist()))


def read_docx(entry: Entry) -> Iterator[Document]:
    require("docx", "documents", "Reading docx")
    with entry.as_file() as file:
        check_package(entry, file)
        document = docx.Document(str(file))
    paragraphs = []
    for paragraph in document.element.body.xpath(_PARAGRAPHS):
        depth = int(paragraph.xpath("count(ancestor-or-self::w:p)"))
        paragraphs.append("".join(run.text for run in paragraph.xpath(_RUNS.format(depth=depth))))
    yield Document(entry.id, _joined(paragraphs), document.core_properties.title or None)


def read_converted(entry: Entry) -> Iterator[Document]:
    """Legacy doc, RTF and OpenDocument text, through a program that the user has."""
    # LibreOffice would read anything else as plain text.
    if not entry.stream.peek().startswith((_COMPOUND, b"{\\rtf", b"PK")):
        raise OntokbError("the file is damaged, or not of the kind that its name says", entry.name)
    with entry.as_file() as file, TemporaryDirectory() as folder:
        out = Path(folder, f"{file.stem}.txt")
        command = _converter(file.absolute(), out)
        if command is None:
            cause = "reading this needs LibreOffice or antiword. Install one, or save it as docx"
            raise OntokbError(cause, entry.name)
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_CONVERSION_SECONDS
        )
        if done.returncode or ("--outdir" in command and not out.exists()):
            cause = f"{Path(command[0]).stem} cannot read it: it is damaged or encrypted"
            raise OntokbError(cause, entry.name)
        text = read_text(out) if out.exists() else done.stdout.decode(errors="replace")
    yield Document(entry.id, _joined(text.splitlines()))


def _converter(file: Path, out: Path) -> list[str] | None:
    if program := shutil.which("soffice"):
        # A profile of its own, or it would hand the file to the user's open window.
        profile = f"-env:UserInstallation={(out.parent / 'profile').as_uri()}"
        conversion = ["--convert-to", "txt:Text (encoded):UTF8", "--outdir", str(out.parent)]
        return [program, profile, "--headless", *conversion, str(file)]
    if _is_compound(file) and (program := shutil.which("antiword")):
        return [program, "-m", "UTF-8.txt", "-w", "0", str(file)]
    return None


def _is_compound(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) == _COMPOUND


def _joined(paragraphs: list[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))

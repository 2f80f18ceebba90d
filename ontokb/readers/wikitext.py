"""Wikitext to running prose. Lists, tables, headings, captions and notes are left out."""

import html
import re
from collections.abc import Callable

from ontokb.readers.templates import GLOSS, HOLE, render

_MAX_NESTING = 20
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_UNSEEN = "ref|references|gallery|timeline|imagemap|table|includeonly|graph|mapframe|templatedata"
_UNREADABLE = "math|chem|ce|score|hiero|source|syntaxhighlight|pre"
# The body stops at the next tag of its kind, so an unclosed one costs a single scan.
_ELEMENT = re.compile(
    rf"<({_UNSEEN}|{_UNREADABLE}|nowiki)\b[^<>]*?(?:/\s*>|>((?:[^<]++|<(?!/?\1\b))*+)</\1\s*>)",
    re.IGNORECASE,
)
_SIMPLE_LINK = re.compile(r"\[\[(?:[^\[\]|:{}\n]*+\|)?([^\[\]|:{}\n]*+)\]\]")
_LINK = re.compile(r"\[\[(?!\[)((?:[^\[\]]++|\[[^\[\]]*+\]|\[(?!\[)|\](?!\]))*+)\]\]")
_TEMPLATE = re.compile(r"\{\{(?!\{)((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}")
_NO_TEXT = re.compile(
    r"\s*(?i:file|image|media|category|ficheiro|arquivo|imagem|categoria|immagine)\s*:"
    r"|[^:|]+:[^|]*\.(?i:jpe?g|png|svg|gif|tiff?|og[gv]|webm)\s*(?:\||$)|[a-z]{2,3}(?:-[a-z-]+)?:[^|]*$"
)
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ *([^\[\]\n]*+)\]")
_BREAK = re.compile(r"</?(?:br|p|div|li|blockquote|center)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*|/)?>|__[A-Z_]+__")
_QUOTES = re.compile(r"'''''|'''|''")
_ELISION = re.compile(r"'''(?<=[lLdn]''')(?=\w[^'\n]{0,200}+''(?!'))")
_BRACKETS = re.compile(r"\(((?:[^()]++|\([^()]*+\))*+)\)")
_NOTE = re.compile(rf"{HOLE}(?<![\s(]{HOLE}){HOLE}*")
_GAP = re.compile(r" (?=[,.;:)](?: |$))|(?<=\() |[,;:](?= ?(?:[,;.](?: |$)|\)))")
_SENTENCE_GAP = re.compile(r"(?<=[.!?]) (?=[^a-z])")
_DEBRIS = re.compile(r"\{\{|\}\}|\[\[|\]\]|\|[-}|]|\{\||</?ref")
_ENDS = tuple(".!?:;\"'”»)…。")


def prose(wikitext: str, lead: bool = False, categories: tuple[str, ...] = ()) -> str:
    """`categories` are the wiki's own prefixes, in lower case, for links that show no text."""

    def link(match: re.Match[str]) -> str:
        target, _, label = match[1].partition("|")
        if _NO_TEXT.match(match[1]) or target.lower().startswith(categories):
            return ""
        return label or target.lstrip(":")

    def template(match: re.Match[str]) -> str:
        return render(_inside_out(_LINK, link, match[1]) if "[[" in match[1] else match[1])

    text = _COMMENT.sub("", wikitext)
    if lead:
        text = text.partition("\n==")[0]
    text = "".join(_SIMPLE_LINK.split(_ELEMENT.sub(_element, _ELISION.sub("&#39;", text))))
    text = _inside_out(_LINK, link, _inside_out(_TEMPLATE, template, text))
    text = _TAG.sub("", _BREAK.sub(" ", "".join(_EXTERNAL_LINK.split(text))))
    kept: list[str] = []
    for paragraph in _paragraphs(_QUOTES.sub("", text).replace("&nbsp;", " ")):
        paragraph = _tidy(paragraph, is_first=not kept)
        is_prose = paragraph.endswith(_ENDS) or paragraph.count(" ") > 8
        if is_prose and " " in paragraph and not _DEBRIS.search(paragraph):
            kept.append(html.unescape(paragraph))
    return "\n\n".join(kept)


def _element(match: re.Match[str]) -> str:
    name = match[1].lower()
    if name == "nowiki":
        return re.sub(r"[][{}|<>'*#]", lambda mark: f"&#{ord(mark[0])};", match[2] or "")
    return HOLE if name in _UNREADABLE.split("|") else ""


def _inside_out(pattern: re.Pattern[str], show: Callable[[re.Match[str]], str], text: str) -> str:
    for _ in range(_MAX_NESTING):
        text, changes = pattern.subn(show, text)
        if not changes:
            break
    return text


def _paragraphs(text: str) -> list[str]:
    lines: list[str] = []
    tables = 0
    for line in text.split("\n"):
        line = line.lstrip(HOLE).strip() if line.lstrip(HOLE + " ")[:1].isupper() else line.strip()
        bare = line.lstrip(HOLE + ": ")
        if line and not bare and lines and not lines[-1].rstrip().endswith(_ENDS):
            continue  # A box in mid-sentence floats beside it.
        if bare.startswith("{|"):
            tables += 1
        elif bare.startswith("|}"):
            tables = max(tables - 1, 0)
        elif bare.startswith("=="):  # A template may have closed the table.
            tables = 0
        is_prose = bare and not tables and line[0] != ":" and bare[0] not in "*#;=|!-"
        lines.append(line + " " if is_prose else "\n")
    return [paragraph for paragraph in "".join(lines).split("\n") if paragraph]


def _aside(match: re.Match[str]) -> str:
    """Brackets, less the parts that lost words."""
    if HOLE not in match[1] and GLOSS not in match[1]:
        return match[0] if match[1].strip(" ,;:") else ""
    parts = (part.strip(" ,") for part in match[1].split(";"))
    kept = "; ".join(part for part in parts if part and HOLE not in part and GLOSS not in part)
    return f"({kept})" if kept and kept.count("(") == kept.count(")") else ""


def _tidy(paragraph: str, is_first: bool) -> str:
    # An unknown template that touches the word before it is a note, not a part of the sentence.
    paragraph = _BRACKETS.sub(_aside, _NOTE.sub("", " " + paragraph)).replace(GLOSS, "")
    if HOLE in paragraph and not is_first:
        sentences = _SENTENCE_GAP.split(paragraph)
        paragraph = " ".join(sentence for sentence in sentences if HOLE not in sentence)
    return _GAP.sub("", " ".join(paragraph.replace(HOLE, "").split())).lstrip(",;. ")

import bz2
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontokb.readers.wikitext import prose


def dump(*pages):
    body = "".join(
        f"<page><title>{title}</title><ns>{space}</ns><id>{number}</id>"
        + "".join(f"<revision><id>9</id><text>{escape(text)}</text></revision>" for text in texts)
        + "</page>\n"
        for number, (title, space, *texts) in enumerate(pages, 1)
    )
    names = '<namespaces><namespace key="14">Kategorio</namespace></namespaces>'
    root = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    return f"{root}<siteinfo>{names}</siteinfo>{body}</mediawiki>"


ARTICLE = "O '''cão''' é um animal. Ladra.\n\nTem faro.\n== Vida ==\nVive muito.[[Kategorio:Cães]]"
DUMP = dump(
    ("Cão", 0, "Uma versão antiga.", ARTICLE),
    ("Cachorro", 0, "#REDIRECIONAMENTO [[Cão]]"),
    ("Discussão:Cão", 1, "Isto é uma conversa."),
    ("Manga", 0, "{{Desambiguação}}\nManga pode ser:"),
)


def test_a_dump_gives_its_articles(read, texts):
    (document,) = read("ptwiki.xml-p1p9.bz2", bz2.compress(DUMP.encode()))
    assert document[:3] == ("1", "O cão é um animal. Ladra.\n\nTem faro.\n\nVive muito.", "Cão")
    assert texts("a.xml", DUMP.encode("utf-16"), lead=True) == [document.text[:36]]
    assert texts("a.xml", first_sentence=True) == ["O cão é um animal. Ladra."]


def test_a_dump_that_was_cut_short(read, failure):
    assert "cut short" in failure("a.xml", DUMP[:-40])
    assert read.report.documents == 1


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("O [[cão]] come [[osso]]s e [[carne|bifes]].", "O cão come ossos e bifes."),
        ("L''''acqua''' è un ''liquido''.", "L'acqua è un liquido."),
        ("L'''Iliade'' è un poema.", "L'Iliade è un poema."),
        ("O '''Brasil'''s e o '''sol''' são ''x''.", "O Brasils e o sol são x."),
        ("'''Bona''' ({{lang-de|Bonn}}; {{IPA|bɔn}}) é uma cidade.", "Bona é uma cidade."),
        ("'''Ann''' ({{IPAc-en|æ|n}}; 1900–1950) was a poet.", "Ann (1900–1950) was a poet."),
        ("O '''{{lang|fr|croissant}}''' é um pão.", "O croissant é um pão."),
        ("O {{PBPE|elétron|eletrão}} é leve.", "O elétron ou eletrão é leve."),
        ("It is {{convert|3|to|5|km|mi}} long.{{cn|date=May}}", "It is 3 to 5 km long."),
        ("{{Info\n|a={{b|[[c|d]]}}\n|e=f\n}}\nÉ um rio.", "É um rio."),
        ("{{Info|a=b}} O Tejo é um rio.", "O Tejo é um rio."),
        ("O '''Tejo'''\n{{Info|a=b}}\né um rio.", "O Tejo é um rio."),
        ("É um<ref name=a/> rio.<ref>{{citar|a}} b</ref><!-- c -->", "É um rio."),
        ("[[Imagem:a.jpg|thumb|Um [[rio]] [http://a.pt b]]]É um rio.[[en:River]]", "É um rio."),
        ("É um rio.\n{| x\n|-\n|\n{|\n| a\n|}\nUma célula.\n|}\n* Um item.", "É um rio."),
        ("É um rio.\n\nVale <math>x^{2}</math> litros. É frio.", "É um rio.\n\nÉ frio."),
        ("Veja [http://a.pt o sítio]&nbsp;<small>já</small>.__NOTOC__", "Veja o sítio já."),
        ("Escreve-se <nowiki>[[a]]</nowiki>.", "Escreve-se [[a]]."),
        ("[[Alien: o regresso]] é um filme.", "Alien: o regresso é um filme."),
        (
            "{{Bio\n|Nome = Ada\n|Cognome = Neri\n|Sesso = F\n|AnnoMorte = 1950\n"
            "|Attività = attrice\n|Attività2 = pittrice\n|Nazionalità = italiana\n}}",
            "Ada Neri è stata un'attrice e pittrice italiana.",
        ),
    ],
)
def test_markup_leaves_whole_sentences(wikitext, expected):
    assert prose(wikitext) == expected


PIECES = [
    "{{",
    "}}",
    "[[",
    "]]",
    "|",
    "=",
    "<ref>",
    "</ref>",
    "<math>",
    "</math>",
    "'''",
    "(",
    ")",
    "{|",
    "|}",
    "\n",
    "lang",
    "convert",
    "Bio",
    "a.",
    "1",
]


@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=40))
def test_broken_markup_leaves_no_debris(pieces):
    text = prose("".join(pieces))
    assert not any(mark in text for mark in ("{{", "}}", "[[", "]]", "<ref", "\x01", "\x02"))


def test_wikiextractor_output(read):
    expected = [("4", "O R&B é um género.\n\nTem ritmo.", "R&B")]
    body = 'O R&amp;B é um &lt;a href="g"&gt;género&lt;/a&gt;.\nTem ritmo.'
    tagged = f'<doc id="4" url="?curid=4" title="R&amp;B">\nR&amp;B\n\n{body}\n\n</doc>\n'
    assert [d[:3] for d in read("wiki_00", tagged)] == expected
    record = {"id": "4", "revid": "1", "title": "R&B", "text": body}
    assert [d[:3] for d in read("wiki_01", json.dumps(record))] == expected

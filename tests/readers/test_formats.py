import csv
import io
import random
import shutil
import subprocess

import docx
import pytest
from fpdf import FPDF

from ontokb.files import tables
from ontokb.readers import entry

DOG, CAT = "O cão é um mamífero.", "O gato, que mia, é um felino."


def pdf(*pages, password=None):
    file = FPDF()
    file.set_font("Helvetica")
    if password:
        file.set_encryption(password, password)
    for lines in pages:
        file.add_page()
        for line in lines:
            file.cell(text=line, new_x="LMARGIN", new_y="NEXT")
    return bytes(file.output())


def word_file():
    file, out = docx.Document(), io.BytesIO()
    file.add_heading("Animais")
    paragraph = file.add_paragraph("O ")
    paragraph.add_run("cão").bold = True
    paragraph.add_run(" é um mamífero.")
    file.add_table(1, 1).cell(0, 0).text = CAT
    file.save(out)
    return out.getvalue()


def test_markdown(read):
    source = (
        "---\nauthor: Ana\n---\n# Animais\nO **cão** é um\n[mamífero](http://a.pt).[^1]\n\n"
        f"```\ncode\n```\n![foto](a.png)\n\n- {CAT}\n"
    )
    assert read("a.md", source)[0][1:3] == (f"Animais\n\n{DOG}\n\n{CAT}", "Animais")


@pytest.mark.parametrize("name", ["a.html", "a.txt"])
def test_html_gives_its_main_content(read, name):
    source = (
        "<!DOCTYPE html><title>Animais</title><script>var a</script>"
        "<header>Bem-vindo</header><nav><a href=/>Início</a></nav><h1>Animais</h1>"
        "<p>O <b>c&atilde;o</b> é<br>um\n <a href=m>mamífero</a>.<sup class=reference>[1]</sup>"
        f"<ul><li>{CAT}<li>Outro</ul><footer>Todos os direitos reservados.</footer>"
    )
    (document,) = read(name, source.encode("cp1252"))
    assert document[1:3] == (f"Animais\n\n{DOG}\n\n{CAT}\n\nOutro", "Animais")


def test_pdf_lines_are_rejoined(texts):
    first = [
        "Revista de Zoologia 7",
        "Animais",
        "O cão, que vive com as pessoas há muito tempo, é um mamí-",
        "fero. O guarda-chuva é um objeto, e quem tem um guarda-",
        "chuva não se molha quando chove, como bem se sabe em",
        "1",
    ]
    second = ["Revista de Zoologia 8", "Lisboa e no Porto.", CAT, "2"]
    assert texts("a.pdf", pdf(first, second)) == [
        "Animais\n\nO cão, que vive com as pessoas há muito tempo, é um mamífero. O guarda-chuva é "
        "um objeto, e quem tem um guarda-chuva não se molha quando chove, como bem se sabe em "
        f"Lisboa e no Porto.\n\n{CAT}"
    ]


def test_pdf_accents_printed_apart(texts):
    assert texts("a.pdf", pdf(["A for¸ca ´e um poder e há a¸c´ucar `a vista."])) == [
        "A força é um poder e há açúcar à vista."
    ]


def test_unreadable_files_name_the_cause(failure):
    assert "scanned" in failure("a.pdf", pdf([]))
    assert "encrypted" in failure("a.pdf", pdf([DOG], password="segredo"))
    assert "damaged" in failure("a.pdf", pdf([DOG])[:99])
    assert "encrypted" in failure("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600))
    assert "damaged" in failure("a.docx", word_file()[:999])
    assert "damaged" in failure("a.doc", "no Word file")


def test_docx(texts):
    assert texts("a.docx", word_file()) == [f"Animais\n\n{DOG}\n\n{CAT}"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("kind", ["doc", "rtf", "odt"])
def test_what_libreoffice_converts(texts, tmp_path, kind):
    (tmp_path / "a.docx").write_bytes(word_file())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", kind, "a.docx"], cwd=tmp_path, check=True)
    assert texts(f"a.{kind}") == [f"Animais\n\n{DOG}\n\n{CAT}"]


def test_legacy_doc_without_a_converter(failure, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs LibreOffice" in failure("a.doc", b"\xd0\xcf\x11\xe0")


@pytest.mark.parametrize(
    "table",
    [
        f'id,text\na,{DOG}\nb,"{CAT}"\n',
        f"Corpus de 2020\n\nID;Texto;Ano\na;{DOG};1\n;;\nb;{CAT};2\n",
        f"Glossário\nid\ttermo\tdefinição\na\tcão\t{DOG}\nb\tgato\t{CAT}\n",
    ],
)
def test_tables(read, table):
    assert [d[:2] for d in read("a.csv", table.encode("cp1252"))] == [("a", DOG), ("b", CAT)]


def test_tables_with_no_header(texts, failure):
    assert texts("a.csv", f"{DOG}\n{CAT}\n") == [DOG, CAT]
    assert texts("a.tsv", f"1\t{DOG}\n2\t{CAT}\n") == [DOG, CAT]
    assert "no column holds prose" in failure("a.csv", "a,b\n1,2\n")


@pytest.mark.parametrize("heading", ["text", "glosa"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_is_read_in_pieces(read, monkeypatch, separator, heading):
    draw, out = random.Random(separator), io.StringIO()
    parts = [DOG, CAT, "\n", '"', '""', separator, f'{separator}"', "\n\n"]
    cells = [DOG + "".join(draw.choices(parts, k=draw.randrange(12))) for _ in range(120)]
    rows = [("Corpus de 2020",), ("n", heading), *enumerate(cells)]
    csv.writer(out, delimiter=separator).writerows(rows)
    whole = read("a.csv", out.getvalue())
    assert [document.text for document in whole] == [cell.strip() for cell in cells]
    monkeypatch.setattr(tables, "_PIECE", 700)
    monkeypatch.setattr(entry, "MAX_DOCUMENT", 1000)
    assert read("a.csv") == whole
    assert read.report.failed == []


def test_faults_in_a_later_piece_of_a_table(failure, monkeypatch):
    monkeypatch.setattr(tables, "_PIECE", 100)
    monkeypatch.setattr(entry, "MAX_DOCUMENT", 300)
    table = "id,text\n" + f"a,{DOG}\n" * 50
    assert "a.csv:52: more than 2 cells" in failure("a.csv", f"{table}b,{CAT}\n")
    assert "a document may take" in failure("a.csv", f"{table}b,{DOG * 50}\n")


def test_a_chosen_column(texts, failure):
    assert texts("a.csv", f"A;B\n{DOG};{CAT}\n", columns=("b",)) == [CAT]
    assert "no header names" in failure("a.csv", columns=("c",))


def test_xlsx(texts, tmp_path):
    import polars as pl

    from ontokb.files.sheets import write_table

    table = pl.DataFrame({"termo": ["cão", "gato"], "glosa": [DOG, CAT]})
    write_table([table], tmp_path / "a.xlsx", table.columns)
    assert texts("a.xlsx") == [DOG, CAT]


def test_rdf_literals(read):
    turtle = f'<urn:cão> <urn:p> "cão"@pt, "{DOG}"@pt-BR, "A b c d."@en . [] <urn:p> "{CAT}" .'
    assert [d[:2] for d in read("a.ttl", turtle)] == [("urn:cão", DOG), ("a.ttl", CAT)]
    assert read.report.other_languages == {"en": 1}


def tokens(document):
    return [[(document.text[t.start : t.end], *t[2:]) for t in s] for s in document.tagged]


def conllu(*rows):
    cells = (row.split() for row in rows)
    return "".join(
        "\t".join([*c[:4], "_", c[4], "_", "_", "_", c[5]]) + "\n"
        if len(c) == 6
        else " ".join(c) + "\n"
        for c in cells
    )


def test_conllu_contractions_are_as_spacy_has_them(read):
    content = conllu(
        "# newdoc id = d1",
        "1-2 do _ _ _ _",
        "1 de de ADP _ _",
        "2 o o DET Number=Sing _",
        "3 cão cão NOUN _ SpaceAfter=No",
        "3.1 é ser AUX _ _",
        "4 . . PUNCT _ _",
        "",
        "# newdoc",
        "1-2 don't _ _ _ _",
        "1 do do AUX _ _",
        "2 n't not PART _ _",
    )
    first, second = read("a.conllu", content)
    assert (first.id, first.text, second.id, second.text) == (
        "d1",
        "do cão.",
        "a.conllu:2",
        "don't",
    )
    assert tokens(first)[0][:2] == [
        ("do", "de o", "ADP", "Number=Sing"),
        ("cão", "cão", "NOUN", ""),
    ]
    assert tokens(second) == [[("do", "do", "AUX", ""), ("n't", "not", "PART", "")]]


def test_a_broken_conllu_line(failure):
    assert "a.conllu:2: expected CoNLL-U" in failure("a.conllu", "# a\n1\tcão\n")


@pytest.mark.parametrize("order", ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}", "{0} {1} {2}"])
@pytest.mark.parametrize(
    "tags",
    [
        "DET NOUN AUX ADP PROPN PUNCT",
        "DT NN VBZ IN NNP .",
        "DET:def NOM VER:pres PRE NPR SENT",
        "DA0MS0 NCMS000 VMIP3S0 SPS00 NP00000 Fp",
        "RD S V E SP FS",
        "art n v-fin prp prop punc",
    ],
)
def test_columns_in_common_tag_sets(read, tags, order):
    forms, lemmas = (
        ["O", "cão", "é", "de", "Braga", "."],
        ["o", "cão", "ser", "de", "<unknown>", "."],
    )
    rows = "".join(
        order.format(*row) + "\n" for row in zip(forms, lemmas, tags.split(), strict=True)
    )
    (document,) = read("a.txt", "Corpus\nword\tlemma\ttag\n" + rows * 2)
    first, second = tokens(document)
    assert first == second
    assert [t[2] for t in first] == ["DET", "NOUN", "AUX", "ADP", "PROPN", "PUNCT"]
    assert [t[1] for t in first] == ["o", "cão", "ser", "de", "Braga", "."]


def test_unknown_tags_are_refused(failure):
    assert "Penn Treebank" in failure("a.vrt", "o\to\tq1\ncão\tcão\tq2\né\tser\tq3\n")

import numpy as np
import pytest

from ontokb import Document
from ontokb.text.sentences import LONGEST_SENTENCE
from tests.support.annotation import annotator, sentences

# `|` marks where one sentence ends.
CASES = [
    ("pt", "O cão é um mamífero.| Gatos são felinos.| 30 deles dormem."),
    ("pt", "Tâmega (do lat. Tamaca. Ver nota) é um rio.| Nasce na Galiza."),
    ("pt", "J. R. R. Tolkien foi um escritor, amigo do Prof. Lewis e de D. Ana."),
    ("pt", "A muralha é do séc. XII e foi vista em 30 a.C.| Foi destruída depois."),
    ("pt", "O escorbuto deve-se à falta de vitamina C.| É uma doença antiga."),
    ("pt", "Ele disse: «É tarde.»| «Não é», respondi."),
    ("pt", "O que é um cão?| Ninguém sabe."),
    ("pt", "Panic! At the Disco é uma banda."),
    ("pt", "Um parêntese ( ficou aberto.| A frase seguinte é outra."),
    ("pt", "A rua é longa.|A casa é alta."),
    ("pt", "o cão ladra.| o gato mia."),
    ("pt", "Uma frase sem ponto|\n\noutra frase"),
    ("pt", "Uma frase sem ponto|\r\n \r\noutra frase"),
    (
        "pt",
        "O Mondego é um rio que nasce na serra da\r\nEstrela e passa pela cidade de\r\nCoimbra.",
    ),
    ("pt", "A cidade foi fundada pelo navegador português\nVasco da Gama durante a sua viagem."),
    ("pt", "Aves marinhas|\nGaivotas são aves que vivem junto ao mar e comem peixe."),
    ("pt", "O cão é um mamífero|\nO gato é um felino|\nA truta é um peixe"),
    ("pt", "Há três:|\n- o cão|\n- o gato"),
    ("it", "Il prof. Rossi studia l'anguria, il melone ecc.| Questi sono frutti."),
    ("en", "Yahoo! Inc. is a company in the U.S.| It was founded by Dr. J. Yang."),
    ("en", "E. coli is a bacterium, e.g. Strain K.| The strain weighs 3.5 kg.| Cats do not."),
]


@pytest.mark.parametrize(("lang", "marked"), CASES)
def test_sentences_end_at_the_marks(lang, marked):
    shard = annotator(lang).annotate([Document("d", marked.replace("|", ""))])
    assert sentences(shard) == [sentence.strip() for sentence in marked.split("|")]


def test_a_letter_that_ends_a_sentence_is_no_initial():
    text = "J. Lind estudou a vitamina C. É diferente da vitamina D."
    shard = annotator("pt").annotate([Document("d", text)])
    forms = shard.words["form"][shard.word].to_list()
    assert " ".join(forms) == "J. Lind estudou a vitamina C . É diferente da vitamina D ."
    assert forms == [text[start:end] for start, end in zip(shard.start, shard.end, strict=True)]
    assert shard.bounds.tolist() == [0, 7, 13]


def test_a_text_with_no_stop_is_cut_and_loses_no_token():
    shard = annotator("pt").annotate([Document("d", "cão e gato " * 1000)])
    assert len(shard.word) == 3000
    assert np.diff(shard.bounds).max() == LONGEST_SENTENCE

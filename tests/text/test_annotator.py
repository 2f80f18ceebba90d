import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from ontokb import Document, OntokbError
from ontokb.core.documents import TaggedToken
from ontokb.text import corpus, models
from ontokb.text.annotator import Annotator
from ontokb.text.splicing import first_sentences, spliced
from ontokb.text.tokens import clean
from tests.support.annotation import annotator, contents, sentences

PIECES = "cão|É|ca\u0303o|d’ar|a\u00adve|\u00ad|\u200b|\ufeff|Dr.|D.|3,5|(|)|«|»|.|?|-|😀|\u0301"
SPACES = [" ", "  ", "\n", "\r\n", "\n\n", "\t", "\xa0", "\u2029", "\x1f"]
texts = st.lists(st.sampled_from([*PIECES.split("|"), *SPACES]), max_size=30).map("".join)
documents = st.lists(texts | st.text(max_size=30), min_size=1, max_size=5).map(
    lambda texts: [Document(str(number), text) for number, text in enumerate(texts)]
)


@given(documents)
def test_tokens_cover_the_text_and_index_it(documents):
    shard = annotator("pt").annotate(documents)
    sizes = np.diff(shard.bounds)
    assert (sizes > 0).all()
    forms, doc = shard.words["form"][shard.word].to_list(), np.repeat(shard.doc, sizes)
    for row, document in enumerate(documents):
        own = np.flatnonzero(doc == row)
        assert "".join(forms[token] for token in own) == "".join(map(clean, document.text.split()))
        for token in own:
            assert forms[token] in clean(document.text[shard.start[token] : shard.end[token]])


@given(documents)
def test_a_document_is_annotated_alike_in_any_company(documents):
    annotate = annotator("pt").annotate
    apart = spliced([annotate([document]) for document in documents], np.arange(len(documents)))
    together = annotate(documents)
    assert contents(apart) == contents(together)
    assert contents(corpus.unpack(corpus.pack(together, []))) == contents(together)


def test_untidy_text_is_tagged_as_tidy_text_is():
    tidy, untidy = (
        annotator("pt").annotate([Document("d", text)])
        for text in (
            "A galinha-d'água é uma ave aquática.",
            "\ufeffA  galinha-d’a\u0301gua e\u0301\r\numa\xa0ave aquá\u00adtica.",
        )
    )
    assert untidy.words.rows() == tidy.words.rows()
    assert (untidy.start[-2], untidy.end[-2]) == (32, 41)


@pytest.mark.parametrize(
    ("lang", "text", "row"),
    [
        ("pt", "Vi os gatos.", ("gatos", "gato", "NOUN", "Gender=Masc|Number=Plur")),
        ("it", "Vedo i gatti.", ("gatti", "gatto", "NOUN", "Gender=Masc|Number=Plur")),
        ("en", "I saw the mice.", ("mice", "mouse", "NOUN", "Number=Plur")),
    ],
)
def test_words_have_universal_tags(lang, text, row):
    assert row in annotator(lang).annotate([Document("d", text)]).words.rows()


def test_tagged_documents_keep_their_tags_and_place():
    tokens = (TaggedToken(0, 4, "voar", "VERB"),), (TaggedToken(5, 9, "x", "X", "Foo=Bar"),)
    shard = annotator("pt").annotate(
        [
            Document("a", "Olá. Bom dia."),
            Document("b", "cães mais", tagged=tokens),
            Document("c", "Fim"),
        ]
    )
    assert sentences(shard) == ["Olá.", "Bom dia.", "cães", "mais", "Fim"]
    assert shard.words.rows()[4:6] == [("cães", "voar", "VERB", ""), ("mais", "x", "X", "Foo=Bar")]
    assert sentences(first_sentences(shard)) == ["Olá.", "cães", "Fim"]


def test_any_pipeline_can_be_named_by_its_folder(tmp_path):
    nlp = spacy.blank("es")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "perros"}]], {"POS": "NOUN", "LEMMA": "perro"})
    nlp.to_disk(tmp_path)
    own = Annotator("es", str(tmp_path))
    shard = own.annotate([Document("d", "Hay perros. Ladran.")])
    assert sentences(shard) == ["Hay perros.", "Ladran."]
    assert shard.words.row(1) == ("perros", "perro", "NOUN", "")
    assert own.lexicon.rank("perros") is None
    assert own.lexicon.vectors(["perros"]).shape == (1, 0)


def test_a_folder_that_holds_no_model_is_refused(tmp_path):
    with pytest.raises(OntokbError, match="a folder with its config"):
        models.locate(str(tmp_path))


def test_a_failed_fetch_says_what_to_run_and_leaves_no_model(tmp_path, monkeypatch):
    async def offline(name, folder):
        folder.mkdir()
        raise OSError("no connection")

    monkeypatch.setenv("ONTOKB_CACHE", str(tmp_path))
    monkeypatch.setattr(models, "_download", offline)
    with pytest.raises(OntokbError, match=r"no connection.*spacy download es_core_news_md"):
        models.locate("es_core_news_md")
    assert not any(path.is_dir() for path in (tmp_path / "models").iterdir())

"""The fast path against spaCy itself."""

import random
from functools import cache

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokb import Document
from ontokb.text import fast, pipeline
from ontokb.text.pipeline import PipelineTagger
from ontokb.text.splicing import spliced
from ontokb.text.tokens import Tokenizer
from tests.support.annotation import MODELS, annotator, contents

PROSE = {
    "pt": """
        A lontra (Lutra lutra), também chamada lontra-europeia, é um mamífero que vive nos rios. O
        Sr. Lopes vendeu-lhe 3,5 kg de peixe por R$ 20 e disse: «Não há mais!» Árvores como o
        sobreiro e a azinheira crescem devagar; as suas raízes, que procuram água, chegam a 10 m.
        Em 1755, Lisboa foi destruída por um sismo (ver fig. 2): as casas arderam, os barcos
        afundaram-se etc.
    """,
    "it": """
        L'anguria, detta anche cocomero, è il frutto d'una pianta (Citrullus lanatus) dell'Africa.
        Il dott. Bianchi ne ha comprati 2,5 kg e ha detto: "Com'è dolce!" Gli alberi come la
        quercia crescono lentamente; le loro radici, che cercano l'acqua, arrivano a 10 m. Nel 1908
        Messina fu distrutta da un terremoto (v. art. 2): le case bruciarono, le navi affondarono
        ecc.
    """,
    "en": """
        The otter (Lutra lutra), also called the river-dog, is a mammal that doesn't eat plants.
        Mr. Jones's daughters bought 3.5 kg of fish for $20 and said: "We can't carry them!" Trees
        such as oaks grew slowly; their roots, which I have measured, were reaching 10 m. In 1906,
        the U.S. city was hit by an earthquake (see fig. 2): houses burned, geese fled and it's
        been worse.
    """,
}


@cache
def whole_model(lang):
    return pipeline.load(annotator(lang).model)


def paragraphs(lang, count):
    """Spliced stretches of prose, of all lengths, whose odd joins make for close calls."""
    words, draw = PROSE[lang].split(), random.Random(1).randrange
    stretches = [
        [words[(start := draw(len(words))) : start + draw(1, 20)] for _ in range(draw(1, 9))]
        for _ in range(count)
    ]
    return [" ".join(word for part in parts for word in part) for parts in stretches]


@pytest.mark.parametrize("lang", MODELS)
def test_tokens_tags_and_lemmas_are_spacys(lang):
    texts = paragraphs(lang, 100)
    assert isinstance(annotator(lang).tagger, fast.FastTagger)
    shard = annotator(lang).annotate([Document("d", "\n\n".join(texts))])
    expected = [
        (token.text, token.lemma_, token.pos_, str(token.morph))
        for doc in whole_model(lang).pipe(texts)
        for token in doc
    ]
    agree = [a == b for a, b in zip(shard.words[shard.word].rows(), expected, strict=True)]
    assert np.mean(agree) >= 0.999


def test_the_plain_path_gives_the_same():
    plain, quick = PipelineTagger(whole_model("en")), annotator("en").tagger
    tokens = Tokenizer(plain.split)(paragraphs("en", 10))
    one, other = (tagger.tag(tokens) for tagger in (plain, quick))
    assert one.words[one.word].rows() == other.words[other.word].rows()


@pytest.mark.parametrize("lang", MODELS)
@settings(max_examples=300)
@given(st.from_regex(r"\(?([A-Ba-eçêsmt]{1,4}|[0-9]{1,3}|etc|Dr|km)\)?[.,;:]?", fullmatch=True))
def test_the_shortcut_cuts_as_the_tokenizer_does(lang, run):
    assert annotator(lang).tagger.split(run) == PipelineTagger(whole_model(lang)).split(run)


def test_even_close_calls_do_not_depend_on_where_a_text_falls(monkeypatch):
    tagger, text = annotator("pt").tagger, Document("d", PROSE["pt"])
    # Heads whose labels differ by rounding alone show any difference in it.
    noise = np.random.default_rng(0).normal(size=(97, 64)) * 1e-7
    monkeypatch.setattr(tagger.network, "_heads", [(1 + noise).astype(np.float32).T] * 2)
    alone = annotator("pt").annotate([text])
    others = [Document("other", paragraph) for paragraph in paragraphs("pt", 20)]
    mixed = annotator("pt").annotate([each for other in others for each in (other, text)])
    for row in range(1, 40, 2):
        assert contents(spliced([mixed], np.array([row]))) == contents(alone)


def test_the_lexicon_is_the_models():
    lexicon, vocab = annotator("pt").lexicon, whole_model("pt").vocab
    words = ["cão", "Cão", "det", "zzqzz", ""]
    assert np.array_equal(lexicon.vectors(words), [vocab.get_vector(word) for word in words])
    keys = list(vocab.vectors.key2row)
    assert lexicon.rank("cão") == keys.index(spacy.strings.hash_string("cão"))
    assert lexicon.ranks(["zzqzz", "cão"]).tolist() == [-1, lexicon.rank("cão")]
    assert lexicon.rank("zzqzz") is None

"""Target forms that need the parser: the words on the dependency path between two nouns."""

import numpy as np
import polars as pl

from ontokb.learn.links import LINKS, Opening, framed, mirrored, tallied, wording
from ontokb.learn.parsing import trees
from ontokb.learn.settings import Settings
from ontokb.learn.surface import RECURRING
from ontokb.learn.text import NOUNS, PAIR, Text

_HEIGHT = 3
_LENGTH = 4
"""The most dependencies from a noun up to the top of a path, and in the whole path."""
# Universal Dependencies' labels, and those of spaCy's English models.
_MARKERS = ("case", "cop", "aux:pass", "auxpass", "prt", "compound:prt", "neg")
_SUBJECTS = ("nsubj", "nsubj:pass", "nsubjpass")
_PARTS = ("flat", "flat:name", "compound", "fixed")
_CUTS = ("conj", "parataxis", "dep", "punct", "")


class Paths:
    """A path is written as its words and their prepositions, in the sentence's order.

    Its terms are nouns' lemmas, or whole names.
    """

    def __init__(self, text: Text, settings: Settings) -> None:
        self._text = text
        denies = pl.col("morph").str.contains("=Neg") & pl.col("pos").is_in(["ADV", "PART"])
        words = text.words.select("key", "pos", "form", denies=denies)
        tokens = trees(text).hstack(words[text.shard.word])
        self._tokens = tokens.with_row_index("token").with_columns(
            pl.col("token").cast(pl.Int64),
            head=pl.col("token") + pl.col("step").cast(pl.Int64),
            sentence=text.sentence.astype(np.int64),
        )
        paths = self._paths().filter(self._wanted(), pl.col("words").list.len() <= settings.longest)
        if not settings.nouns:
            paths = paths.filter(~pl.col("tags").list.eval(pl.element().is_in(NOUNS)).list.any())
        terms = self._terms()
        self._links = paths.select(
            framed(pl.col("words").list.join(" "), pl.lit(True)),
            "left",
            "right",
            subject=pl.lit(terms).gather("left"),
            object=pl.lit(terms).gather("right"),
            sentence=self._of("left", "sentence"),
            opening=pl.lit(Opening.CLAUSE.value, pl.Int64),
        ).sort("left", "right")

    def between(self, pairs: pl.DataFrame) -> pl.DataFrame:
        met = self._text.meetings(pairs)
        x, y = (self._head(met[f"{side}_first"], met[f"{side}_last"]) for side in PAIR)
        met = met.select(*PAIR, x=x, y=y).with_columns(
            left=pl.min_horizontal("x", "y"), right=pl.max_horizontal("x", "y")
        )
        links = met.join(self._links.drop(PAIR), on=("left", "right"), maintain_order="left")
        forward = pl.col("x") < pl.col("y")
        return links.with_columns(framed(wording(), forward)).select(LINKS.names())

    def around(self, patterns: pl.DataFrame, relation: str) -> pl.DataFrame:
        links = self._links.select(LINKS.names()).filter(pl.col("subject") != pl.col("object"))
        either = pl.concat([links, mirrored(links)])
        return either.join(patterns, "pattern", how="semi", maintain_order="left")

    def common(self) -> pl.DataFrame:
        return self._links.select(LINKS.names()).filter(pl.len().over("pattern") >= RECURRING)

    def census(self, patterns: pl.Series, pairs: pl.DataFrame) -> pl.DataFrame:
        terms = {}
        for side in PAIR:
            found = self._text.occurrences(pairs[side])
            heads = self._head(found["first"], found["last"])
            terms[side] = found.with_columns(left=heads, right=heads)
        coded = patterns.alias("pattern").to_frame().with_columns(code=wording())
        places = self._links.select("left", "right", code=wording())
        return tallied(coded, places, terms).with_columns(total=pl.lit(places.height, pl.Int64))

    def _wanted(self) -> pl.Expr:
        """Which paths are target forms."""
        return pl.lit(True)

    def _of(self, token: str | pl.Expr, column: str) -> pl.Expr:
        return pl.lit(self._tokens[column]).gather(token)

    def _paths(self) -> pl.DataFrame:
        """The `left` and `right` nouns, and the `words` and `tags` of what lies on the way."""
        nouns = self._tokens.filter(pl.col("pos").is_in(NOUNS), ~pl.col("label").is_in(_PARTS))
        top, way = pl.col("top"), pl.col("way")
        climbs = [nouns.select(noun="token", top="token", way=pl.concat_list("token"))]
        for _ in range(_HEIGHT):
            going = (self._of(top, "step") != 0) & ~self._of(top, "label").is_in(_CUTS)
            higher = climbs[-1].filter(going).with_columns(top=self._of(top, "head"))
            climbs.append(higher.with_columns(way=pl.concat_list(way, top)))
        up, other = pl.concat(climbs), pl.col("way_right")
        paths = up.join(up, on="top").filter(pl.col("noun") < pl.col("noun_right"))
        paths = paths.filter(
            way.list.set_intersection(other).list.len() == 1,
            way.list.len() + other.list.len() <= _LENGTH + 2,
        )
        nodes = paths.select(left="noun", right="noun_right", token=way.list.set_union(other))
        nodes = nodes.explode("token")
        is_marker = pl.col("label").is_in(_MARKERS) | pl.col("denies")
        markers = self._tokens.filter(is_marker).select("head", mark="token")
        marks = nodes.join(markers, left_on="token", right_on="head")
        token, left, right = pl.col("token"), pl.col("left"), pl.col("right")
        inside = token.is_between(left, right, closed="none")
        # A path whose own words lie outside its nouns cannot be written between them.
        nodes = nodes.filter(token != left, token != right)
        words = pl.concat([nodes, marks.select("left", "right", token="mark").filter(inside)])
        words = words.unique().sort("token")
        words = words.with_columns(words=self._of(token, "key"), tags=self._of(token, "pos"))
        paths = words.group_by("left", "right").agg("words", "tags", inside=inside.all())
        return paths.filter("inside")

    def _terms(self) -> pl.Series:
        """For each token, its lemma, or the row of names in which it stands."""
        is_name = pl.col("pos") == "PROPN"
        run = pl.struct(is_name, "sentence").rle_id()
        rows = self._tokens.with_columns(run=run)
        names = rows.filter(is_name).group_by("run").agg(name=pl.col("form").str.join(" "))
        named = rows.join(names, on="run", how="left", maintain_order="left")
        return named.select(pl.coalesce("name", "key")).to_series()

    def _head(self, first: pl.Series, last: pl.Series) -> pl.Series:
        """The token by which each run of tokens hangs in its tree."""
        heads, token = self._tokens["head"].to_numpy(), first.to_numpy()
        for _ in range(_LENGTH):
            within = (first.to_numpy() <= heads[token]) & (heads[token] <= last.to_numpy())
            token = np.where(within, heads[token], token)
        return pl.Series(token)


class Verbs(Paths):
    """Glickman and Dagan's forms: a verb between its subject and one of its complements."""

    def _wanted(self) -> pl.Expr:
        tags = pl.col("tags").list
        one_verb = (tags.count_matches("VERB") == 1) & (tags.count_matches("NOUN") == 0)
        return one_verb & self._of("left", "label").is_in(_SUBJECTS)

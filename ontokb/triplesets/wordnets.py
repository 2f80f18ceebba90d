"""Pieces of wordnets to one wordnet, and the relations that it states between words."""

from collections.abc import Sequence

import polars as pl

from ontokb.core.relations import Inventory
from ontokb.core.terms import LONGEST_TERM, normalised
from ontokb.core.triples import LINKS, SENSES, SYNSETS, Wordnet, oriented, turned
from ontokb.triplesets.checking import ENDS
from ontokb.triplesets.parts import Draft

_RELATION = pl.col("relation")


def assemble(drafts: Sequence[Draft], inventory: Inventory) -> tuple[Wordnet, pl.DataFrame, int]:
    """The wordnet, rows for the triples between its words, and the count of undefined targets."""
    translations = [draft for draft in drafts if draft.translation]
    synsets = (
        pl.concat(draft.synsets for draft in (*translations, *drafts))
        .group_by("id", maintain_order=True)
        .agg(pl.all().drop_nulls().first())
    )
    senses = pl.concat(draft.senses for draft in drafts)
    links = pl.concat(draft.links for draft in drafts)
    defined = pl.concat([synsets["id"], senses["id"].drop_nulls()]).implode()
    resolved = links.filter(pl.col("subject").is_in(defined), pl.col("object").is_in(defined))
    lost_senses = senses.join(synsets, left_on="synset", right_on="id", how="anti").height
    undefined = links.height - resolved.height + lost_senses

    if translations:
        resolved = pl.concat([resolved, _antonymous_synsets(resolved, senses)])
        senses = pl.concat(draft.senses for draft in translations)
    senses = senses.with_columns(normalised(pl.col("lemma"))).filter(
        pl.col("lemma").str.len_chars().is_between(1, LONGEST_TERM),
        pl.col("synset").is_in(synsets["id"].implode()),
    )
    resolved = pl.concat([resolved, _borrowed(resolved, synsets, senses)])
    synsets = _with_names(synsets, resolved)
    resolved = _typed(resolved, inventory)
    if translations:
        synsets = synsets.filter(pl.col("id").is_in(senses["synset"].implode()))
        resolved = _bridged(resolved, synsets["id"])
    ids = synsets["id"].implode()
    between_synsets = resolved.filter(pl.col("subject").is_in(ids), pl.col("object").is_in(ids))
    wordnet = Wordnet(
        synsets.select(*SYNSETS),
        senses.select(*SENSES).unique(maintain_order=True),
        between_synsets,
    )
    return wordnet, _between_words(synsets, senses, resolved), undefined


def _antonymous_synsets(links: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """Antonymy joins English words, and is the one such relation that survives translation."""
    links = links.filter(_RELATION == "antonym")
    for end in ENDS:
        links = links.join(senses, left_on=end, right_on="id").with_columns(**{end: "synset"})
        links = links.select(*LINKS)
    return links


def _borrowed(links: pl.DataFrame, synsets: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """A language with no links of its own takes those of another, by the interlingual index."""
    linked = senses.filter(pl.col("synset").is_in(links["subject"].implode()))["lang"].unique()
    bare = senses.filter(~pl.col("lang").is_in(linked.implode())).select(twin="synset")
    indexed = synsets.select("id", "ili").drop_nulls()
    twins = indexed.join(indexed.rename({"id": "twin"}).join(bare, on="twin", how="semi"), on="ili")
    languages = senses.select("lang", subject="synset").unique()
    for end in ENDS:
        links = links.join(twins, left_on=end, right_on="id").with_columns(**{end: "twin"})
        links = links.select(*LINKS)
    same = links.join(languages, on="subject")
    return same.join(languages, left_on=("object", "lang"), right_on=("subject", "lang")).select(
        *LINKS
    )


def _with_names(synsets: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
    """An instance, such as Lisbon, is a name."""
    instances = pl.concat(
        [
            links.filter(_RELATION == "instance_hypernym")["subject"],
            links.filter(_RELATION == "instance_hyponym")["object"],
        ]
    )
    is_name = pl.col("id").is_in(instances.implode())
    return synsets.with_columns(pos=pl.when(is_name).then(pl.lit("PROPN")).otherwise("pos"))


def _typed(links: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    meanings = {
        name: meaning
        for name in links["relation"].unique()
        if (meaning := inventory.known(f"wn:{name}") or inventory.meaning(name))
    }
    backwards = [name for name, meaning in meanings.items() if meaning.turned]
    types = {name: meaning.type for name, meaning in meanings.items()}
    links = turned(links, _RELATION.is_in(backwards)).with_columns(
        _RELATION.replace_strict(types, default="RELATED_TO", return_dtype=pl.String)
    )
    return oriented(links, inventory.symmetric).unique().sort(*LINKS)


def _bridged(links: pl.DataFrame, worded: pl.Series) -> pl.DataFrame:
    """Where a language has no word for a hypernym, the nearest one above takes its place."""
    hypernymy = links.filter(_RELATION == "HYPERNYM_OF")
    gap = ~pl.col("subject").is_in(worded.implode())
    found = fresh = hypernymy.filter(pl.col("object").is_in(worded.implode()))
    above = hypernymy.select(above="subject", subject="object")
    while not fresh.is_empty():
        climbed = fresh.filter(gap).join(above, on="subject").with_columns(subject="above")
        fresh = climbed.select(*LINKS).unique().join(found, on=list(LINKS), how="anti")
        found = pl.concat([found, fresh])
    return pl.concat([links, found]).unique().sort(*LINKS)


def _between_words(
    synsets: pl.DataFrame, senses: pl.DataFrame, links: pl.DataFrame
) -> pl.DataFrame:
    """A synset's words are synonyms, and each has the synset's relations, within its language."""
    senses = senses.join(synsets.select("pos", synset="id"), on="synset", maintain_order="left")
    words = pl.concat(senses.select("lang", "lemma", "pos", node=key) for key in ("synset", "id"))
    synonymy = synsets.select(subject="id", relation=pl.lit("SYNONYM_OF"), object="id")
    rows = pl.concat([synonymy, links]).rename({end: f"{end}_node" for end in ENDS})
    for end, keys in (("subject", ["subject_node"]), ("object", ["object_node", "lang"])):
        named = words.rename({"node": f"{end}_node", "lemma": end, "pos": f"{end}_pos"})
        rows = rows.join(named, on=keys, maintain_order="left_right")
    return rows.filter(pl.col("subject") != pl.col("object")).drop("subject_node", "object_node")

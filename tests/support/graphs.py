"""Small graphs for tests, and a comparison by brute force to check the stores against."""

import random
from collections import Counter, defaultdict

import polars as pl

from ontokb import Source
from ontokb.core.properties import KEY
from ontokb.core.relations import Inventory
from ontokb.core.triples import LINKS, SENSES, SYNSETS, TripleSet, Wordnet, as_edges, oriented

INVENTORY = Inventory()
RELATIONS = ("HYPERNYM_OF", "HYPERNYM_OF", "SYNONYM_OF", "PART_OF", "MEMBER_OF", "UNLISTED")


def edges_of(rows, lang="pt"):
    """Each row is `"subject RELATION object"`, or a dictionary of an edge's columns."""
    defaults = {"subject_lang": lang, "object_lang": lang, "confidence": 1.0, "method": "imported"}
    records = [defaults | (row if isinstance(row, dict) else edge(row)) for row in rows]
    edges = as_edges(pl.DataFrame(records, infer_schema_length=None)).head(len(rows))
    return oriented(edges, INVENTORY.symmetric).unique(KEY, keep="first", maintain_order=True)


def edge(text, **properties):
    subject, relation, target = text.split()
    return {"subject": subject, "relation": relation, "object": target} | properties


def put(kb, name, rows, wordnet=None, kind="imported"):
    edges = rows if isinstance(rows, pl.DataFrame) else edges_of(rows)
    with kb._writing():
        source = Source(name, "pt", kind)
        return kb.store.replace(source, TripleSet(edges, wordnet), kb.progress)


def wordnet(synsets, links):
    """The edges and the wordnet of `{id: words}` and `(hypernym id, hyponym id)` pairs."""
    rows = [
        f"{a} SYNONYM_OF {b}" for words in synsets.values() for a in words for b in words if a < b
    ]
    rows += [f"{a} HYPERNYM_OF {b}" for s, o in links for a in synsets[s] for b in synsets[o]]
    senses = [(synset, "pt", word) for synset, words in synsets.items() for word in words]
    return rows, Wordnet(
        pl.DataFrame([(s, "NOUN", f"gloss of {s}") for s in synsets], SYNSETS, orient="row"),
        pl.DataFrame(senses, SENSES, orient="row"),
        pl.DataFrame([(s, "HYPERNYM_OF", o) for s, o in links], LINKS, orient="row"),
    )


def random_edges(seed, size, terms, langs=("pt",)):
    chance = random.Random(seed)
    return edges_of(
        [
            {
                "subject": f"t{chance.choice(terms)}",
                "subject_lang": chance.choice(langs),
                "relation": chance.choice(RELATIONS),
                "object": f"t{chance.choice(terms)}",
                "object_lang": chance.choice(langs),
                "confidence": chance.randrange(11) / 10,
            }
            for _ in range(size)
        ]
    )


def stored(kb, name):
    """A source's triples as Cypher finds them, as opposed to `store.triples`."""
    query = """MATCH (s:Term)-[r]->(o:Term) WHERE r.source = $name
        RETURN s.lang AS a, s.lemma AS b, type(r) AS c, o.lang AS d, o.lemma AS e"""
    return sorted(tuple(row.values()) for row in kb.cypher(query, name=name))


def keys(edges):
    return sorted(edges.select(KEY).rows())


def classify(edges, reference, net=None):
    """Each triple's `(class, entailed, contradicted)`, straight from the definitions."""
    held, places, above = defaultdict(set), defaultdict(set), defaultdict(set)
    for lang, subject, relation, other_lang, other in keys(reference):
        start, end = (lang, subject), (other_lang, other)
        held[start, end].add(INVENTORY[relation].family or relation)
        places[start], places[end] = (set(), set()) if net else ({start}, {end})
        if relation == "HYPERNYM_OF" and not net:
            above[end].add(start)
    for synset, *term in net.senses.rows() if net else ():
        places[tuple(term)].add(synset)
    for top, _, bottom in net.links.filter(relation="HYPERNYM_OF").rows() if net else ():
        above[bottom].add(top)

    def is_above(tops, level):
        seen = set()
        while level := {parent for node in level for parent in above[node]} - seen:
            if level & tops:
                return True
            seen |= level
        return False

    classes = {}
    for key in keys(edges):
        start, relation, end = key[:2], INVENTORY[key[2]], key[3:]
        forth, back = held.get((start, end), ()), held.get((end, start), ())
        family, known = relation.family or relation.type, (start in places) + (end in places)
        if family in forth or (relation.symmetric and family in back):
            classes[key] = "C1", False, False
            continue
        chained = relation.type == "HYPERNYM_OF" and known == 2
        entailed = chained and is_above(places[start], places[end])
        classes[key] = "C2" if forth or back else f"C{5 - known}", entailed, family in back
    return classes


def tally(classes):
    """What `Comparison.relations` should hold, without its zeros."""
    counts = defaultdict(Counter)
    for key, (category, entailed, contradicted) in classes.items():
        counts[key[2]].update(
            [category, *["entailed"] * entailed, *["contradicted"] * contradicted]
        )
    return dict(counts)


def tallied(comparison):
    return {name: +Counter(counts._asdict()) for name, counts in comparison.relations.items()}

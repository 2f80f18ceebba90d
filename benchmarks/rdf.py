"""Export and SPARQL beside rdflib on a built corpus, and export's memory as the graph grows."""

import gzip
import tempfile
from itertools import islice
from pathlib import Path

import pyoxigraph
import rdflib

from benchmarks import harness
from ontokb import KnowledgeBase
from ontokb.core.vocabulary import DEFAULT_BASE, PREFIXES
from ontokb.rdf.writing import SYNTAXES

RDFLIB_FORMATS = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".jsonld": "json-ld"}
QUERIES = [
    'SELECT ?l { ?t rdfs:label "doença"@pt . ?t ok:hypernymOf ?h . ?h rdfs:label ?l }',
    "SELECT ?up { ?up ok:hypernymOf+ <term/pt/gripe> }",
    "SELECT ?s { <term/pt/casa> ok:synonymOf|^ok:synonymOf ?s }",
    "SELECT ?a ?b { ?a ok:partOf ?b } LIMIT 100",
    "SELECT ?r (COUNT(*) AS ?n) { ?e ok:relation ?r } GROUP BY ?r",
    "SELECT ?t (COUNT(*) AS ?n) { ?t ok:hypernymOf ?h } GROUP BY ?t ORDER BY DESC(?n) LIMIT 10",
    "SELECT ?e ?c { ?e lexinfo:confidence ?c FILTER(?c > 0.9) } ORDER BY DESC(?c) LIMIT 20",
    'SELECT ?t { ?t rdfs:label ?l FILTER(STRSTARTS(?l, "cão")) }',
    "SELECT ?s { ?e vartrans:source <term/pt/animal/sense> OPTIONAL { ?e ok:sentence ?s } }",
    "CONSTRUCT { ?b skos:broader ?a } WHERE { <term/pt/planta> ok:hypernymOf ?a . "
    "?a ok:hypernymOf ?b }",
]


def plain(node):
    """A node as the strings that a program using rdflib would start from."""
    if not isinstance(node, pyoxigraph.Literal):
        return (node.value,)
    typed = not node.language and not node.datatype.value.endswith("#string")
    return (node.value, node.language, node.datatype.value if typed else None)


def built(statements) -> rdflib.Graph:
    graph = rdflib.Graph()
    for statement in statements:
        graph.add(tuple(rdflib.Literal(*n) if n[1:] else rdflib.URIRef(*n) for n in statement))
    return graph


def exports(kb: KnowledgeBase, folder: Path) -> rdflib.Graph:
    kb.export(folder / "all.nt", min_confidence=0)
    quads = pyoxigraph.parse(path=folder / "all.nt", format=SYNTAXES[".nt"])
    statements = [tuple(map(plain, quad.triple)) for quad in quads]
    print(f"{len(statements):,} statements")
    graphs = []
    building = harness.call(lambda: graphs.append(built(statements)))
    for suffix, name in RDFLIB_FORMATS.items():
        out = folder / f"out{suffix}"
        ours = harness.call(lambda out=out: kb.export(out, min_confidence=0), repeat=2)
        writing = harness.call(lambda o=out, f=name: graphs[0].serialize(o, f, encoding="utf-8"))
        peer = harness.Cost(*(a + b for a, b in zip(building[:2], writing[:2], strict=True)))
        harness.report(f"export {suffix}", ours, "rdflib", peer)
    return graphs[0]


def queries(kb: KnowledgeBase, graph: rdflib.Graph) -> None:
    print(f"indexing for SPARQL, once: {harness.call(kb.snapshot).seconds:.1f} s")
    ours, theirs = [], []

    def ask(query):
        return list(graph.query(query, initNs=PREFIXES, base=DEFAULT_BASE))

    cost = harness.call(lambda: ours.append([len(kb.sparql(q)) for q in QUERIES]), repeat=2)
    peer = harness.call(lambda: theirs.append([len(ask(q)) for q in QUERIES]), repeat=2)
    if ours != theirs:
        raise SystemExit(f"the answers differ in size: {ours[0]} and {theirs[0]}")
    harness.report("ten SPARQL queries", cost, "rdflib", peer)


def memory(kb: KnowledgeBase, folder: Path) -> None:
    edges = sum(source.triples for source in kb.sources())
    for profile in ("ontolex", "owl", "skos"):
        words = ("export", folder / "out.ttl", "--profile", profile, "--min-confidence", 0)
        cost = harness.command(*harness.ONTOKB, "--kb", kb.folder, *words)
        print(f"{profile}, {edges:,} edges: {cost.seconds:.1f} s, {cost.megabytes:,.0f} MB")


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--large", type=Path, help="also export this reference, for its memory")
    parser.add_argument("--documents", type=int, default=1500, help="how many to build from")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, KnowledgeBase(Path(name, "kb")) as kb:
        with gzip.open(arguments.data / "corpora/wikipedia-pt-leads.jsonl.gz") as corpus:
            Path(name, "wiki.jsonl").write_bytes(b"".join(islice(corpus, arguments.documents)))
        kb.build([Path(name, "wiki.jsonl")], lang="pt")
        queries(kb, exports(kb, Path(name)))
        memory(kb, Path(name))
        for reference in filter(None, (arguments.data / "references/papel-3.5", arguments.large)):
            kb.ingest([reference], lang="pt")
            memory(kb, Path(name))


if __name__ == "__main__":
    main()

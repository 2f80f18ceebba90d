"""Questions to the stored graph."""

from collections.abc import Callable, Iterable, Iterator

lazy import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.scales import JUDGEMENTS_FILE
from ontokb.core.sources import Page, Selection, Source
from ontokb.graph.edges import Edge, Term
from ontokb.kb.base import Base
lazy from ontokb.core.terms import normalise
lazy from ontokb.evaluate.judgements import Judgements
lazy from ontokb.graph.entries import Entry, EntryReader
lazy from ontokb.graph.guard import read_only
lazy from ontokb.graph.searching import Hit, near_misses, search
lazy from ontokb.graph.statements import NamedQuery, named_queries
lazy from ontokb.graph.store import Row, View
lazy from ontokb.graph.walking import Branch, between, branches, path

EVERYTHING = Selection()
FIRST_PAGE = Page()


class Querying(Base):
    """Each answer comes from one state of the graph. Several threads may ask at once."""

    def sources(self) -> list[Source]:
        """What is stored, in order of name."""
        return [load.source for load in self.store.catalogue().loads]

    def drop(self, name: str) -> Source:
        """Remove a source, and return what it was."""
        source = self.source(name)
        with self._writing():
            self.store.drop(source.name)
        return source

    def edges(self, selection: Selection = EVERYTHING) -> Iterator[pl.DataFrame]:
        """The chosen edges with their `source`, in batches, ordered by source and triple."""
        return self.store.edges(self._resolved(selection))

    def show(
        self, term: str, selection: Selection = EVERYTHING, page: Page = FIRST_PAGE
    ) -> list[Entry]:
        """A term's entry in each language, with a page of each of its relations.

        An unknown term is an error that suggests others. If the selection leaves out all that is
        said of a known one, the list is empty.
        """
        lemma, selection, page = _lemma(term), self._resolved(selection), page.checked()

        def read(view: View) -> list[Entry]:
            entries = EntryReader(view, self.inventory, selection).entries(lemma, page)
            if entries or EntryReader(view, self.inventory, EVERYTHING).entries(lemma, Page(0)):
                return entries
            others = near_misses(view, lemma)
            hint = f" Did you mean: {', '.join(others)}?" if others else ""
            raise OntokbError(f"there is no term {lemma[:80]!r}.{hint}")

        judged = self._judged()
        return [
            entry._replace(groups=tuple(g._replace(edges=judged(g.edges)) for g in entry.groups))
            for entry in self.store.read(read)
        ]

    def search(
        self, text: str, selection: Selection = EVERYTHING, page: Page = FIRST_PAGE
    ) -> list[Hit]:
        """The terms that begin with the text, whatever its accents and case, the shortest first."""
        return self.store.read(lambda view: search(view, _lemma(text), selection, page.checked()))

    def between(self, one: Term, other: Term, selection: Selection = EVERYTHING) -> list[Edge]:
        """The edges that join two terms, with their evidence, the most confident first."""
        selection = self._resolved(selection)
        edges = self.store.read(lambda view: between(view, _term(one), _term(other), selection))
        return list(self._judged()(edges))

    def path(self, start: Term, end: Term, selection: Selection = EVERYTHING) -> list[Edge]:
        """A shortest path, of up to 12 edges in either direction. Empty if there is none."""
        selection = self._resolved(selection)
        edges = self.store.read(lambda view: path(view, _term(start), _term(end), selection))
        return list(self._judged()(edges))

    def taxonomy(
        self, parent: Term | None = None, selection: Selection = EVERYTHING, page: Page = FIRST_PAGE
    ) -> list[Branch]:
        """A term's hyponyms, or without one the roots, each with its number of hyponyms."""
        top = _term(parent) if parent else None
        return self.store.read(lambda view: branches(view, top, selection, page.checked()))

    def cypher(self, query: str, /, **parameters: object) -> list[Row]:
        """Run a read-only query. A node or an edge comes as a dictionary of its properties."""
        checked = read_only(query, parameters)
        return self.store.read(lambda view: view.rows(checked, parameters), settled=True)

    def queries(self) -> list[NamedQuery]:
        """The documented queries that `run` takes."""
        return list(named_queries().values())

    def run(self, name: str, /, **parameters: object) -> list[Row]:
        """Run a documented query, as in `run("ancestors", term="cão")`."""
        queries = {query.name: query for query in self.queries()}
        query = queries.get(name.lower().replace("_", "-"))
        if query is None:
            raise OntokbError(f"there is no query {name!r}. The queries are: {', '.join(queries)}")
        bound = query.bind(parameters)
        if source := bound.get("source"):
            bound["source"] = self.source(str(source)).name
        if relation := bound.get("relation"):
            bound["relation"] = self.inventory.resolve(str(relation))[0]
        return self.cypher(query.text, **bound)

    def _judged(self) -> Callable[[Iterable[Edge]], tuple[Edge, ...]]:
        """What marks the edges that reviewers rejected."""
        if not (self.folder / JUDGEMENTS_FILE).exists():
            return tuple  # Importing Polars would take longer than most questions do.
        wrong = set(Judgements(self.folder).rejected().rows())
        return lambda edges: tuple(e._replace(rejected=e.triple in wrong) for e in edges)

    def _resolved(self, selection: Selection) -> Selection:
        """With each relation under its edge type, whichever of its names was given."""
        relations = tuple(self.inventory.resolve(name)[0] for name in selection.relations)
        return selection._replace(relations=relations)


def _lemma(text: str) -> str:
    # A command line in the wrong encoding brings half characters, which neither store takes.
    return normalise(text.encode(errors="replace").decode())


def _term(term: Term) -> Term:
    return Term(_lemma(term[0]), term[1])

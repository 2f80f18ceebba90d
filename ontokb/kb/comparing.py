"""One source against another."""

lazy import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.sources import DEFAULT_THRESHOLD, Selection
from ontokb.kb.querying import EVERYTHING, Querying
lazy from ontokb.evaluate.judgements import Judgements
lazy from ontokb.graph.classes import MEANINGS, Comparison
lazy from ontokb.graph.comparison import Comparer
lazy from ontokb.graph.listing import Listing
lazy from ontokb.graph.tables import passing

CONFIDENT = Selection(min_confidence=DEFAULT_THRESHOLD)


class Comparing(Querying):
    """A selection here picks among the source's triples, by confidence and relation."""

    _classes: tuple[object, pl.DataFrame] | None = None
    """The last classification, with what it depends on, so that paging does not repeat it."""

    def compare(self, name: str, reference: str, selection: Selection = EVERYTHING) -> Comparison:
        """Count a source's triples in Costa's classes C1-C5, by relation."""
        chosen = self._of(name, selection)
        with self.progress.step("Comparing"):
            return self.store.read(
                lambda view: Comparer(view, self.inventory, chosen, reference).counts()
            )

    def classified(
        self,
        name: str,
        reference: str,
        category: str | None = None,
        selection: Selection = EVERYTHING,
    ) -> Listing:
        """The triples of a class (`C1` to `C5`), of a mark (`entailed`, `contradicted`), or all."""
        categories = {known.lower(): known for known in MEANINGS}
        if category and category.lower() not in categories:
            raise OntokbError(f"there is no class {category!r}. Choose from {', '.join(MEANINGS)}")
        triples = self._classify(name, reference, selection)
        if category:
            known = categories[category.lower()]
            triples = triples.filter(known if known in triples else pl.col("class") == known)
        return Listing(triples, self.inventory)

    def suggest(self, name: str, reference: str, selection: Selection = CONFIDENT) -> Listing:
        """Triples that the reference neither holds, implies nor contradicts, and none rejected."""
        is_new = (pl.col("class") != "C1") & ~pl.col("entailed") & ~pl.col("contradicted")
        triples = self._classify(name, reference, selection).filter(is_new, rejected=False)
        return Listing(triples, self.inventory)

    def _classify(self, name: str, reference: str, selection: Selection) -> pl.DataFrame:
        chosen = self._of(name, selection)
        key, last = (self.store.revision(), chosen.sources, reference), self._classes
        if last is None or last[0] != key:
            whole = Selection(chosen.sources)
            with self.progress.step("Comparing"):
                triples = self.store.read(
                    lambda view: Comparer(view, self.inventory, whole, reference).triples()
                )
            last = self._classes = key, triples
        return Judgements(self.folder).marked(last[1].filter(passing(chosen)))

    def _of(self, name: str, selection: Selection) -> Selection:
        return self._resolved(selection._replace(sources=(name,), langs=()))

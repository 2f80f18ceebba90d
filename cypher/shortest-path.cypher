// One of the shortest paths between two terms, by any relations, in either direction.
// An empty lang or source means any.
:param {term: "cão", other: "gato", lang: "", source: "", min_confidence: 0.0};
MATCH p = shortestPath((a:Term {lemma: $term})-[*..12]-(b:Term {lemma: $other}))
WHERE all(r IN relationships(p) WHERE $source IN ['', r.source] AND r.confidence >= $min_confidence)
  AND $lang IN ['', a.lang] AND a <> b
RETURN length(p) AS distance, [n IN nodes(p) | n.lemma] AS terms,
  [e IN relationships(p) | type(e)] AS relations
ORDER BY distance LIMIT 1

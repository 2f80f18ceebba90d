// The cycles of hypernyms through a term: the shortest by way of each of its hyponyms.
// An empty lang or source means any.
:param {term: "animal", lang: "", source: "", min_confidence: 0.0, limit: 100};
MATCH p = SHORTEST 1 (t:Term {lemma: $term})<-[r:HYPERNYM_OF
  WHERE $source IN ['', r.source] AND r.confidence >= $min_confidence]-{1,30}(h:Term)
WHERE $lang IN ['', t.lang] AND h.lemma <> $term
MATCH (t)-[back:HYPERNYM_OF]->(h)
WHERE $source IN ['', back.source] AND back.confidence >= $min_confidence
RETURN DISTINCT length(p) + 1 AS length, h.lemma AS hyponym, [n IN nodes(p) | n.lemma] AS upwards
ORDER BY length, hyponym LIMIT $limit

// The terms that share a hypernym with a term, those that share most first.
// An empty lang or source means any.
:param {term: "cão", lang: "", source: "", min_confidence: 0.0, limit: 100};
MATCH (t:Term {lemma: $term})<-[up:HYPERNYM_OF]-(h:Term)
WHERE $lang IN ['', t.lang] AND $source IN ['', up.source] AND up.confidence >= $min_confidence
WITH DISTINCT h
MATCH (h)-[r:HYPERNYM_OF]->(c:Term)
WHERE c.lemma <> $term AND $source IN ['', r.source] AND r.confidence >= $min_confidence
WITH DISTINCT c.lemma AS co_hyponym, c.lang AS lang, h.lemma AS hypernym
RETURN co_hyponym, lang, count(*) AS shared, min(hypernym) AS such_as
ORDER BY shared DESC, co_hyponym, lang LIMIT $limit

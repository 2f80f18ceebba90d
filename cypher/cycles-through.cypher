// A term's hyponyms that are also above it, with the length of the shortest such cycle.
// An empty lang or source means any. Asking only for min(length(p)) makes the search breadth-first.
:param {term: "animal", lang: "", source: "", min_confidence: 0.0, limit: 100};
MATCH p = (t:Term {lemma: $term})<-[r:HYPERNYM_OF
  WHERE $source IN ['', r.source] AND r.confidence >= $min_confidence]-{1,30}(h:Term)
WHERE $lang IN ['', t.lang]
WITH t, h, min(length(p)) AS distance WHERE h.lemma <> $term
MATCH (t)-[back:HYPERNYM_OF]->(h)
WHERE $source IN ['', back.source] AND back.confidence >= $min_confidence
RETURN DISTINCT distance + 1 AS length, h.lemma AS hyponym, h.lang AS lang
ORDER BY length, hyponym, lang LIMIT $limit

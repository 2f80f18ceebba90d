// The terms below a term, nearest first.
// An empty lang or source means any. Asking only for min(length(p)) makes the search breadth-first.
:param {term: "animal", lang: "", source: "", min_confidence: 0.0, limit: 100};
MATCH p = (t:Term {lemma: $term})-[r:HYPERNYM_OF
  WHERE $source IN ['', r.source] AND r.confidence >= $min_confidence]->{1,30}(u:Term)
WHERE $lang IN ['', t.lang]
WITH u, min(length(p)) AS distance WHERE u.lemma <> $term
RETURN u.lemma AS descendant, u.lang AS lang, distance
ORDER BY distance, descendant, lang LIMIT $limit

// The terms below a term, nearest first.
// An empty lang or source means any. The search is breadth-first, so cycles do no harm.
:param {term: "animal", lang: "", source: "", min_confidence: 0.0, limit: 100};
MATCH p = SHORTEST 1 (t:Term {lemma: $term})-[r:HYPERNYM_OF
  WHERE $source IN ['', r.source] AND r.confidence >= $min_confidence]->{1,30}(d:Term)
WHERE $lang IN ['', t.lang] AND d.lemma <> $term
RETURN d.lemma AS descendant, d.lang AS lang, min(length(p)) AS distance
ORDER BY distance, descendant, lang LIMIT $limit

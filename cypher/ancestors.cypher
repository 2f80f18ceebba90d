// The terms above a term, nearest first.
// An empty lang or source means any. The search is breadth-first, so cycles do no harm.
:param {term: "cão", lang: "", source: "", min_confidence: 0.0, limit: 100};
MATCH p = SHORTEST 1 (t:Term {lemma: $term})<-[r:HYPERNYM_OF
  WHERE $source IN ['', r.source] AND r.confidence >= $min_confidence]-{1,30}(a:Term)
WHERE $lang IN ['', t.lang] AND a.lemma <> $term
RETURN a.lemma AS ancestor, a.lang AS lang, min(length(p)) AS distance
ORDER BY distance, ancestor, lang LIMIT $limit

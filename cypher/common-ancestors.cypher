// The terms above both of two terms, nearest first.
// An empty lang or source means any. Asking only for min(length(p)) makes the search breadth-first.
:param {term: "cão", other: "gato", lang: "", source: "", min_confidence: 0.0, limit: 10};
MATCH p = (t:Term)<-[r:HYPERNYM_OF
  WHERE $source IN ['', r.source] AND r.confidence >= $min_confidence]-{1,30}(a:Term)
WHERE t.lemma IN [$term, $other] AND $lang IN ['', t.lang]
WITH t, a, min(length(p)) AS distance WHERE a.lemma <> t.lemma
WITH a.lemma AS ancestor, a.lang AS lang,
  min(CASE WHEN t.lemma = $term THEN distance ELSE 99 END) AS from_term,
  min(CASE WHEN t.lemma = $other THEN distance ELSE 99 END) AS from_other
WHERE from_term < 99 AND from_other < 99
RETURN ancestor, lang, from_term, from_other
ORDER BY from_term + from_other, ancestor, lang LIMIT $limit

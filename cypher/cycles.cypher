// The cycles of two or three hypernyms, which are nearly always mistakes.
// An empty lang or source means any. `cycles-through` finds longer ones.
:param {lang: "", source: "", min_confidence: 0.0, limit: 100};
MATCH (a:Term)-[:HYPERNYM_OF]->(:Term) WHERE $lang IN ['', a.lang]
WITH DISTINCT a
MATCH (a)<-[r:HYPERNYM_OF]-(b:Term)
WHERE a.lemma < b.lemma AND $source IN ['', r.source] AND r.confidence >= $min_confidence
WITH DISTINCT a, b
MATCH (b)<-[r:HYPERNYM_OF]-(c:Term)
WHERE a.lemma <= c.lemma AND c <> b AND $source IN ['', r.source] AND r.confidence >= $min_confidence
WITH a, b, c
OPTIONAL MATCH (c)<-[r:HYPERNYM_OF]-(a) WHERE $source IN ['', r.source] AND r.confidence >= $min_confidence
WITH a, b, c, r.source AS closing WHERE c = a OR closing IS NOT NULL
RETURN DISTINCT CASE WHEN c = a THEN 2 ELSE 3 END AS length, a.lemma AS term, b.lemma AS is_a,
  c.lemma AS which_is_a, a.lang AS lang
ORDER BY length, term, is_a, which_is_a, lang LIMIT $limit

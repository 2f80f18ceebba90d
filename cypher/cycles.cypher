// The cycles of two or three hypernyms, which are nearly always mistakes.
// An empty lang or source means any. `cycles-through` finds longer ones.
:param {lang: "", source: "", min_confidence: 0.0, limit: 100};
MATCH (a:Term)-[r:HYPERNYM_OF]->(c:Term)
WHERE a.lemma < c.lemma AND $lang IN ['', a.lang] AND EXISTS { (c)-[:HYPERNYM_OF]->(:Term) }
  AND $source IN ['', r.source] AND r.confidence >= $min_confidence
WITH a, collect(id(c)) AS below
MATCH (a)<-[r:HYPERNYM_OF]-(b:Term)
WHERE a.lemma < b.lemma AND $source IN ['', r.source] AND r.confidence >= $min_confidence
WITH a, b, below
MATCH (b)<-[r:HYPERNYM_OF]-(c) WHERE c = a OR id(c) IN below
WITH a, b, c, r WHERE c <> b AND $source IN ['', r.source] AND r.confidence >= $min_confidence
RETURN DISTINCT CASE WHEN c = a THEN 2 ELSE 3 END AS length, a.lemma AS term, b.lemma AS is_a,
  c.lemma AS which_is_a, a.lang AS lang
ORDER BY length, term, is_a, which_is_a, lang LIMIT $limit

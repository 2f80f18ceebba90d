// The triples that several sources hold, those with most sources first.
// An empty lang or relation means any.
:param {at_least: 2, lang: "", relation: "", min_confidence: 0.0, limit: 100};
MATCH (s:Term)-[r]->(o:Term)
WHERE r.confidence >= $min_confidence AND $lang IN ['', s.lang] AND $relation IN ['', type(r)]
WITH s, o, type(r) AS relation, count(*) AS sources, min(r.confidence) AS lowest_confidence
WHERE sources >= $at_least
RETURN s.lemma AS subject, relation, o.lemma AS object, s.lang AS lang, sources, lowest_confidence
ORDER BY sources DESC, lowest_confidence DESC, subject, relation, object, lang LIMIT $limit

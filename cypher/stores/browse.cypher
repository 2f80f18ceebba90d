// Looking around, on both stores. <edge> is a pattern such as -[r:PART_OF]-> of checked types.

// name: counts
MATCH (t:Term {lemma: $lemma, lang: $lang})<edge>(o:Term) WHERE CHOSEN(r)
RETURN type(r) AS relation, count(*) AS total

// name: edges
MATCH (t:Term {lemma: $lemma, lang: $lang})<edge>(o:Term)
WHERE CHOSEN(r) AND type(r) IN $relations
RETURN o.lang AS lang, o.lemma AS lemma, r AS edge, coalesce(r.confidence, 1.0) AS confidence,
  r.source AS source, CASE WHEN r.source IN $built THEN 0 ELSE 1 END AS imported
ORDER BY imported, confidence DESC, lemma, lang, source LIMIT $limit

// name: between
MATCH (t:Term {lemma: $lemma, lang: $lang})-[r]->(o:Term {lemma: $other, lang: $other_lang})
WHERE CHOSEN(r)
RETURN r AS edge

// name: senses
MATCH (t:Term {lemma: $lemma, lang: $lang})<-[r:HAS_SENSE]-(s:Synset)
WHERE r.source IN $sources AND coalesce(r.load, '') IN $loads
RETURN r.source AS source, s.id AS synset, s.pos AS pos, s.gloss AS gloss ORDER BY source, synset

// name: search
MATCH (t:Term) WHERE t.ontokb_key STARTS WITH $start AND ('' IN $langs OR t.lang IN $langs)
RETURN t.lemma AS lemma, t.lang AS lang, size(t.ontokb_key) AS letters
ORDER BY letters, lemma, lang SKIP $offset LIMIT $limit

// name: degrees
MATCH (t:Term)-[r]-() WHERE t.lemma IN $lemmas AND r.source IN $sources
  AND coalesce(r.load, '') IN $loads
RETURN t.lemma AS lemma, t.lang AS lang, count(*) AS degree

// name: look_alikes
MATCH (t:Term) WHERE (t.ontokb_key STARTS WITH $start OR t.ontokb_key ENDS WITH $ending)
  AND abs(size(t.ontokb_key) - $letters) <= 2
RETURN t.lemma AS lemma, t.ontokb_key AS key

// name: roots
MATCH (t:Term)-[r:HYPERNYM_OF]->(c:Term) WHERE CHOSEN(r) AND ('' IN $langs OR t.lang IN $langs)
WITH t, count(DISTINCT c) AS hyponyms
WHERE NOT EXISTS { MATCH (:Term)-[up:HYPERNYM_OF]->(t) WHERE CHOSEN(up) }
RETURN t.lemma AS lemma, t.lang AS lang, hyponyms
ORDER BY hyponyms DESC, lemma, lang SKIP $offset LIMIT $limit

// name: children
MATCH (t:Term {lemma: $lemma, lang: $lang})-[r:HYPERNYM_OF]->(c:Term) WHERE CHOSEN(r)
WITH DISTINCT c
OPTIONAL MATCH (c)-[down:HYPERNYM_OF]->(g:Term) WHERE CHOSEN(down)
RETURN c.lemma AS lemma, c.lang AS lang, count(DISTINCT g.lemma) AS hyponyms
ORDER BY hyponyms DESC, lemma, lang SKIP $offset LIMIT $limit

// name: path
MATCH p = shortestPath(
  (a:Term {lemma: $lemma, lang: $lang})-[*..12]-(b:Term {lemma: $other, lang: $other_lang}))
WHERE all(r IN relationships(p) WHERE CHOSEN(r)
  AND type(r) <> 'HAS_SENSE' AND ('' IN $relations OR type(r) IN $relations))
RETURN nodes(p) AS terms

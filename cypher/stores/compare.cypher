// Costa's classes C1-C5, on both stores. Two statements are twice as fast as one: the first looks
// only at the reference's pairs, and the second asks about each term, not about each triple.

// C1 and C2: the triples whose terms the reference relates directly. $alike holds "A B" for two
// relations of one family.
// name: related
MATCH (s:Term)-[b]-(o:Term) WHERE HELD(b)
WITH s, o, type(b) AS held
MATCH (s)-[r]->(o) WHERE CHOSEN(r)
WITH s, o, type(r) AS relation, held
WITH s, o, relation,
  max(CASE WHEN held = relation OR (held + ' ' + relation) IN $alike THEN 1 ELSE 0 END) AS either_way
OPTIONAL MATCH (s)-[f]->(o) WHERE HELD(f)
WITH s, o, relation, either_way, type(f) AS held
WITH s, o, relation, either_way,
  max(CASE WHEN held = relation OR (held + ' ' + relation) IN $alike THEN 1 ELSE 0 END) AS this_way
WITH s, o, relation, either_way,
  this_way = 1 OR (either_way = 1 AND relation IN $symmetric) AS same
RETURN relation, CASE WHEN same THEN 'C1' ELSE 'C2' END AS class,
  either_way = 1 AND NOT same AS contradicted, count(*) AS triples,
  collect(CASE WHEN $listed OR relation = 'HYPERNYM_OF'
    THEN s.lang + '\t' + s.lemma + '\n' + o.lang + '\t' + o.lemma END) AS pairs

// C4 and C5. What is left of 'both', after C1 and C2, is C3.
// name: covered
MATCH (s:Term)
WITH s, CASE WHEN EXISTS { MATCH (s)-[b]-() WHERE HELD(b) } THEN 1 ELSE 0 END AS known
MATCH (s)-[r]->(o:Term) WHERE CHOSEN(r)
WITH o, type(r) AS relation, known, count(DISTINCT s) AS triples
WITH relation, triples,
  known + CASE WHEN EXISTS { MATCH (o)-[c]-() WHERE HELD(c) } THEN 1 ELSE 0 END AS terms
RETURN relation, CASE WHEN terms = 2 THEN 'both' WHEN terms = 1 THEN 'C4' ELSE 'C5' END AS class,
  sum(triples) AS triples

// name: known_terms
MATCH (t:Term) WHERE EXISTS { MATCH (t)-[b]-() WHERE HELD(b) }
RETURN collect(t.lang + '\t' + t.lemma) AS pairs

// The rest are for entailment.
// name: chosen_hypernyms
MATCH (s:Term)-[r:HYPERNYM_OF]->(o:Term) WHERE CHOSEN(r)
RETURN collect(s.lang + '\t' + s.lemma + '\n' + o.lang + '\t' + o.lemma) AS pairs

// name: held_hypernyms
MATCH (s:Term)-[b:HYPERNYM_OF]->(o:Term) WHERE HELD(b)
RETURN collect(s.lang + '\t' + s.lemma + '\n' + o.lang + '\t' + o.lemma) AS pairs

// name: synset_hypernyms
MATCH (s:Synset)-[b:SYNSET_LINK]->(o:Synset) WHERE HELD(b) AND b.relation = 'HYPERNYM_OF'
RETURN collect(s.id + '\n' + o.id) AS pairs

// name: senses
MATCH (s:Synset)-[b:HAS_SENSE]->(t:Term) WHERE HELD(b)
RETURN collect(t.lang + '\t' + t.lemma + '\n' + s.id) AS pairs

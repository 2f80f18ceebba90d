// How ontokb keeps a graph in Neo4j. It marks its terms with `ontokb_key`, its sources with
// `ontokb_source`, and its edges and synsets with `load`, and changes nothing that lacks the mark.
// (:Ontokb) nodes hold the format version, the writers' lock, and each load that is not current:
// one still being written, or one replaced and still to be deleted.

// name: schema
CREATE CONSTRAINT ontokb_id IF NOT EXISTS FOR (n:Ontokb) REQUIRE n.id IS UNIQUE;
CREATE INDEX ontokb_lemma IF NOT EXISTS FOR (t:Term) ON (t.lemma);
CREATE INDEX ontokb_key IF NOT EXISTS FOR (t:Term) ON (t.ontokb_key);
CALL db.awaitIndexes();
MERGE (:Ontokb {id: 'lock'}) MERGE (f:Ontokb {id: 'format'}) ON CREATE SET f.version = $format

// name: state
OPTIONAL MATCH (s:Source {ontokb_source: true})
WITH collect(properties(s)) AS sources
OPTIONAL MATCH (n:Ontokb)
RETURN sources, max(n.version) AS format, collect(n.load) AS unsettled

// name: lock
MATCH (n:Ontokb {id: 'lock'}) SET n.held = true

// name: writers
SHOW TRANSACTIONS YIELD metaData WHERE metaData.ontokb = 'writer' RETURN count(*) AS writers

// name: begin
CREATE (:Ontokb {id: $load, load: $load, open: true})

// Each batch passes this first, so a load that another command has given up on writes no more.
// name: fence
MATCH (n:Ontokb {id: $load}) SET n.busy = true RETURN n.open AS open

// name: count_terms
MATCH (t:Term) RETURN count(t) AS terms

// name: find_terms
UNWIND range(0, size($lemma) - 1) AS i
OPTIONAL MATCH (t:Term {lemma: $lemma[i]}) USING INDEX t:Term(lemma)
WHERE t.lang = $lang[i] AND t.ontokb_key IS NOT NULL
WITH i, min(elementId(t)) AS id ORDER BY i
RETURN collect(coalesce(id, '')) AS ids

// name: create_terms
UNWIND range(0, size($lemma) - 1) AS i
CREATE (t:Term {lemma: $lemma[i], lang: $lang[i], ontokb_key: $ontokb_key[i]})
RETURN collect(elementId(t)) AS ids

// name: create_synsets
UNWIND range(0, size($id) - 1) AS i
CREATE (s:Synset {id: $id[i], pos: $pos[i], gloss: $gloss[i], source: $source, load: $load})
RETURN collect(elementId(s)) AS ids

// name: create_edges
UNWIND range(0, size($from) - 1) AS i
WITH i, $from[i] AS from, $to[i] AS to
MATCH (a) WHERE elementId(a) = from
MATCH (b) WHERE elementId(b) = to
CREATE (a)-[:`<type>` {<properties>}]->(b)
RETURN count(*) AS created

// name: retire
MATCH (s:Source {name: $name, ontokb_source: true})
CREATE (:Ontokb {id: s.load, load: s.load, open: false})

// name: switch
MATCH (n:Ontokb {id: $load}) DELETE n
MERGE (s:Source {name: $record.name, ontokb_source: true}) SET s += $record

// A node to which somebody has attached an edge of their own stays, without its mark.
// name: forget
MATCH (s:Source {name: $name, ontokb_source: true}) REMOVE s.ontokb_source, s.load
WITH s WHERE NOT EXISTS { (s)--() } DELETE s

// name: sweep
MATCH (n:Ontokb) WHERE n.id IN $loads SET n.open = false;
MATCH ()-[r]->() WHERE r.load IN $loads
CALL (r) { DELETE r } IN TRANSACTIONS OF 4000 ROWS;
MATCH (s:Synset) WHERE s.load IN $loads
CALL (s) { REMOVE s.load WITH s WHERE NOT EXISTS { (s)--() } DELETE s } IN TRANSACTIONS OF 4000 ROWS;
MATCH (t:Term) WHERE NOT EXISTS { (t)--() } AND t.ontokb_key IS NOT NULL
CALL (t) { DELETE t } IN TRANSACTIONS OF 4000 ROWS;
MATCH (n:Ontokb) WHERE n.id IN $loads DELETE n

// A row for each term, since the driver is slow with many small rows.
// name: edges
MATCH (s:Term) WHERE s.lemma IS NOT NULL
WITH [(s)-[r]->(o:Term) WHERE CHOSEN(r) AND o.lemma IS NOT NULL |
  r {.*, subject: s.lemma, subject_lang: s.lang, relation: type(r), object: o.lemma, object_lang: o.lang}
] AS rows
WHERE size(rows) > 0
RETURN rows

// name: synsets
MATCH (s:Synset) WHERE s.load IN $loads RETURN [s {.id, .pos, .gloss}] AS rows

// name: senses
MATCH (s:Synset) WHERE s.load IN $loads
RETURN [(s)-[:HAS_SENSE]->(t:Term) | {synset: s.id, lang: t.lang, lemma: t.lemma}] AS rows

// name: links
MATCH (s:Synset) WHERE s.load IN $loads
RETURN [(s)-[r:SYNSET_LINK]->(o:Synset) | {subject: s.id, relation: r.relation, object: o.id}] AS rows

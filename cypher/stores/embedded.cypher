// The embedded store's schema. What stands in <> is filled in from checked names.

// name: schema
CREATE NODE TABLE Term(ontokb_id STRING PRIMARY KEY, lang STRING, lemma STRING, ontokb_key STRING);
CREATE NODE TABLE Synset(
  ontokb_id STRING PRIMARY KEY, id STRING, pos STRING, gloss STRING, source STRING, load STRING);
CREATE NODE TABLE Source(
  name STRING PRIMARY KEY, lang STRING, kind STRING, triples INT64, terms INT64, synsets INT64,
  documents INT64, tokens INT64, corpus STRING, load STRING, langs STRING[], ontokb_source BOOL);
CREATE REL TABLE HAS_SENSE(FROM Synset TO Term, source STRING, load STRING);
CREATE REL TABLE SYNSET_LINK(FROM Synset TO Synset, relation STRING, source STRING, load STRING);
CREATE MACRO type(r) AS
  CASE WHEN label(r) STARTS WITH '_' THEN substring(label(r), 2, 100) ELSE label(r) END;
CREATE MACRO neo4j_labels(n) AS [label(n)];
CREATE MACRO neo4j_substring(text, start, size := 1000000) AS substring(text, start + 1, size);
CREATE MACRO neo4j_split(text, separator) AS string_split(text, separator);
CREATE MACRO neo4j_toString(x) AS CAST(x AS STRING);
CREATE MACRO neo4j_toFloat(x) AS CAST(x AS DOUBLE);
CREATE MACRO neo4j_toInteger(x) AS CAST(sign(CAST(x AS DOUBLE)) * floor(abs(CAST(x AS DOUBLE))) AS INT64);

// name: create_relation
CREATE REL TABLE IF NOT EXISTS `<table>`(FROM Term TO Term, <columns>)

// name: columns
CALL table_info('<table>') RETURN name

// name: add_column
ALTER TABLE `<table>` ADD <columns>

// name: copy
COPY `<table>`(<columns>) FROM $rows

// name: terms
MATCH (t:Term) RETURN t.ontokb_id AS ontokb_id

// name: finish
CHECKPOINT

// What CHOSEN(edge) and HELD(edge) stand for in the other files. An edge counts if it is of its
// source's current load, or was made by hand and has none: the lists of loads hold '' for that.

// The edge is among those asked about.
// name: CHOSEN
(edge.source IN $sources AND coalesce(edge.load, '') IN $loads
  AND coalesce(edge.confidence, 1.0) >= $min_confidence)

// The edge is the reference's.
// name: HELD
(edge.source = $reference AND coalesce(edge.load, '') IN $reference_loads)

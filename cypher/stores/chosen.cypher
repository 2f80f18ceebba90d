// What CHOSEN(edge) stands for in the other files: the edge is of a chosen source, and either of
// its current load or made by hand. $loads holds '' for the latter.

// name: chosen
(edge.source IN $sources AND coalesce(edge.load, '') IN $loads)

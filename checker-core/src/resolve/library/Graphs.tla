---- MODULE Graphs_Overrides ----
LOCAL INSTANCE Sequences
LOCAL INSTANCE Native

LOCAL GetSuccessors(G, source) == {target \in G.node : <<source, target>> \in G.edge}
LOCAL GetReachable(G, source) ==
  LET Expand(iteration, reached) == reached \cup UNION {GetSuccessors(G, node) : node \in reached}
  IN Fold(Expand, {source}, SortedElements(G.node))

SimplePath(G) ==
  LET Extend(path) ==
        {Append(path, node) : node \in GetSuccessors(G, path[Len(path)]) \ {path[index] : index \in DOMAIN path}}
      Expand(iteration, paths) == paths \cup UNION {Extend(path) : path \in paths}
  IN Fold(Expand, {<<node>> : node \in G.node}, SortedElements(G.node))
AreConnectedIn(source, target, G) == (source \in G.node /\ target \in GetReachable(G, source)) = TRUE
IsStronglyConnected(G) == (\A source \in G.node : GetReachable(G, source) = G.node) = TRUE
====

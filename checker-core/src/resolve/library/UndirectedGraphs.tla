---- MODULE UndirectedGraphs_Overrides ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE Native
LOCAL Directed == INSTANCE Graphs_Overrides

LOCAL GetEdges(G) == {edge \in G.edge : edge \subseteq G.node /\ Cardinality(edge) \in 1..2}
LOCAL GetComponents(G) ==
  LET Merge(edge, components) ==
        LET adjacent == {component \in components : component \cap edge # {}}
        IN (components \ adjacent) \cup {UNION adjacent}
  IN Fold(Merge, {{node} : node \in G.node}, SortedElements(GetEdges(G)))

ConnectedComponents(G) == GetComponents(G)
AreConnectedIn(a, b, G) == (\E component \in GetComponents(G) : {a, b} \subseteq component) = TRUE
SimplePath(G) == Directed!SimplePath([node |-> G.node, edge |-> UNION {edge \X edge : edge \in GetEdges(G)}])
====

---- MODULE UndirectedGraphs ----
EXTENDS UndirectedGraphs_Overrides
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSets

LOCAL HasEdgesOfSize(G, sizes) ==
  /\ DOMAIN G = {"node", "edge"}
  /\ \A edge \in G.edge : edge \subseteq G.node /\ Cardinality(edge) \in sizes
IsUndirectedGraph(G) == HasEdgesOfSize(G, 1..2)
IsLoopFreeUndirectedGraph(G) == HasEdgesOfSize(G, {2})
UndirectedGraphs(S) == [node : {S}, edge : SUBSET {{a, b} : a, b \in S}]
UndirectedSubgraph(G) ==
  {part \in UNION {[node : {S}, edge : SUBSET G.edge] : S \in SUBSET G.node} : IsUndirectedGraph(part)}
IsStronglyConnected(G) == {G.node} = ConnectedComponents(G)
====

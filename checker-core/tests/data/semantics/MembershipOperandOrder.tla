---- MODULE MembershipOperandOrder ----
\* An operand that cannot hold the element does not hide the operand that decides the membership.
EXTENDS Integers, Sequences
CONSTANTS Node, Nil
VARIABLE x
Optional(S) == S \cup {Nil}
Quorum == {members \in SUBSET Node : members # {}}
Facts == <<
  Nil \in Optional(SUBSET Node),
  Nil \in Optional(Quorum),
  Nil \in Optional((SUBSET Node) \ {{}}),
  Nil \in Optional(SUBSET SUBSET Node),
  Nil \in UNION {SUBSET Node, {Nil}},
  Nil \in Optional(SUBSET Node) \ {{}},
  Nil \notin Optional(SUBSET Node) \ {Nil},
  Nil \notin (SUBSET Node) \cap {{}},
  Nil \in {value \in Optional(SUBSET Node) : x >= 0},
  {Nil, Node} \subseteq Optional(SUBSET Node),
  {Nil} \in SUBSET Optional(SUBSET Node),
  <<Nil, Node>> \in Seq(Optional(SUBSET Node)),
  <<Nil, x>> \in Optional(SUBSET Node) \X Nat,
  [votes |-> Nil] \in [votes : Optional(SUBSET Node)],
  [node \in Node |-> Nil] \in Optional([Node -> Optional(SUBSET Node)]),
  Nil \in Optional([Node -> Nat]) /\ Nil \in Optional(Seq(Nat)) /\ Nil \in Optional(Nat \X Nat),
  Nil \notin [Node -> Nat] \cup Seq(Nat) \cup (Nat \X Nat) \cup Nat \cup [votes : Nat],
  "none" \in Nat \cup {"none"},
  "none" \in (SUBSET Node) \cup {"none"},
  "none" \in [votes : Nat] \cup {"none"},
  x \in Seq(Nat) \cup (0..2),
  {x} \notin Optional(SUBSET Node)
>>
Init == x = 0
Next == x' = (x + 1) % 3
Inv == \A index \in DOMAIN Facts : Facts[index]
====

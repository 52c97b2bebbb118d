---- MODULE Submodule ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Size == 3
  ---- MODULE Inner ----
  CONSTANT By
  Step == x' = (x + By) % (2 * Size)
  ====
By(n) == INSTANCE Inner WITH By <- n
Init == x = 0
Next == By(2)!Step \/ By(4)!Step
====

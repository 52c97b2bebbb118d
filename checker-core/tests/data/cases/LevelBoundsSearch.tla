---- MODULE LevelBoundsSearch ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = 1
Next == x' = TLCGet("level") + 1
Shallow == TLCGet("level") < 5
Inv == x = TLCGet("level")
====

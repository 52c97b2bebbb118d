---- MODULE PropertyUnderForall ----
EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 4
Prop == \A n \in 1..3 : LET m == n + x IN [][m' # 6]_x
====

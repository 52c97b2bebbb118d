---- MODULE IntervalNotation ----
\* ToString keeps the notation of an interval through definitions, arguments and collections.
EXTENDS Integers, TLC
VARIABLE x
Indices == 1..3
Format(value) == ToString(value)
Init == x = 0
Next == x' = (x + 1) % 3
Inv ==
  /\ Format(Indices) = "1..3" /\ ToString(-1..1) = "-1..1" /\ ToString(3..1) = "{}"
  /\ ToString(x..x) = <<"0..0", "1..1", "2..2">>[x + 1]
  /\ ToString(IF x = 0 THEN 1..2 ELSE {1, 2}) = IF x = 0 THEN "1..2" ELSE "{1, 2}"
  /\ ToString(<<Indices, {1, 2}, [size |-> 2..2]>>) = "<<1..3, {1, 2}, [size |-> 2..2]>>"
  /\ ToString({1..2, 3..4}) = "{1..2, 3..4}" /\ ToString(<<1..2>>[1]) = "1..2"
  /\ ToString([n \in 1..2 |-> 1..n]) = "<<1..1, 1..2>>"
  /\ ToString(DOMAIN <<7, 8>>) = "1..2" /\ ToString(DOMAIN [n \in {1, 2} |-> n]) = "{1, 2}"
  /\ ToString(Indices \cup {4}) = "{1, 2, 3, 4}" /\ ToString({1, 2, 3}) = "{1, 2, 3}"
====

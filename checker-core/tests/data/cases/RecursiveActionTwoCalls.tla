---- MODULE RecursiveActionTwoCalls ----
EXTENDS Integers, Sequences, SequencesExt
VARIABLE x
Init == x = 0
Count == x' = (x + 1) % 4
RECURSIVE Halve(_)
Halve(n) == IF n = 0 THEN Count ELSE IF n % 2 = 0 THEN Halve(n \div 2) ELSE Halve(n - 1)
Next == Halve(x + 1)
====

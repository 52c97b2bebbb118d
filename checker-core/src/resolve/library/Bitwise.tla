---- MODULE Bitwise_Overrides ----
LOCAL INSTANCE Integers

\* Sets each bit where the two's complement bits of `a` and `b` add up to one of `sums`.
RECURSIVE CombineBits(_, _, _)
LOCAL CombineBits(a, b, sums) ==
  IF a \in -1..0 /\ b \in -1..0 THEN (IF -(a + b) \in sums THEN -1 ELSE 0)
  ELSE 2 * CombineBits(a \div 2, b \div 2, sums) + (IF (a % 2) + (b % 2) \in sums THEN 1 ELSE 0)

\* TLC ignores the last two parameters.
And(a, b, bit, remainder) == CombineBits(a, b, {2})
Or(a, b, bit, remainder) == CombineBits(a, b, {1, 2})
Xor(a, b, bit, remainder) == CombineBits(a, b, {1})

\* Inverts the bits up to the highest set bit.
RECURSIVE InvertBits(_)
LOCAL InvertBits(a) == IF a <= 0 THEN 0 ELSE 2 * InvertBits(a \div 2) + (1 - (a % 2))
Not(a) == InvertBits(a)

\* A 32-bit logical shift, by `distance` modulo 32.
shiftR(a, distance) ==
  LET half == IF a < 0 THEN (a \div 2) + 2147483647 + 1 ELSE a \div 2
  IN IF distance % 32 = 0 THEN a + 0 ELSE half \div 2 ^ ((distance % 32) - 1)
====

---- MODULE Bitwise ----
LOCAL Overrides == INSTANCE Bitwise_Overrides

a & b == Overrides!And(a, b, 0, 0)
a | b == Overrides!Or(a, b, 0, 0)
a ^^ b == Overrides!Xor(a, b, 0, 0)
Not(a) == Overrides!Not(a)
shiftR(a, distance) == Overrides!shiftR(a, distance)
====

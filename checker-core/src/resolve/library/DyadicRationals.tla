---- MODULE DyadicRationals ----
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC
LOCAL INSTANCE DyadicRationals_Overrides

Zero == [num |-> 0, den |-> 1]
One == [num |-> 1, den |-> 1]
IsDyadicRational(ratio) == \E exponent \in 0..ratio.den : ratio.den = 2^exponent
Half(ratio) == Reduce([ratio EXCEPT !.den = 2 * @])
Add(left, right) ==
  LET denominator == IF left.den < right.den THEN right.den ELSE left.den
      Scale(ratio) == (denominator \div ratio.den) * ratio.num
  IN IF left = Zero THEN right ELSE Reduce([num |-> Scale(left) + Scale(right), den |-> denominator])
PrettyPrint(ratio) ==
  IF ratio \in {Zero, One} THEN ToString(ratio.num) ELSE ToString(ratio.num) \o "/" \o ToString(ratio.den)
====

---- MODULE DyadicRationals_Overrides ----
LOCAL INSTANCE Integers

LOCAL Magnitude(number) == IF number < 0 THEN -number ELSE number
Reduce(ratio) ==
  LET RECURSIVE GetGcd(_, _)
      GetGcd(left, right) == IF right = 0 THEN left ELSE GetGcd(right, left % right)
      divisor == GetGcd(Magnitude(ratio.num), Magnitude(ratio.den))
  IN [num |-> ratio.num \div divisor, den |-> ratio.den \div divisor]
====

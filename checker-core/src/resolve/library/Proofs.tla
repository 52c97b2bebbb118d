The modules of the proof system. Proofs are skipped, so a module of theorems matters only for
what it extends.

---- MODULE TLAPS ----
SimpleArithmetic == TRUE  SMT == TRUE  CVC3 == TRUE  CVC4 == TRUE  Yices == TRUE  veriT == TRUE
Zipper == TRUE  Z3 == TRUE  Spass == TRUE  LS4 == TRUE  PTL == TRUE  Zenon == TRUE  Isa == TRUE
IsaWithSetExtensionality == TRUE  Auto == TRUE  Force == TRUE  Blast == TRUE  AutoBlast == TRUE
SimplifyAndSolve == TRUE  Simplification == TRUE  SlowZenon == TRUE  SlowerZenon == TRUE
VerySlowZenon == TRUE  SlowestZenon == TRUE  AllProvers == TRUE  AllSMT == TRUE  AllIsa == TRUE
ExpandENABLED == TRUE  ExpandCdot == TRUE  AutoUSE == TRUE  Lambdify == TRUE
ENABLEDaxioms == TRUE  LevelComparison == TRUE  Trivial == TRUE
PropositionalTemporalLogic == TRUE  SlowAuto == TRUE  SlowerAuto == TRUE  SlowestAuto == TRUE
SlowForce == TRUE  SlowerForce == TRUE  SlowestForce == TRUE  SlowBlast == TRUE
SlowerBlast == TRUE  SlowestBlast == TRUE  SlowSimplifyAndSolve == TRUE
SlowerSimplifyAndSolve == TRUE  SlowestSimplifyAndSolve == TRUE  SlowSimplification == TRUE
SlowerSimplification == TRUE  SlowestSimplification == TRUE  SMTT(a) == TRUE  CVC3T(a) == TRUE
CVC4T(a) == TRUE  YicesT(a) == TRUE  veriTT(a) == TRUE  ZipperT(a) == TRUE  Z3T(a) == TRUE
SpassT(a) == TRUE  LS4T(a) == TRUE  ZenonT(a) == TRUE  IsaT(a) == TRUE  IsaM(a) == TRUE
AllProversT(a) == TRUE  AllSMTT(a) == TRUE  AllIsaT(a) == TRUE  IsaMT(a, b) == TRUE
====

---- MODULE NaturalsInduction ----
EXTENDS Integers
====

---- MODULE WellFoundedInduction ----
EXTENDS Integers
====

---- MODULE FunctionTheorems ----
EXTENDS Functions, FiniteSets
====

---- MODULE FiniteSetTheorems ----
EXTENDS Functions, FiniteSets
====

---- MODULE FiniteSetsExtTheorems ----
EXTENDS FiniteSetsExt
====

---- MODULE SequenceTheorems ----
EXTENDS Sequences, Functions
====

---- MODULE SequencesExtTheorems ----
EXTENDS SequencesExt
====

---- MODULE BagsTheorems ----
EXTENDS Bags
====

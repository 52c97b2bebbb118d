---- MODULE Register ----
CONSTANT IsWritable
VARIABLES value, others
Set(new) == IsWritable /\ value # new /\ value' = new /\ UNCHANGED others
====

---- MODULE Mailbox ----
EXTENDS Naturals
VARIABLES msgs, left, right
Left == INSTANCE Register WITH IsWritable <- TRUE, value <- left, others <- <<msgs, right>>
Right == INSTANCE Register WITH IsWritable <- FALSE, value <- right, others <- <<msgs, left>>
Init == msgs = {1, 2} /\ left = 0 /\ right = 0
OnRequest(m) == m < 3 /\ msgs' = msgs \ {m} /\ UNCHANGED <<left, right>>
OnAck(m) == m = 3 /\ msgs' = {} /\ UNCHANGED <<left, right>>
Next == (\E m \in msgs : OnRequest(m) \/ OnAck(m)) \/ Left!Set(1) \/ Right!Set(1)
Unfinished == msgs # {} \/ left = 0
====

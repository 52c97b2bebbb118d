--------------------------- MODULE SessionDelivery ---------------------------
(* The delivery side of Memory v2, Common Tools' sync engine, for one        *)
(* session across a reconnect.                                               *)
(*                                                                           *)
(* The server remembers what it pushed, and the client may have lost some of *)
(* it. Does a reconnect bring the client up to date, without sending what it *)
(* already holds?                                                            *)
(*                                                                           *)
(* A document's state is the seq of its last write, or 0 for none.           *)
(*                                                                           *)
(* Written from the rules of Memory v2's models as of late 2026.             *)
EXTENDS Naturals

CONSTANTS
    Docs,
    MaxWrites,
    MaxLoss,     \* How many pushes may be lost.
    AllowReset,  \* May the client lose its whole replica, once?
    Mode         \* What a reconnect's catch-up is measured against: the server's
                 \* "memory" (the old design), or the client's declared "holdings".

ASSUME Mode \in {"memory", "holdings"}

VARIABLES
    seq,              \* How many writes there have been.
    ver,              \* ver[d]: the true state.
    union,            \* The documents that the client watches.
    mem,              \* mem[d]: what the server remembers delivering.
    rep,              \* rep[d]: what the client's replica holds.
    connected,        \* The transport is up.
    alive,            \* The server still has the session.
    losses, resets,
    justReconnected,
    redundant         \* Some reconnect sent what the client already held.

vars == <<seq, ver, union, mem, rep, connected, alive, losses, resets, justReconnected, redundant>>

Nothing == [d \in Docs |-> 0]
Online  == connected /\ alive

\* What the client ought to hold.
Wanted == [d \in Docs |-> IF d \in union THEN ver[d] ELSE 0]

\* The server remembers sending x, whether or not it arrives.
Push(d, x) ==
    /\ mem' = [mem EXCEPT ![d] = x]
    /\ \/ rep' = [rep EXCEPT ![d] = x] /\ UNCHANGED losses
       \/ losses < MaxLoss /\ losses' = losses + 1 /\ UNCHANGED rep

------------------------------------------------------------------------------

Write(d) ==
    /\ seq < MaxWrites
    /\ seq' = seq + 1
    /\ ver' = [ver EXCEPT ![d] = seq + 1]
    /\ IF Online /\ d \in union THEN Push(d, seq + 1) ELSE UNCHANGED <<mem, rep, losses>>
    /\ justReconnected' = FALSE
    /\ UNCHANGED <<union, connected, alive, resets, redundant>>

Unwatch(d) ==
    /\ Online /\ d \in union
    /\ union' = union \ {d}
    /\ Push(d, 0)
    /\ justReconnected' = FALSE
    /\ UNCHANGED <<seq, ver, connected, alive, resets, redundant>>

Disconnect ==
    /\ connected
    /\ connected' = FALSE
    /\ justReconnected' = FALSE
    /\ UNCHANGED <<seq, ver, union, mem, rep, alive, losses, resets, redundant>>

\* The server gives the session up, and forgets what it sent.
Expire ==
    /\ ~connected /\ alive
    /\ alive' = FALSE
    /\ mem' = Nothing
    /\ UNCHANGED <<seq, ver, union, rep, connected, losses, resets, justReconnected, redundant>>

Reset ==
    /\ AllowReset /\ resets = 0
    /\ resets' = 1
    /\ rep' = Nothing
    /\ justReconnected' = FALSE
    /\ UNCHANGED <<seq, ver, union, mem, connected, alive, losses, redundant>>

\* The catch-up is the difference between what is wanted and this base.
Base      == IF Mode = "holdings" THEN rep ELSE IF alive THEN mem ELSE Nothing
Delivered == {d \in union : ver[d] # Base[d]}
Removed   == {d \in Docs \ union : Base[d] # 0}

Reconnect ==
    /\ ~connected
    /\ connected' = TRUE /\ alive' = TRUE
    /\ rep' = [d \in Docs |-> IF d \in Delivered \cup Removed THEN Wanted[d] ELSE rep[d]]
    /\ mem' = Wanted
    /\ redundant' = (redundant \/ \E d \in Delivered : rep[d] = ver[d])
    /\ justReconnected' = TRUE
    /\ UNCHANGED <<seq, ver, union, losses, resets>>

Init ==
    /\ seq = 0 /\ ver = Nothing /\ union = Docs
    /\ mem = Nothing /\ rep = Nothing
    /\ connected = TRUE /\ alive = TRUE
    /\ losses = 0 /\ resets = 0
    /\ justReconnected = FALSE /\ redundant = FALSE

Next ==
    \/ \E d \in Docs : Write(d)
    \/ \E d \in Docs : Unwatch(d)
    \/ Disconnect \/ Expire \/ Reset \/ Reconnect

Spec == Init /\ [][Next]_vars

------------------------------------------------------------------------------
(* What should always be true *)

TypeOK ==
    /\ \A d \in Docs : rep[d] <= ver[d] /\ mem[d] <= ver[d]
    /\ losses <= MaxLoss

\* INV-14: a reconnect brings the client up to date.
ReconnectConverges == justReconnected => rep = Wanted

\* And it sends nothing that the client already holds.
NoRedundantDelivery == ~redundant

------------------------------------------------------------------------------
(* What should eventually be true. From here on, the definitions are         *)
(* Diverge's, not Common Tools'.                                             *)
(*                                                                           *)
(* []<>P is "P is true again and again", and <>[]P is "from some point on, P *)
(* is always true". WF_vars(A), weak fairness, excludes a run in which A     *)
(* stays enabled and is never taken.                                         *)

\* Only a reconnect repairs a lost push, so a client that stays online is exempt.
EventuallyCatchesUp == []<>(~connected) => <>[](rep = Wanted)

\* Only the reconnect is fair. Writes and faults need never occur.
ReconnectFairness == WF_vars(Reconnect)

FairSpec == Spec /\ ReconnectFairness
==============================================================================

-------------------------------- MODULE Homies --------------------------------
(* The friend feature of TrickBook, an app for action-sports riders.          *)
(*                                                                            *)
(* A friendship is stored twice, once in each rider's document. One write is  *)
(* atomic, a pair of writes is not, and every handler makes a pair. A phone   *)
(* reads only its own rider's document. So: can we be homies on your phone    *)
(* and strangers on mine?                                                     *)
(*                                                                            *)
(* Written from the rules of TrickBook's backend at 4e1300a9 (September       *)
(* 2026). Line numbers are those of its routes/users.js.                      *)
(*                                                                            *)
(* New to TLA+? /\ is "and", \/ is "or", x' is x after the step, and          *)
(* [f EXCEPT ![k] = v] is the table f with v at k.                            *)
EXTENDS Naturals, FiniteSets

CONSTANTS
    Riders,
    \* One slot for each HTTP call that may be made. A retry is another slot.
    SendSlots, AcceptSlots, RejectSlots, RemoveSlots,
    MaxMult,         \* The most copies of one rider that an array holds.
    CrashesEnabled,  \* May a handler stop half way?
    AtomicOps,       \* Proposed: each handler is one transaction.
    PurgeOnRemove    \* Proposed: a removal also deletes the pair's requests.

Slots == SendSlots \cup AcceptSlots \cup RejectSlots \cup RemoveSlots

ASSUME SlotsAreDisjoint ==
    Cardinality(Slots) = Cardinality(SendSlots) + Cardinality(AcceptSlots)
                         + Cardinality(RejectSlots) + Cardinality(RemoveSlots)
ASSUME PurgeNeedsTransactions == PurgeOnRemove => AtomicOps
ASSUME MaxMult \in Nat \ {0}

VARIABLES
    homies,      \* homies[u][v]: copies of v in u's homies array.
    recv,        \* recv[u][v]: requests from v that u has received.
    sent,        \* sent[u][v]: copies of v among the requests that u has sent.
    op,          \* op[s]: the call in slot s, and how far its handler has come.
    \* The rest are ghosts. They record history, and no handler acts on them.
    gen,         \* gen[{u, v}]: how often the pair was severed.
    reqGen,      \* reqGen[u][v]: the pair's gen when v last asked u.
    ghostWrite,  \* A friendship was written for a request that was gone.
    resurrect    \* A friendship was written for a request older than a removal.

vars == <<homies, recv, sent, op, gen, reqGen, ghostWrite, resurrect>>

-------------------------------------------------------------------------------
(* Vocabulary *)

Pairs  == {pair \in SUBSET Riders : Cardinality(pair) = 2}
MaxGen == Cardinality(RemoveSlots)

Lists(u, v) == homies[u][v] > 0

\* The database's array operators: $push, $addToSet and $pull.
Push(table, u, v)     == [table EXCEPT ![u][v] = IF @ < MaxMult THEN @ + 1 ELSE @]
AddToSet(table, u, v) == [table EXCEPT ![u][v] = 1]
Pull(table, u, v)     == [table EXCEPT ![u][v] = 0]
PullBoth(table, u, v) == [table EXCEPT ![u][v] = 0, ![v][u] = 0]

\* A slot that is not running forgets its call, so that equal situations are one state.
Anyone       == CHOOSE u \in Riders : TRUE
AtRest(st)   == [st |-> st, a |-> Anyone, t |-> Anyone, pc |-> 0, g |-> 0]
Called(a, t) == [st |-> "run", a |-> a, t |-> t, pc |-> 1, g |-> 0]

Running(s) == op[s].st = "run"
GoOn(s)    == op' = [op EXCEPT ![s].pc = @ + 1]
Finish(s)  == op' = [op EXCEPT ![s] = AtRest("done")]

SendIsRefused(A, T) == IF A = T THEN TRUE ELSE Lists(T, A) \/ recv[T][A] > 0

StampRequest(A, T) == reqGen' = [reqGen EXCEPT ![T][A] = gen[{A, T}]]

NoteIfSeveredSince(A, T, g) == resurrect' = (resurrect \/ gen[{A, T}] > g)

CountSevering(A, T) ==
    gen' = IF (Lists(A, T) \/ Lists(T, A)) /\ gen[{A, T}] < MaxGen
           THEN [gen EXCEPT ![{A, T}] = @ + 1]
           ELSE gen

-------------------------------------------------------------------------------
(* As deployed: check a snapshot, then write each document, come what may.    *)
(* A is the rider who made the call, and T the rider whom it is about.        *)

BaseSend(s, A, T) ==
    \/ /\ op[s].pc = 1  \* Line 488: look at T's document.
       /\ IF SendIsRefused(A, T) THEN Finish(s) ELSE GoOn(s)
       /\ UNCHANGED <<homies, recv, sent, gen, reqGen, ghostWrite, resurrect>>
    \/ /\ op[s].pc = 2  \* Line 510: T receives the request.
       /\ recv' = Push(recv, T, A)
       /\ StampRequest(A, T)
       /\ GoOn(s)
       /\ UNCHANGED <<homies, sent, gen, ghostWrite, resurrect>>
    \/ /\ op[s].pc = 3  \* Line 523: A has sent it.
       /\ sent' = Push(sent, A, T)
       /\ Finish(s)
       /\ UNCHANGED <<homies, recv, gen, reqGen, ghostWrite, resurrect>>

BaseAccept(s, A, T) ==
    \/ /\ op[s].pc = 1  \* Line 601: is there a request?
       /\ IF recv[A][T] = 0
          THEN Finish(s)
          ELSE op' = [op EXCEPT ![s].pc = 2, ![s].g = reqGen[A][T]]
       /\ UNCHANGED <<homies, recv, sent, gen, reqGen, ghostWrite, resurrect>>
    \/ /\ op[s].pc = 2  \* Line 611: A's document, whether or not the request is still there.
       /\ homies' = Push(homies, A, T)
       /\ recv' = Pull(recv, A, T)
       /\ ghostWrite' = (ghostWrite \/ recv[A][T] = 0)
       /\ NoteIfSeveredSince(A, T, op[s].g)
       /\ GoOn(s)
       /\ UNCHANGED <<sent, gen, reqGen>>
    \/ /\ op[s].pc = 3  \* Line 619: T's document.
       /\ homies' = Push(homies, T, A)
       /\ sent' = Pull(sent, T, A)
       /\ NoteIfSeveredSince(A, T, op[s].g)
       /\ Finish(s)
       /\ UNCHANGED <<recv, gen, reqGen, ghostWrite>>

BaseReject(s, A, T) ==
    \/ /\ op[s].pc = 1  \* Line 645: A's document.
       /\ recv' = Pull(recv, A, T)
       /\ GoOn(s)
       /\ UNCHANGED <<homies, sent, gen, reqGen, ghostWrite, resurrect>>
    \/ /\ op[s].pc = 2  \* Line 653: T's document.
       /\ sent' = Pull(sent, T, A)
       /\ Finish(s)
       /\ UNCHANGED <<homies, recv, gen, reqGen, ghostWrite, resurrect>>

BaseRemove(s, A, T) ==
    \/ /\ op[s].pc = 1  \* Line 757: A's document.
       /\ homies' = Pull(homies, A, T)
       /\ CountSevering(A, T)
       /\ GoOn(s)
       /\ UNCHANGED <<recv, sent, reqGen, ghostWrite, resurrect>>
    \/ /\ op[s].pc = 2  \* Line 762: T's document.
       /\ homies' = Pull(homies, T, A)
       /\ Finish(s)
       /\ UNCHANGED <<recv, sent, gen, reqGen, ghostWrite, resurrect>>

-------------------------------------------------------------------------------
(* As proposed: the check and both writes are one transaction.                *)

AtomicSend(s, A, T) ==
    /\ IF SendIsRefused(A, T)
       THEN UNCHANGED <<recv, sent, reqGen>>
       ELSE /\ recv' = AddToSet(recv, T, A)
            /\ sent' = AddToSet(sent, A, T)
            /\ StampRequest(A, T)
    /\ Finish(s)
    /\ UNCHANGED <<homies, gen, ghostWrite, resurrect>>

AtomicAccept(s, A, T) ==
    /\ IF recv[A][T] = 0
       THEN UNCHANGED <<homies, recv, sent, resurrect>>
       ELSE /\ homies' = AddToSet(AddToSet(homies, A, T), T, A)
            /\ recv' = Pull(recv, A, T)
            /\ sent' = Pull(sent, T, A)
            /\ NoteIfSeveredSince(A, T, reqGen[A][T])
    /\ Finish(s)
    /\ UNCHANGED <<gen, reqGen, ghostWrite>>

AtomicReject(s, A, T) ==
    /\ recv' = Pull(recv, A, T)
    /\ sent' = Pull(sent, T, A)
    /\ Finish(s)
    /\ UNCHANGED <<homies, gen, reqGen, ghostWrite, resurrect>>

AtomicRemove(s, A, T) ==
    /\ homies' = PullBoth(homies, A, T)
    /\ CountSevering(A, T)
    /\ IF PurgeOnRemove
       THEN recv' = PullBoth(recv, A, T) /\ sent' = PullBoth(sent, A, T)
       ELSE UNCHANGED <<recv, sent>>
    /\ Finish(s)
    /\ UNCHANGED <<reqGen, ghostWrite, resurrect>>

-------------------------------------------------------------------------------
(* What can happen: a call starts, its handler takes a step, or it crashes.   *)

Start(s, actor, target) ==
    /\ op' = [op EXCEPT ![s] = Called(actor, target)]
    /\ UNCHANGED <<homies, recv, sent, gen, reqGen, ghostWrite, resurrect>>

\* Only a send may be about its own caller.
StartSend(s) ==
    /\ op[s].st = "idle"
    /\ \E actor, target \in Riders : Start(s, actor, target)

StartOther(s) ==
    /\ op[s].st = "idle"
    /\ \E actor \in Riders : \E target \in Riders \ {actor} : Start(s, actor, target)

Advance(s, Base(_, _, _), Atomic(_, _, _)) ==
    IF AtomicOps THEN Atomic(s, op[s].a, op[s].t) ELSE Base(s, op[s].a, op[s].t)

SendStep(s)   == Running(s) /\ Advance(s, BaseSend, AtomicSend)
AcceptStep(s) == Running(s) /\ Advance(s, BaseAccept, AtomicAccept)
RejectStep(s) == Running(s) /\ Advance(s, BaseReject, AtomicReject)
RemoveStep(s) == Running(s) /\ Advance(s, BaseRemove, AtomicRemove)

\* What the handler wrote stays, and nothing repairs it.
Crash(s) ==
    /\ CrashesEnabled
    /\ Running(s)
    /\ op' = [op EXCEPT ![s] = AtRest("crash")]
    /\ UNCHANGED <<homies, recv, sent, gen, reqGen, ghostWrite, resurrect>>

Zeros == [u \in Riders |-> [v \in Riders |-> 0]]

Init ==
    /\ homies = Zeros /\ recv = Zeros /\ sent = Zeros
    /\ op = [s \in Slots |-> AtRest("idle")]
    /\ gen = [pair \in Pairs |-> 0] /\ reqGen = Zeros
    /\ ghostWrite = FALSE /\ resurrect = FALSE

Next ==
    \/ \E s \in SendSlots   : StartSend(s)  \/ SendStep(s)   \/ Crash(s)
    \/ \E s \in AcceptSlots : StartOther(s) \/ AcceptStep(s) \/ Crash(s)
    \/ \E s \in RejectSlots : StartOther(s) \/ RejectStep(s) \/ Crash(s)
    \/ \E s \in RemoveSlots : StartOther(s) \/ RemoveStep(s) \/ Crash(s)

Spec == Init /\ [][Next]_vars

-------------------------------------------------------------------------------
(* What should always be true *)

Table(values) == [Riders -> [Riders -> values]]

TypeOK ==
    /\ homies \in Table(0..MaxMult)
    /\ recv \in Table(0..MaxMult)
    /\ sent \in Table(0..MaxMult)
    /\ op \in [Slots -> [st : {"idle", "run", "done", "crash"},
                         a : Riders, t : Riders, pc : 0..3, g : 0..MaxGen]]
    /\ gen \in [Pairs -> 0..MaxGen]
    /\ reqGen \in Table(0..MaxGen)
    /\ ghostWrite \in BOOLEAN
    /\ resurrect \in BOOLEAN

\* No handler is running. One that has crashed counts as quiet.
Quiescent == \A s \in Slots : ~Running(s)

\* We always agree.
MutualHomies == \A u, v \in Riders : u # v => (Lists(u, v) <=> Lists(v, u))

\* Once things settle, we agree.
QuiescentMutualHomies == Quiescent => MutualHomies

\* A declined or used request makes no friendship.
NoGhostAcceptance == ~ghostWrite

\* A double tap doesn't list you twice. Nor does it ask twice.
NoDuplicateHomies   == \A u, v \in Riders : homies[u][v] <= 1
NoDuplicateRequests == \A u, v \in Riders : recv[u][v] <= 1 /\ sent[u][v] <= 1

\* Removing you sticks.
NoResurrectedConnection == ~resurrect

\* I can't befriend myself.
NoSelfHomies == \A u \in Riders : homies[u][u] = 0

\* Pending is pending on both phones.
QuiescentRequestSymmetry ==
    Quiescent => \A u, v \in Riders : u # v => (recv[u][v] > 0 <=> sent[v][u] > 0)

(* Two probes. A design in which nothing ever happens would pass all of the   *)
(* above. A violation of these shows that riders can connect, and reconnect.  *)

ReachNeverConnected == \A u, v \in Riders : u # v => ~Lists(u, v)

ReachNoReconnect ==
    \A u, v \in Riders : u # v => ~(gen[{u, v}] >= 1 /\ Lists(u, v) /\ Lists(v, u))

-------------------------------------------------------------------------------
(* What should eventually be true. From here on, the definitions are          *)
(* Diverge's, not TrickBook's.                                                *)
(*                                                                            *)
(* <>[]P is "from some point on, P is always true". WF_vars(A), weak          *)
(* fairness, excludes a run in which A stays enabled and is never taken.      *)

EventuallyAgree == <>[](Quiescent /\ MutualHomies)

\* Only the handlers' steps are fair. Taps and faults need never occur.
HandlerFairness ==
    /\ \A s \in SendSlots   : WF_vars(SendStep(s))
    /\ \A s \in AcceptSlots : WF_vars(AcceptStep(s))
    /\ \A s \in RejectSlots : WF_vars(RejectStep(s))
    /\ \A s \in RemoveSlots : WF_vars(RemoveStep(s))

FairSpec == Spec /\ HandlerFairness

(* A variant that TrickBook does not have: an accept's second write can time  *)
(* out with no effect, and is then retried. In between, the handler's pc is   *)
(* 0. A transaction has no second write, so neither step applies to it.       *)

SetPc(s, from, to) ==
    /\ Running(s) /\ op[s].pc = from
    /\ op' = [op EXCEPT ![s].pc = to]
    /\ UNCHANGED <<homies, recv, sent, gen, reqGen, ghostWrite, resurrect>>

Timeout(s) == s \in AcceptSlots /\ SetPc(s, 3, 0)
Retry(s)   == s \in AcceptSlots /\ SetPc(s, 0, 3)

RetryNext == Next \/ \E s \in AcceptSlots : Timeout(s) \/ Retry(s)

RetryFairness == \A s \in AcceptSlots : WF_vars(Retry(s))

RetrySpec == Init /\ [][RetryNext]_vars /\ HandlerFairness /\ RetryFairness

\* Strong fairness: a write that is attempted again and again succeeds in the end.
WriteFairness == \A s \in AcceptSlots : SF_vars(AcceptStep(s))

StrongRetrySpec == RetrySpec /\ WriteFairness
===============================================================================

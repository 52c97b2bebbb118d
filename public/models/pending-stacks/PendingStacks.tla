---------------------------- MODULE PendingStacks ----------------------------
(* The commit protocol of Memory v2, Common Tools' sync engine.              *)
(*                                                                           *)
(* A client stacks optimistic commits on the part of the server's log that   *)
(* it has integrated, and reads through that stack. The server admits each   *)
(* session's commits in order, and refuses those whose reads went stale.     *)
(* Can it accept a commit that was computed from a view that never was the   *)
(* truth?                                                                    *)
(*                                                                           *)
(* There is one document, and every write appends. A "seq" is a position in  *)
(* the log. A "localSeq" is a session's own number for one of its commits.   *)
(*                                                                           *)
(* Written from the rules of Memory v2's models as of late 2026.             *)
EXTENDS Naturals, Sequences, FiniteSets

CONSTANTS
    Sessions, Paths, Values,
    MaxTotal,      \* How many commits are built, over all sessions.
    \* Five dials choose the design.
    DepMode,       \* Which layers a pending read names as its dependencies.
    BasisMode,     \* Where the server starts to scan for conflicts.
    DeliveryMode,  \* Whether a client learns a verdict at once, or later.
    IdentityMode,  \* Whether a stale commit that changes nothing is let in.
    ViewMode       \* What a client shows at a path that its own layer wrote.

ASSUME DepMode \in {"fullstack", "filtered"}
ASSUME BasisMode \in {"maxdep", "confirmed"}
ASSUME DeliveryMode \in {"atomic", "channel"}
ASSUME IdentityMode \in {"none", "elide"}
ASSUME ViewMode \in {"replay", "intended", "intendedRead"}

\* What one commit may read and write. A config can replace either.
ReadChoices     == {{}} \cup {{p} : p \in Paths}
WriteChoices    == (SUBSET Paths) \ {{}}
SingletonWrites == {{p} : p \in Paths}

VARIABLES
    log,        \* The accepted commits, in order.
    pend,       \* pend[s]: the session's stack of layers, oldest first.
    res,        \* res[s][l]: the server's verdict on a commit, and its seq.
    known,      \* known[s][l]: that verdict, once the client has processed it.
    localrej,   \* localrej[s]: commits dropped only because one they named was refused.
    nextLocal,  \* nextLocal[s]: the next localSeq.
    csn,        \* csn[s]: how many log entries the client has integrated.
    built       \* How many commits have been built.

vars == <<log, pend, res, known, localrej, nextLocal, csn, built>>

------------------------------------------------------------------------------
(* Vocabulary *)

LocalSeqs == 1..MaxTotal

Max(numbers) == CHOOSE n \in numbers : \A m \in numbers : m <= n
Min(numbers) == CHOOSE n \in numbers : \A m \in numbers : n <= m

\* Who wrote path p in the first n entries of the log, and what.
Writers(p, n)  == {i \in 1..n : p \in log[i].writes}
ValuesAt(seqs) == {log[i].val : i \in seqs}
Content(p, n)  == ValuesAt(Writers(p, n))

Accepted(s, l)     == res[s][l].st = "acc"
AcceptedSeqs(s, L) == {res[s][l].seq : l \in {k \in L : Accepted(s, k)}}

Layers(s)       == {pend[s][i] : i \in 1..Len(pend[s])}
Numbers(layers) == {layer.lseq : layer \in layers}
Numbered(s, l)  == CHOOSE layer \in Layers(s) : layer.lseq = l
Without(s, L)   == [pend EXCEPT ![s] = SelectSeq(@, LAMBDA layer : layer.lseq \notin L)]

\* The localSeqs that a layer or a log entry depends on.
Names(commit) == UNION {read.deps : read \in commit.reads}

\* The layers in L, and those that name one of them, and so on.
RECURSIVE Doomed(_, _)
Doomed(s, L) ==
    LET more == L \cup Numbers({layer \in Layers(s) : Names(layer) \cap L # {}})
    IN  IF more = L THEN L ELSE Doomed(s, more)

------------------------------------------------------------------------------
(* The client *)

OwnLayers(s, p) == {layer \in Layers(s) : p \in layer.writes}

\* An intended layer shows the path as its writer computed it, not replayed on the log.
IsIntended(layer, p) ==
    CASE ViewMode = "replay"       -> FALSE
      [] ViewMode = "intended"     -> TRUE
      [] ViewMode = "intendedRead" -> \E read \in layer.reads : read.path = p

\* What s sees at p: confirmed contributors c, as seqs, and pending ones p, as localSeqs.
Observed(s, p) ==
    LET own      == OwnLayers(s, p)
        intended == Numbers({layer \in own : IsIntended(layer, p)})
        base     == Numbered(s, Max(intended)).shown[p]
    IN  IF intended = {}
        THEN [c |-> Writers(p, csn[s]), p |-> Numbers(own)]
        ELSE [c |-> base.c, p |-> Numbers(own) \cup base.p]

Dependencies(s, p) ==
    CASE pend[s] = <<>>        -> {}
      [] DepMode = "fullstack" -> Numbers(Layers(s))
      [] DepMode = "filtered"  -> Numbers(OwnLayers(s, p)) \cup {pend[s][Len(pend[s])].lseq}

Read(s, p) ==
    LET seen == Observed(s, p)
    IN  [path |-> p, kind |-> IF pend[s] = <<>> THEN "confirmed" ELSE "pending",
         deps |-> Dependencies(s, p), cbasis |-> csn[s], obsC |-> seen.c, obsP |-> seen.p]

\* Session s reads the paths in R, and writes v to the paths in W.
Build(s, R, W, v) ==
    /\ built < MaxTotal
    /\ pend' = [pend EXCEPT ![s] = Append(@,
                   [lseq |-> nextLocal[s], writes |-> W, val |-> v,
                    reads |-> {Read(s, p) : p \in R},
                    shown |-> IF ViewMode = "replay" THEN <<>> ELSE [p \in W |-> Observed(s, p)]])]
    /\ nextLocal' = [nextLocal EXCEPT ![s] = @ + 1]
    /\ built' = built + 1
    /\ UNCHANGED <<log, res, known, localrej, csn>>

\* The client gives up the layers in L.
Drop(s, L) ==
    /\ known' = [known EXCEPT ![s] = [l \in LocalSeqs |-> IF l \in L THEN "rej" ELSE @[l]]]
    /\ pend' = Without(s, L)

\* The client hears the oldest verdict that it has not heard yet.
Deliver(s) ==
    LET unheard == {l \in LocalSeqs : res[s][l].st # "none" /\ known[s][l] = "none"}
        oldest  == Min(unheard)
        doomed  == Doomed(s, {oldest})
    IN  /\ DeliveryMode = "channel"
        /\ unheard # {}
        /\ IF Accepted(s, oldest)
           THEN /\ known' = [known EXCEPT ![s][oldest] = "acc"]
                /\ UNCHANGED <<pend, localrej>>
           ELSE /\ Drop(s, doomed)
                /\ localrej' = [localrej EXCEPT ![s] = @ \cup (doomed \ {oldest})]
        /\ UNCHANGED <<log, res, nextLocal, csn, built>>

\* The client takes in the next log entry. One of its own replaces its layer.
Integrate(s) ==
    LET entry == log[csn[s] + 1]
    IN  /\ csn[s] < Len(log)
        /\ IF entry.sess = s
           THEN known[s][entry.lseq] = "acc" /\ pend' = Without(s, {entry.lseq})
           ELSE UNCHANGED pend
        /\ csn' = [csn EXCEPT ![s] = @ + 1]
        /\ UNCHANGED <<log, res, known, localrej, nextLocal, built>>

------------------------------------------------------------------------------
(* The server *)

\* Under "maxdep" the scan skips whatever landed between cbasis and the dependency.
ScanStart(s, read) ==
    IF read.kind = "pending" /\ BasisMode = "maxdep" THEN res[s][Max(read.deps)].seq ELSE read.cbasis

IsStale(s, read) ==
    \E i \in (ScanStart(s, read) + 1)..Len(log) :
        /\ read.path \in log[i].writes
        /\ ~(BasisMode = "confirmed" /\ log[i].sess = s /\ log[i].lseq \in read.deps)

\* The values that a commit saw at p. If it did not read p, it saw what is there now.
Saw(s, layer, p) ==
    LET reads   == {read \in layer.reads : read.path = p}
        touches == {i \in 1..Len(log) : p \in log[i].writes \cup log[i].elided}
    IN  IF reads = {} THEN Content(p, Len(log))
        ELSE UNION {Content(p, read.cbasis) \cup ValuesAt(touches \cap AcceptedSeqs(s, read.deps))
                    : read \in reads}

IsIdentity(s, layer) ==
    \A p \in layer.writes :
        /\ layer.val \in Content(p, Len(log))
        /\ Content(p, Len(log)) \subseteq {layer.val} \cup Saw(s, layer, p)

Accept(s, layer, writes, elided) ==
    /\ log' = Append(log, [sess |-> s, lseq |-> layer.lseq, writes |-> writes, elided |-> elided,
                           val |-> layer.val, reads |-> layer.reads])
    /\ res' = [res EXCEPT ![s][layer.lseq] = [st |-> "acc", seq |-> Len(log) + 1]]
    /\ known' = IF DeliveryMode = "atomic" THEN [known EXCEPT ![s][layer.lseq] = "acc"] ELSE known
    /\ UNCHANGED pend

Refuse(s, L) ==
    res' = [res EXCEPT ![s] = [l \in LocalSeqs |-> IF l \in L THEN [st |-> "rej", seq |-> 0] ELSE @[l]]]

Reject(s, layer) ==
    LET doomed == Doomed(s, {layer.lseq})
    IN  /\ IF DeliveryMode = "atomic"
           THEN Refuse(s, doomed) /\ Drop(s, doomed)
           ELSE Refuse(s, {layer.lseq}) /\ UNCHANGED <<known, pend>>
        /\ UNCHANGED log

NamesUnaccepted(s, layer) == \E l \in Names(layer) : ~Accepted(s, l)

\* The server judges the session's oldest layer that has no verdict.
Process(s) ==
    LET waiting == SelectSeq(pend[s], LAMBDA it : res[s][it.lseq].st = "none")
        layer   == Head(waiting)
    IN  /\ waiting # <<>>
        /\ IF NamesUnaccepted(s, layer) THEN Reject(s, layer)
           ELSE IF \A read \in layer.reads : ~IsStale(s, read) THEN Accept(s, layer, layer.writes, {})
           ELSE IF IdentityMode = "elide" /\ IsIdentity(s, layer) THEN Accept(s, layer, {}, layer.writes)
           ELSE Reject(s, layer)
        /\ UNCHANGED <<localrej, nextLocal, csn, built>>

------------------------------------------------------------------------------

Init ==
    /\ log = <<>>
    /\ pend = [s \in Sessions |-> <<>>]
    /\ res = [s \in Sessions |-> [l \in LocalSeqs |-> [st |-> "none", seq |-> 0]]]
    /\ known = [s \in Sessions |-> [l \in LocalSeqs |-> "none"]]
    /\ localrej = [s \in Sessions |-> {}]
    /\ nextLocal = [s \in Sessions |-> 1]
    /\ csn = [s \in Sessions |-> 0]
    /\ built = 0

Next ==
    \/ \E s \in Sessions : \E R \in ReadChoices : \E W \in WriteChoices : \E v \in Values :
           Build(s, R, W, v)
    \/ \E s \in Sessions : Process(s)
    \/ \E s \in Sessions : Deliver(s)
    \/ \E s \in Sessions : Integrate(s)

Spec == Init /\ [][Next]_vars

------------------------------------------------------------------------------
(* What should always be true *)

TypeOK ==
    /\ built \in 0..MaxTotal
    /\ Len(log) <= built
    /\ \A s \in Sessions : csn[s] \in 0..Len(log)
    /\ known \in [Sessions -> [LocalSeqs -> {"none", "acc", "rej"}]]
    /\ localrej \in [Sessions -> SUBSET LocalSeqs]

Seqs        == 1..Len(log)
WritingSeqs == {i \in Seqs : log[i].writes # {}}

\* Entry i saw exactly the writers below it: no phantom, and no missed write.
SawItsWriters(i) ==
    \A read \in log[i].reads :
        read.obsC \cup {res[log[i].sess][l].seq : l \in read.obsP} = Writers(read.path, i - 1)

\* INV-1
ReadCoherence == \A i \in Seqs : SawItsWriters(i)

\* Too strong under elision, where the writers may differ while the content agrees.
ReadCoherenceOfWrites == \A i \in WritingSeqs : SawItsWriters(i)

\* INV-1 under elision.
ContentCoherence ==
    \A i \in WritingSeqs : \A read \in log[i].reads :
        ValuesAt(read.obsC \cup AcceptedSeqs(log[i].sess, read.obsP)) = Content(read.path, i - 1)

ElidedUnchanged == \A i \in Seqs : \A p \in log[i].elided : log[i].val \in Content(p, i - 1)

\* INV-4: nothing is accepted on top of a refused commit.
CascadeTotality == \A i \in Seqs : \A l \in Names(log[i]) : Accepted(log[i].sess, l)

\* INV-5: a session's commits land in the order that it built them.
MonotonicResolution ==
    \A s \in Sessions : \A k, l \in LocalSeqs :
        (k < l /\ Accepted(s, k) /\ Accepted(s, l)) => res[s][k].seq < res[s][l].seq

\* INV-6: what a client has dropped, the server has not accepted.
AcceptedVersusDropped == \A s \in Sessions : \A l \in localrej[s] : ~Accepted(s, l)

------------------------------------------------------------------------------
(* What should eventually be true. From here on, the definitions are         *)
(* Diverge's, not Common Tools'.                                             *)
(*                                                                           *)
(* P ~> Q is "whenever P is true, Q is true then or later". WF_vars(A), weak *)
(* fairness, excludes a run in which A stays enabled and is never taken.     *)

\* This reads known, not res: a client can drop a commit before the server judges it.
EveryCommitIsDecided ==
    \A s \in Sessions, l \in LocalSeqs : (l < nextLocal[s]) ~> (known[s][l] # "none")

\* Only the system's steps are fair. A client need never build a commit.
ProcessFairness == \A s \in Sessions : WF_vars(Process(s))
DeliverFairness == \A s \in Sessions : WF_vars(Deliver(s))

FairSpec == Spec /\ ProcessFairness /\ DeliverFairness
==============================================================================

-------------------------- MODULE PendingStacksView --------------------------
(* What PendingStacks looks like. A commit is called s1.2: its session, and  *)
(* its localSeq. A log position is called #3.                                *)
EXTENDS Views

CONSTANTS Sessions, Paths, Values, MaxTotal, IdentityMode, ViewMode
VARIABLES log, pend, res, known, csn, built

Max(numbers) == CHOOSE n \in numbers : \A m \in numbers : m <= n

Commit(s, l)    == <<s, ".", l>>
Entry(i)        == Commit(log[i].sess, log[i].lseq)
Face(s)         == Avatar(s, Rank(s, Sessions))
Layers(s)       == {pend[s][i] : i \in 1..Len(pend[s])}
Numbers(layers) == {layer.lseq : layer \in layers}
Writers(p, n)   == {i \in 1..n : p \in log[i].writes}
ValuesAt(seqs)  == {log[i].val : i \in seqs}
Named(set)      == Listed(Sorted(set), "nothing")

\* With only one value, values say nothing.
Valued(v) == When(Cardinality(Values) > 1, <<" = ", v>>)

\* What s shows at p: confirmed contributors c, as seqs, and pending ones p, as localSeqs.
Shown(s, p) ==
    LET own      == {layer \in Layers(s) : p \in layer.writes}
        intended == {layer \in own : \/ ViewMode = "intended"
                                     \/ ViewMode = "intendedRead" /\ \E read \in layer.reads : read.path = p}
        base     == (CHOOSE layer \in intended : layer.lseq = Max(Numbers(intended))).shown[p]
    IN  IF intended = {} THEN [c |-> Writers(p, csn[s]), p |-> Numbers(own)]
        ELSE [c |-> base.c, p |-> Numbers(own) \cup base.p]

------------------------------------------------------------------------------
(* Screens *)

Does(commit, writes) ==
    <<When(commit.reads # {}, <<"read ", Named({read.path : read \in commit.reads}), ", ">>),
      "writes ", Named(writes), Valued(commit.val)>>

BuildButton(label, s, R, p) ==
    Button(label, <<"build", s, "read", R, "write", p, Sorted(Values)[1]>>,
           <<"The model allows ", Counted(MaxTotal, "commit", "commits")>>)

PathRow(s, p) ==
    LET shown == Shown(s, p)
        ValueOf(l) == Each({layer \in Layers(s) : layer.lseq = l}, LAMBDA layer : Valued(layer.val))
    IN  Row(p, p) @@ [
            chips   |-> <<Each(shown.c, LAMBDA i : Chip(<<Entry(i), Valued(log[i].val), " confirmed">>, "good")),
                          Each(shown.p, LAMBDA l : Chip(<<Commit(s, l), ValueOf(l), " pending">>, "pending"))>>,
            buttons |-> <<BuildButton("Write", s, {}, p), BuildButton("Read + write", s, {p}, p)>>]

LayerRow(s, layer) ==
    Row(layer.lseq, Commit(s, layer.lseq)) @@ [
        detail |-> Does(layer, layer.writes),
        chips  |-> <<IF known[s][layer.lseq] = "acc" THEN Chip("accepted, awaits the log", "good")
                     ELSE Chip("no verdict yet", "pending")>>]

PhoneOf(s) ==
    LET dropped == {l \in 1..MaxTotal : known[s][l] = "rej"}
    IN  Phone(<<"Client ", s>>, Face(s), <<
            Section(<<s, "paths">>, "Document", Each(Paths, LAMBDA p : PathRow(s, p)), ""),
            Section(<<s, "stack">>, "Stack, oldest first",
                    Map(pend[s], LAMBDA layer : LayerRow(s, layer)), "Nothing pending")>>)
        @@ [status |-> IF csn[s] = 0 THEN "Has none of the log" ELSE <<"Has the log up to #", csn[s]>>,
            footer |-> <<"Refused: ", Listed(Each(dropped, LAMBDA l : Commit(s, l)), "nothing")>>]

Phones == Each(Sessions, PhoneOf)

LogRow(i) ==
    Row(i, <<"#", i, " ", Entry(i)>>) @@ [
        avatar |-> Face(log[i].sess),
        detail |-> Does(log[i], log[i].writes \cup log[i].elided),
        chips  |-> When(log[i].elided # {}, Chip("elided", "plain"))]

LagRow(s) ==
    LET unheard == {l \in 1..MaxTotal : res[s][l].st # "none" /\ known[s][l] = "none"}
        Verdict(l) == Chip(<<Commit(s, l), IF res[s][l].st = "acc" THEN " accepted" ELSE " refused", ", not heard">>, "pending")
    IN  Row(s, IF csn[s] = Len(log) THEN <<s, " is up to date">>
               ELSE <<s, " is ", Len(log) - csn[s], " behind">>) @@ [chips |-> Each(unheard, Verdict)]

Server == <<
    Panel("The server's log", <<Section("log", "", [i \in 1..Len(log) |-> LogRow(i)], "Empty")>>),
    Panel("Lag, which is no fault", Each(Sessions, LAMBDA s : Section(<<s, "lag">>, "", <<LagRow(s)>>, "")))>>

------------------------------------------------------------------------------
(* What is wrong: an accepted commit that saw something other than what was.  *)

\* The writers that a read of entry i saw. A layer that was never accepted counts as 0.
SawSeqs(i, read) == read.obsC \cup {res[log[i].sess][l].seq : l \in read.obsP}
WasSeqs(i, read) == Writers(read.path, i - 1)
SawValues(i, read) == ValuesAt(SawSeqs(i, read) \ {0})
WasValues(i, read) == ValuesAt(WasSeqs(i, read))

WritersDiffer(i, read) == SawSeqs(i, read) # WasSeqs(i, read)
ContentDiffers(i, read) == log[i].writes # {} /\ SawValues(i, read) # WasValues(i, read)

Compared(saw, was, Name(_)) ==
    [saw |-> Each(saw, LAMBDA x : IF x \in was THEN Chip(Name(x), "plain") ELSE Chip(<<Name(x), " phantom">>, "bad")),
     was |-> Each(was, LAMBDA x : IF x \in saw THEN Chip(Name(x), "plain") ELSE Chip(<<"missed write: ", Name(x)>>, "bad"))]

EntryMarks(i) == <<Mark("log", i, ""), Mark(<<log[i].sess, "stack">>, log[i].lseq, "")>>

Incoherence(i, read, says) ==
    LET saw == SawSeqs(i, read)
        was == WasSeqs(i, read)
    IN  Finding(says, Each({i} \cup (was \ saw) \cup (saw \ (was \cup {0})), EntryMarks))

Writer(i) == IF i = 0 THEN "a refused commit" ELSE Entry(i)

EachRead(Item(_, _)) == [i \in 1..Len(log) |-> Each(log[i].reads, LAMBDA read : Item(i, read))]

Disagreements == EachRead(LAMBDA i, read :
    LET finding == Incoherence(i, read, <<Entry(i), " was computed from a ", read.path, " that is not the one in the log.">>)
    IN  IF IdentityMode = "elide"
        THEN When(ContentDiffers(i, read), finding @@ Compared(SawValues(i, read), WasValues(i, read), LAMBDA v : v))
        ELSE When(WritersDiffer(i, read), finding @@ Compared(SawSeqs(i, read), WasSeqs(i, read), Writer)))

\* Under elision the writers may differ, and it is the content that has to agree.
Notices == EachRead(LAMBDA i, read :
    LET Chips(seqs) == Each(seqs, LAMBDA j : Chip(<<Writer(j), When(j > 0, Valued(log[j].val))>>, "plain"))
        elided == Finding(<<Entry(i), " read a stale ", read.path, ", but wrote nothing. Under elision that is no bug.">>,
                          <<Mark("log", i, "")>>) @@ [title |-> "Elided"]
        other  == Finding(<<Entry(i), " saw the right content at ", read.path, ". Under elision that is no bug.">>,
                          EntryMarks(i))
                  @@ [title |-> "Other writers", saw |-> Chips(SawSeqs(i, read)), was |-> Chips(WasSeqs(i, read))]
    IN  When(IdentityMode = "elide" /\ WritersDiffer(i, read) /\ ~ContentDiffers(i, read),
             (IF log[i].writes = {} THEN elided ELSE other) @@ [harmless |-> TRUE]))

Group == <<built, " built, ", Len(log), " logged">>

Wording ==
    LET wrong == [short |-> "incoherent", headline |-> "An accepted commit saw what never was",
                  note |-> "It is in the log for good."]
    IN  [ribbon |-> "The log", inFlight |-> "", canHeal |-> wrong, pastHealing |-> wrong,
         agree |-> [short |-> "coherent", headline |-> "Every accepted commit saw the truth"]]

------------------------------------------------------------------------------
(* Steps *)

StepKind == IF built' # built THEN "tap" ELSE "system"

Lane(s, l) == [lane |-> <<s, l>>, laneTitle |-> <<"Commit ", Commit(s, l)>>, tint |-> Rank(s, Sessions)]

\* The session whose part of a variable has changed, and the localSeqs at which it has.
Mover(old, new)     == CHOOSE s \in Sessions : new[s] # old[s]
Moved(old, new, s)  == {l \in 1..MaxTotal : new[s][l] # old[s][l]}
AlsoDropped(s, L, l) ==
    When(L # {l}, <<" ", Listed(Each(L \ {l}, LAMBDA k : Commit(s, k)), ""), ", built on it, goes too.">>)

BuildStep ==
    LET s     == Mover(pend, pend')
        layer == pend'[s][Len(pend'[s])]
        Sees(read) == <<"reads ", read.path, " (where it sees ",
                        Listed(Each(read.obsC, Entry) \o Each(read.obsP, LAMBDA l : Commit(s, l)), "nothing"), ") and ">>
    IN  Lane(s, layer.lseq) @@ [
            label |-> "build", anyTime |-> TRUE,
            key   |-> <<"build", s, "read", {read.path : read \in layer.reads}, "write", layer.writes, layer.val>>,
            says  |-> <<"Client ", s, " stacks commit ", Commit(s, layer.lseq), ", which ",
                        IF layer.reads = {} THEN "blindly " ELSE Each(layer.reads, Sees),
                        "writes ", Named(layer.writes), Valued(layer.val), ".">>]

\* The entries that wrote a read's path, and that the read did not see.
Missed(s, read) == Writers(read.path, Len(log)) \ (read.obsC \cup {res[s][l].seq : l \in read.obsP})

MissedLinks(s, l, read) == Each(Missed(s, read), LAMBDA i :
    [lane |-> <<log[i].sess, log[i].lseq>>, label |-> "accept",
     says |-> <<Entry(i), " wrote ", read.path, " as #", i, ", and ", Commit(s, l), " read ", read.path, " without seeing that write.">>])

\* Why the server found no conflict, if there was one to find.
Oversight(s, read) ==
    LET missed == Missed(s, read)
        names  == Listed(Each(missed, Entry), "")
        elided == {l \in read.obsP : res[s][l].st = "acc" /\ read.path \in log[res[s][l].seq].elided}
    IN  IF IdentityMode = "elide"
        THEN When(elided # {}, <<" It saw ", Listed(Each(elided, LAMBDA l : Commit(s, l)), ""), " as a writer of ", read.path,
                                 ", but that write was elided.">>)
        ELSE When(missed # {},
             IF \E j \in missed : j > read.cbasis
             THEN <<" Its scan for conflicts started after its dependency at #", res[s][Max(read.deps)].seq,
                    ", and so skipped ", names, ".">>
             ELSE <<" The scan finds no foreign write after its basis, but its own blind write had hidden ", names, " from it.">>)

ProcessStep ==
    LET s     == Mover(res, res')
        L     == Moved(res, res', s)
        l     == Sorted(L)[1]
        layer == CHOOSE it \in Layers(s) : it.lseq = l
        named == UNION {read.deps : read \in layer.reads}
        paths == Named({read.path : read \in layer.reads})
    IN  Lane(s, l) @@ [links |-> Each(layer.reads, LAMBDA read : MissedLinks(s, l, read))] @@
        CASE log' = log ->
                [label |-> "reject",
                 says  |-> <<"The server refuses ", Commit(s, l), ": ",
                             IF \E k \in named : res[s][k].st # "acc" THEN "it builds on a refused commit."
                             ELSE <<paths, " has been written since it was read.">>, AlsoDropped(s, L, l)>>]
          [] log'[Len(log')].elided # {} ->
                [label |-> "elide",
                 says  |-> <<Commit(s, l), " read a stale ", paths, ", but would change nothing, so the server accepts it as #",
                             Len(log'), " without its writes.">>]
          [] OTHER ->
                [label |-> "accept",
                 says  |-> <<"The server accepts ", Commit(s, l), " as #", Len(log'), ".",
                             Each(layer.reads, LAMBDA read : Oversight(s, read))>>]

DeliverStep ==
    LET s == Mover(known, known')
        L == Moved(known, known', s)
        l == Sorted(L)[1]
    IN  Lane(s, l) @@ [
            label |-> "hear",
            says  |-> <<"Client ", s, " hears that ", Commit(s, l),
                        IF known'[s][l] = "acc" THEN " was accepted."
                        ELSE <<" was refused, and drops it.", AlsoDropped(s, L, l)>>>>]

IntegrateStep ==
    LET s == Mover(csn, csn')
        i == csn'[s]
        shownNext == [client \in Sessions, p \in Paths |-> Shown(client, p)]'
    IN  [lane |-> s, laneTitle |-> <<s, " catches up">>, tint |-> Rank(s, Sessions), label |-> <<"take #", i>>,
         says |-> <<"Client ", s, " integrates #", i,
                    IF log[i].sess = s THEN <<", its own ", Entry(i), ", which leaves the stack.">>
                    ELSE <<", which is ", Entry(i),
                           When(\E p \in log[i].writes : i \notin shownNext[s, p].c, ", but its own layer still hides that write"), ".">>>>]

Step ==
    CASE built' # built -> BuildStep
      [] res' # res     -> ProcessStep
      [] known' # known -> DeliverStep
      [] OTHER          -> IntegrateStep
==============================================================================

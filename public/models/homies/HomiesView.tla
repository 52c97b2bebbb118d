------------------------------ MODULE HomiesView ------------------------------
(* What Homies looks like. A phone shows its own rider's document, as a       *)
(* refresh would show it now.                                                 *)
EXTENDS Views

CONSTANTS Riders, SendSlots, AcceptSlots, RejectSlots, RemoveSlots, AtomicOps, PurgeOnRemove
VARIABLES homies, recv, sent, op, gen, reqGen, ghostWrite, resurrect

N(u)      == Upper(u)
Rider(u)  == <<"Rider ", N(u)>>
Face(u)   == Avatar(N(u), Rank(u, Riders))
Others(u) == Riders \ {u}

Lists(u, v) == homies[u][v] > 0

\* Item(v, copy) for each copy of each rider in u's array.
Copies(table, u, Item(_, _)) == Each(Riders, LAMBDA v : [copy \in 1..table[u][v] |-> Item(v, copy)])

-------------------------------------------------------------------------------
(* Screens *)

Tap(label, call, u, v, slots, one, many) ==
    Button(label, <<call, u, v>>, <<"The model allows ", Counted(Cardinality(slots), one, many)>>)

Primary(button) == button @@ [primary |-> TRUE]

RiderRow(key, v, copy, detail, buttons) ==
    Row(key, Rider(v)) @@ [avatar |-> Face(v), detail |-> detail, buttons |-> buttons,
                           chips |-> When(copy > 1, Chip("duplicate", "bad"))]

HomieRow(u, v, copy) ==
    RiderRow(<<v, copy>>, v, copy, "Homie",
             <<Tap("Remove", "remove", u, v, RemoveSlots, "removal", "removals")>>)

ReceivedRow(u, v, copy) ==
    RiderRow(<<"from", v, copy>>, v, copy, "Wants to be homies",
             <<Primary(Tap("Accept", "accept", u, v, AcceptSlots, "accept", "accepts")),
               Tap("Decline", "reject", u, v, RejectSlots, "decline", "declines")>>)

SentRow(v, copy) == RiderRow(<<"to", v, copy>>, v, copy, "Request sent", <<>>)

StrangerRow(u, v) ==
    RiderRow(v, v, 1, "Stranger", <<Primary(Tap("Add", "send", u, v, SendSlots, "send", "sends"))>>)

Strangers(u) == {v \in Others(u) : homies[u][v] + recv[u][v] + sent[u][v] = 0}

PhoneOf(u) ==
    Phone(Rider(u), Face(u), <<
        Section(<<u, "homies">>, "Homies",
                Copies(homies, u, LAMBDA v, copy : HomieRow(u, v, copy)), "None yet"),
        Section(<<u, "requests">>, "Requests",
                <<Copies(recv, u, LAMBDA v, copy : ReceivedRow(u, v, copy)),
                  Copies(sent, u, SentRow)>>, "None"),
        Section(<<u, "find">>, "Find riders",
                Each(Strangers(u), LAMBDA v : StrangerRow(u, v)), "Nobody new")>>)
    @@ [footer |-> <<"Can message: ", Listed(Each({v \in Riders : Lists(u, v)}, Rider), "nobody")>>]

Phones == Each(Riders, PhoneOf)

Array(name, table, u) ==
    Row(name, name) @@ [chips |-> Copies(table, u, LAMBDA v, copy : Chip(v, "plain"))]

Document(u) ==
    Section(<<u, "document">>, <<"users/", u>>,
            <<Array("homies", homies, u), Array("received", recv, u), Array("sent", sent, u)>>, "")

Server == <<Panel("Database", Each(Riders, Document)) @@ [code |-> TRUE]>>

-------------------------------------------------------------------------------
(* What is wrong *)

EachPair(Item(_, _)) == Each(Riders, LAMBDA u : Each(Others(u), LAMBDA v : Item(u, v)))

HomieMark(u, v, absent) == Mark(<<u, "homies">>, <<v, 1>>, absent)

OneSidedFriendship(u, v) ==
    When(Lists(u, v) /\ ~Lists(v, u),
         Finding(<<N(u), " lists ", N(v), " as a homie. ", N(v), " does not list ", N(u), ".">>,
                 <<HomieMark(u, v, ""), HomieMark(v, u, <<Rider(u), " is not here">>)>>))

OneSidedRequest(u, v) ==
    When((sent[u][v] > 0) # (recv[v][u] > 0),
         Finding(IF sent[u][v] > 0
                 THEN <<N(u), " is waiting on a request that ", N(v), " does not have.">>
                 ELSE <<N(v), " has a request that ", N(u), "'s phone does not show as sent.">>,
                 <<Mark(<<u, "requests">>, <<"to", v, 1>>, <<"No request to ", Rider(v)>>),
                   Mark(<<v, "requests">>, <<"from", u, 1>>, <<"No request from ", Rider(u)>>)>>))

Disagreements == <<EachPair(OneSidedFriendship), EachPair(OneSidedRequest)>>

Duplicates(u, v) == <<
    When(homies[u][v] > 1,
         Finding(<<N(u), " lists ", N(v), " more than once: $push does not look before it adds.">>,
                 <<Mark(<<u, "homies">>, <<v, 2>>, "")>>) @@ [title |-> "Duplicate homie"]),
    When(recv[u][v] > 1 \/ sent[v][u] > 1,
         Finding(<<N(v), "'s request to ", N(u), " is stored more than once: $push does not look before it adds.">>,
                 <<Mark(<<u, "requests">>, <<"from", v, 2>>, ""),
                   Mark(<<v, "requests">>, <<"to", u, 2>>, "")>>) @@ [title |-> "Duplicate request"])>>

\* Under RetrySpec, a running call has pc 0 between a timeout and its retry.
AwaitsRetry(call) == call.st = "run" /\ call.pc = 0

HalfAccepted == {s \in AcceptSlots : op[s].pc = 3 \/ AwaitsRetry(op[s])}

Notices == <<
    When(ghostWrite,
         Finding("A friendship was written for a request that had already been declined or used. On a phone it looks like any other.",
                 Each(HalfAccepted, LAMBDA s : HomieMark(op[s].a, op[s].t, "")))
         @@ [title |-> "Ghost acceptance"]),
    When(resurrect,
         Finding("A request from before a removal was honoured after that removal began.",
                 EachPair(LAMBDA u, v : When(gen[{u, v}] > 0, HomieMark(u, v, ""))))
         @@ [title |-> "Resurrected friendship"]),
    EachPair(Duplicates)>>

Relation(u, v) ==
    CASE Lists(u, v)    -> "homie"
      [] recv[u][v] > 0 -> "invited"
      [] sent[u][v] > 0 -> "asked"
      [] OTHER          -> "stranger"

Group ==
    LET first  == Sorted(Riders)[1]
        second == Sorted(Riders)[2]
    IN  <<Relation(first, second), IF \E u \in Riders : \E v \in Others(u) :
                                         OneSidedFriendship(u, v) # <<>> \/ OneSidedRequest(u, v) # <<>>
                                   THEN " ≠ " ELSE " = ", Relation(second, first)>>

Wording == [
    ribbon |-> "The phones", inFlight |-> "Handlers",
    agree |-> [short |-> "agree", headline |-> "The phones agree"],
    canHeal |-> [short |-> "can still heal", headline |-> "The phones disagree, for now",
                 note |-> "What is in flight can still mend it."],
    pastHealing |-> [short |-> "past healing", headline |-> "The phones disagree, for good",
                     note |-> "What is in flight will leave them apart.",
                     noteAtRest |-> "Nothing is in flight, so nothing will mend it by itself."]]

-------------------------------------------------------------------------------
(* Steps. Each moves one slot, in which A is the caller and T the other rider. *)

Slot == CHOOSE s \in DOMAIN op : op'[s] # op[s]

StepKind ==
    LET s == Slot
    IN  CASE op[s].st = "idle"                          -> "tap"
          [] op'[s].st = "crash" \/ AwaitsRetry(op'[s]) -> "fault"
          [] OTHER                                      -> "system"

Told(label, line, says) ==
    [label |-> label, line |-> When(line > 0, <<"users.js:", line>>), says |-> says]

Doc(u) == <<N(u), "'s document">>

Refusal(A, T) ==
    CASE A = T       -> "riders cannot ask themselves."
      [] Lists(T, A) -> <<N(T), " already lists ", N(A), ".">>
      [] OTHER       -> <<N(T), " already has a request from ", N(A), ".">>

SendTold(pc, A, T, stops) ==
    CASE AtomicOps /\ recv' = recv ->
            Told("refused", 0, <<"The send's transaction changes nothing: ", Refusal(A, T)>>)
      [] AtomicOps ->
            Told("commit", 0, <<"One transaction puts ", N(A), "'s request in both documents.">>)
      [] pc = 1 /\ stops ->
            Told("refused", IF A = T THEN 483 ELSE 488, <<"The send is refused: ", Refusal(A, T)>>)
      [] pc = 1 ->
            Told("check", 488, <<"The send checks ", Doc(T), ", finds no friendship or request from ", N(A), ", and goes on.">>)
      [] pc = 2 ->
            Told(<<"write ", T>>, 510,
                 <<"The send's first write lands: ", Doc(T), " gains a request from ", N(A),
                   When(recv[T][A] > 0, ", though it has one already"), ".">>)
      [] pc = 3 ->
            Told(<<"write ", A>>, 523,
                 <<"The send's second write lands: ", Doc(A), " records the request as sent",
                   When(recv[T][A] = 0, <<", though ", N(T), " no longer has it">>), ".">>)

AcceptTold(pc, A, T, g) ==
    LET severed == gen[{A, T}] > (IF AtomicOps THEN reqGen[A][T] ELSE g)
        Gains(u, v, requests) == <<Doc(u), " gains ", N(v), When(Lists(u, v), " a second time"),
                                   When(requests[u][v] > 0, ", and loses the request"), ".">>
    IN  CASE pc = 1 /\ recv[A][T] = 0 ->
                Told("refused", IF AtomicOps THEN 0 ELSE 601, <<"The accept finds no request from ", N(T), ", and stops.">>)
          [] AtomicOps ->
                Told("commit", 0, <<"One transaction uses up ", N(T), "'s request",
                                    When(severed, ", which is older than the removal,"),
                                    " and makes ", N(A), " and ", N(T), " homies", When(severed, " again"), ".">>)
          [] pc = 1 ->
                Told("check", 601, <<"The accept checks ", Doc(A), ", finds the request from ", N(T), ", and goes on.">>)
          [] pc = 2 ->
                Told(<<"write ", A>>, 611,
                     <<"The accept's first write lands",
                       CASE recv[A][T] = 0 -> ", though the request is gone by now"
                         [] severed -> ", though a removal came after the request" [] OTHER -> "",
                       ": ", Gains(A, T, recv)>>)
          [] pc = 3 ->
                Told(<<"write ", T>>, 619,
                     <<"The accept's second write lands",
                       When(severed, IF \A r \in RemoveSlots : op[r].st \in {"idle", "done"}
                                     THEN ", after a removal has finished" ELSE ", though a removal has begun"),
                       ": ", Gains(T, A, sent)>>)

RejectTold(pc, A, T) ==
    CASE AtomicOps ->
            Told("commit", 0, IF recv[A][T] > 0
                              THEN <<"One transaction takes ", N(T), "'s request out of both documents.">>
                              ELSE <<"The decline's transaction finds no request from ", N(T), " to take out.">>)
      [] pc = 1 ->
            Told(<<"pull ", A>>, 645,
                 <<"The decline's first write ", IF recv[A][T] > 0 THEN <<"takes ", N(T), "'s request out of ">>
                                                 ELSE <<"finds no request from ", N(T), " in ">>, Doc(A), ".">>)
      [] pc = 2 ->
            Told(<<"pull ", T>>, 653,
                 <<"The decline's second write ", IF sent[T][A] > 0 THEN "takes the sent request out of "
                                                  ELSE "finds no sent request in ", Doc(T), ".">>)

RemoveTold(pc, A, T) ==
    LET pending == recv[A][T] + recv[T][A] > 0
        Pulls(u, v) == IF Lists(u, v) THEN <<"takes ", N(v), " out of ", Doc(u), ".">>
                       ELSE <<"finds nothing to take out: ", Doc(u), " does not list ", N(v), ".">>
    IN  CASE AtomicOps ->
                Told("commit", 0,
                     <<IF Lists(A, T) THEN "One transaction ends the friendship in both documents"
                       ELSE "The removal's transaction finds no friendship to end",
                       When(pending, IF PurgeOnRemove THEN ", and deletes what requests are pending"
                                     ELSE ", and leaves a request pending"), ".">>)
          [] pc = 1 -> Told(<<"pull ", A>>, 757, <<"The removal's first write ", Pulls(A, T)>>)
          [] pc = 2 -> Told(<<"pull ", T>>, 762, <<"The removal's second write ", Pulls(T, A)>>)

Handler(s, A, T) ==
    CASE s \in SendSlots ->
            [key |-> "send", noun |-> "send", verb |-> " asks ", route |-> "POST /users/:id/homie-request",
             tap |-> IF A = T THEN " sends a request to themselves."
                     ELSE <<" taps Add, to ask ", N(T), " to be homies.">>,
             plan |-> <<"check", <<"write ", T>>, <<"write ", A>>>>]
      [] s \in AcceptSlots ->
            [key |-> "accept", noun |-> "accept", verb |-> " accepts ", route |-> "POST /users/:id/accept-homie",
             tap |-> <<" taps Accept on a request from ", N(T), ".">>,
             plan |-> <<"check", <<"write ", A>>, <<"write ", T>>>>]
      [] s \in RejectSlots ->
            [key |-> "reject", noun |-> "decline", verb |-> " declines ", route |-> "POST /users/:id/reject-homie",
             tap |-> <<" taps Decline on a request from ", N(T), ".">>,
             plan |-> <<<<"pull ", A>>, <<"pull ", T>>>>]
      [] s \in RemoveSlots ->
            [key |-> "remove", noun |-> "removal", verb |-> " removes ", route |-> "DELETE /users/homie/:id",
             tap |-> <<" taps Remove on ", N(T), ".">>,
             plan |-> <<<<"pull ", A>>, <<"pull ", T>>>>]

Step ==
    LET s       == Slot
        kind    == StepKind
        call    == IF kind = "tap" THEN op'[s] ELSE op[s]
        A       == call.a
        T       == call.t
        handler == Handler(s, A, T)
        plan    == IF AtomicOps THEN <<"commit">> ELSE handler.plan
        stops   == op'[s].st # "run"
        remainingSteps ==
            IF AwaitsRetry(op'[s]) THEN <<"retry", plan[Len(plan)]>> ELSE SubSeq(plan, op'[s].pc, Len(plan))
        told    ==
            CASE kind = "tap" ->
                    [label |-> "tap", line |-> handler.route, says |-> <<N(A), handler.tap>>,
                     key |-> <<handler.key, A, T>>]
              [] AwaitsRetry(op'[s]) ->
                    [label |-> "timeout", key |-> <<"timeout", handler.key, A, T>>,
                     says |-> <<"The accept's second write times out, and ", Doc(T), " is unchanged.">>]
              [] AwaitsRetry(call) /\ ~stops ->
                    Told("retry", 0, <<"The accept retries its write to ", Doc(T), ".">>)
              [] kind = "fault" ->
                    [label |-> "crash", key |-> <<"crash", handler.key, A, T>>,
                     says |-> <<"The server crashes during ", N(A), "'s ", handler.noun,
                                IF ~AtomicOps /\ (call.pc = Len(plan) \/ AwaitsRetry(call))
                                THEN ", between its two writes. The second will never be made."
                                ELSE ", before it has written anything.">>]
              [] s \in SendSlots   -> SendTold(call.pc, A, T, stops)
              [] s \in AcceptSlots -> AcceptTold(call.pc, A, T, call.g)
              [] s \in RejectSlots -> RejectTold(call.pc, A, T)
              [] s \in RemoveSlots -> RemoveTold(call.pc, A, T)
    IN  told @@ [lane |-> s, laneTitle |-> <<N(A), handler.verb, N(T)>>, tint |-> Rank(A, Riders),
                 toCome |-> When(~stops, Map(remainingSteps, Whole))]
===============================================================================

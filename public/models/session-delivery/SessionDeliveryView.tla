------------------------- MODULE SessionDeliveryView -------------------------
(* What SessionDelivery looks like: what the phone holds, beside what the    *)
(* server believes that it holds.                                            *)
EXTENDS Views

CONSTANTS Docs, MaxWrites, Mode
VARIABLES seq, ver, union, mem, rep, connected, alive, losses, resets, justReconnected, redundant

Version(n) == IF n = 0 THEN "no copy" ELSE <<"version ", n>>
Wanted(d)  == IF d \in union THEN ver[d] ELSE 0
Named(set) == Listed(Sorted(set), "nothing")

------------------------------------------------------------------------------
(* Screens *)

DocumentRow(d, version) ==
    Row(d, <<"Document ", d>>) @@ [
        detail |-> IF version = 0 THEN "No copy" ELSE <<"Version ", version>>,
        chips  |-> When(d \notin union, Chip("not watched", "plain"))]

HeldRow(d) ==
    DocumentRow(d, rep[d]) @@ [buttons |-> When(d \in union, Button("Unwatch", <<"unwatch", d>>, "The phone is offline"))]

Phones == <<
    Phone("The phone", Avatar("P", 1), <<Section("held", "What it holds", Each(Docs, HeldRow), "")>>)
    @@ [status |-> IF connected THEN "Online" ELSE "Offline", footer |-> <<"Watching: ", Named(union)>>],

    Phone("The server's belief", Avatar("S", 2),
          <<Section("believed", "What it remembers sending", Each(Docs, LAMBDA d : DocumentRow(d, mem[d])), "")>>)
    @@ [status |-> IF alive THEN "Session alive" ELSE "Session expired", imagined |-> TRUE,
        footer |-> IF Mode = "memory" THEN "A catch-up trusts this" ELSE "A catch-up asks the phone instead"]>>

TrueRow(d) ==
    Row(d, <<"Document ", d>>) @@ [
        detail  |-> IF ver[d] = 0 THEN "Never written" ELSE <<"Version ", ver[d]>>,
        buttons |-> <<Button("Write", <<"write", d>>, <<"The model allows ", Counted(MaxWrites, "write", "writes")>>)>>]

MisbeliefRow(d) ==
    Row(d, <<"Document ", d>>) @@ [detail |-> <<"The phone has ", Version(rep[d]), "; the server believes ", Version(mem[d])>>]

Server == <<
    Panel("The true versions", <<Section("true", "", Each(Docs, TrueRow), "")>>),
    Panel("Where belief and phone differ",
          <<Section("differ", "", Each({d \in Docs : rep[d] # mem[d]}, MisbeliefRow), "Nowhere")>>)>>

------------------------------------------------------------------------------
(* What is wrong *)

Wrong == {d \in Docs : justReconnected /\ rep[d] # Wanted(d)}

Disagreements == Each(Wrong, LAMBDA d :
    Finding(<<"The catch-up is over, and the phone has ", Version(rep[d]), " of ", d, ". It should have ", Version(Wanted(d)), ".">>,
            <<Mark("held", d, ""), Mark("believed", d, "")>>))

Notices ==
    When(redundant, Finding("A catch-up sent what the phone already held. The result is right, but the download was wasted.", <<>>)
                    @@ [title |-> "Redundant delivery"])

Group ==
    <<CASE Wrong # {} -> "out of date" [] connected -> "online" [] alive -> "offline" [] OTHER -> "expired",
      When(Wrong = {} /\ rep # mem, ", belief off")>>

Wording ==
    LET wrong == [short |-> "out of date", headline |-> "The reconnect left the phone out of date",
                  note |-> <<"The server believes it is done. It sends a watched document again only after ",
                             "another write to it, or after a disconnect, an expiry and a reconnect.">>]
    IN  [ribbon |-> "Convergence", inFlight |-> "", canHeal |-> wrong, pastHealing |-> wrong,
         agree |-> [short |-> "no alarm", headline |-> "No alarm"]]

------------------------------------------------------------------------------
(* Steps *)

IsLost == losses' # losses

StepKind ==
    CASE seq' # seq \/ union' # union -> IF IsLost THEN "faultyTap" ELSE "tap"
      [] ~connected /\ connected'     -> "system"
      [] OTHER                        -> "fault"

WriteStep ==
    LET d == CHOOSE it \in Docs : ver'[it] # ver[it]
    IN  [lane |-> <<"write", seq'>>, laneTitle |-> <<"Write to ", d>>, key |-> <<"write", d>>, tint |-> 2,
         label |-> IF IsLost THEN "push lost" ELSE "write",
         says  |-> <<"Someone writes version ", seq', " of ", d,
                     CASE IsLost          -> ". The push is lost, but the server remembers sending it."
                       [] d \notin union  -> ", which the phone no longer watches."
                       [] ~connected      -> " while the phone is offline."
                       [] OTHER           -> ", and the server pushes it to the phone.">>]

UnwatchStep ==
    LET d == CHOOSE it \in union : it \notin union'
    IN  [lane |-> <<"unwatch", d>>, laneTitle |-> <<"Unwatch ", d>>, key |-> <<"unwatch", d>>, tint |-> 1,
         label |-> IF IsLost THEN "push lost" ELSE "unwatch",
         says  |-> <<"The phone stops watching ", d,
                     IF IsLost THEN ". The push that removes its copy is lost."
                     ELSE ", and the server has it drop any copy.">>]

OfSession(label, says) ==
    [lane |-> "session", laneTitle |-> "The session", key |-> label, label |-> label, says |-> says]

ReconnectStep ==
    LET base    == IF Mode = "holdings" THEN rep ELSE mem
        sends   == {d \in Docs : base[d] # Wanted(d)}
        wasted  == {d \in sends \cap union : rep[d] = ver[d]}
        skipped == {d \in Docs : rep'[d] # Wanted(d)}
    IN  OfSession("reconnect", <<
            "The phone reconnects",
            CASE Mode = "holdings" -> " and declares what it holds. The server"
              [] alive             -> ". The server goes by what it remembers sending: it"
              [] OTHER             -> ". With no session to go by, the server",
            IF sends = {} THEN " sends nothing" ELSE <<IF sends \subseteq union THEN " sends " ELSE " updates ", Named(sends)>>,
            When(wasted # {}, <<", though the phone already holds ", Named(wasted)>>),
            When(skipped # {}, <<", and skips ", Named(skipped)>>), ".">>)

Step ==
    CASE seq' # seq       -> WriteStep
      [] union' # union   -> UnwatchStep
      [] resets' # resets -> [lane |-> "storage", laneTitle |-> "The phone's storage", key |-> "reset", label |-> "reset",
                              says |-> "The phone loses all that it held, and the server is not told."]
      [] connected        -> OfSession("disconnect", "The connection drops.")
      [] ~connected'      -> OfSession("expire", "The server gives the session up, and forgets what it sent.")
      [] OTHER            -> ReconnectStep
==============================================================================

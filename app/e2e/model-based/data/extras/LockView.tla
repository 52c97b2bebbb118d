---- MODULE LockView ----
EXTENDS Views
VARIABLES locked, entries

Server == <<Panel(<<"Entries: ", entries>>, <<>>)>>
====

"""The only way to change a table's state. Each module makes one family of changes, records them
in the unit of work's entry, and can put them back; `undo` decides whether it should."""

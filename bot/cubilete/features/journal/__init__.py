"""`/undo`, and the list of a table's changes. What every feature writes is in `play.journal`."""

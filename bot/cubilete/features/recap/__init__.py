"""`/history recap`: the story of an evening, or of one fight, from the journal and the rolls."""

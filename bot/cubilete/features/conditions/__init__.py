"""`/condition`: stunned, lame and the like."""

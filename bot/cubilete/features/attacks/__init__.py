"""`/attack`: declaring one, the defence, the hit and putting it right."""

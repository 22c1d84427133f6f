"""`/request`: several players answer on one card."""

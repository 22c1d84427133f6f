"""`/odds` and `/luck`."""

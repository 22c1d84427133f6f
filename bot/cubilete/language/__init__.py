"""The catalogues, and making users' text safe to show."""

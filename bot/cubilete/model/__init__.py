"""Records, replies and errors, as frozen data.

Records are stored under their field names and without their defaults, so neither may change.
"""

"""PostgreSQL. Its driver is optional, so import these modules only once an address asks for it.

Nothing outlives a transaction, neither a lock, a setting nor a prepared statement, so a pooler
such as PgBouncer may give each one a different connection.
"""

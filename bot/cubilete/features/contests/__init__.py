"""`/opposed`: two sides, and dice only once both have committed."""

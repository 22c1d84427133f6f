"""What each release stored and promised. `python -m tests.releases` records the current one."""

"""One module for each family of commands: who may, what happens, and which reply."""

"""What every command runs on. It knows no game."""

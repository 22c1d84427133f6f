"""A Discord dice bot for the quick d20 and D# system, and for Sistema Sombra."""

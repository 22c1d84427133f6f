"""The records that are stored, the replies that are sent, and the errors and limits of both."""

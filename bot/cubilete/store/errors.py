"""The drivers' errors, which SQLAlchemy wraps unless a statement went straight to the driver."""

from sqlalchemy.exc import DBAPIError


def cause_of(error: Exception) -> BaseException | None:
    return error.orig if isinstance(error, DBAPIError) else error

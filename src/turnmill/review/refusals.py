"""Requests that the page handles in its own way."""

from turnmill.errors import TurnmillError


class Stale(TurnmillError):
    """It is no longer as the reviewer saw it."""


class Unknown(TurnmillError):
    """No dialogue has the address."""

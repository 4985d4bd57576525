"""Errors that users see as one short message."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# The exit status of a passing fault: EX_TEMPFAIL of sysexits.h.
PASSING_FAULT = 75


class TurnmillError(Exception):
    """A fault that the user can mend. The message names the cause and never quotes a source."""


class PassingError(TurnmillError):
    """A fault that may clear by itself, such as an endpoint that is down. Schedules retry it."""


def missing_extra(what: str, extra: str) -> TurnmillError:
    """The advice gives a path, since an index may have a stranger's package of this name."""
    return TurnmillError(
        f"{what} needs the extra '{extra}'. In a clone of Turnmill, run: pip install '.[{extra}]'"
    )


@contextmanager
def withholding() -> Iterator[None]:
    """Around code that holds raw text: an unforeseen error names its place, but not its message."""
    try:
        yield
    except (TurnmillError, BrokenPipeError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise OSError(error.errno, error.strerror) from None
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise TurnmillError(
            f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}. This is a "
            "fault in Turnmill; its message is withheld because it could quote a source."
        ) from None

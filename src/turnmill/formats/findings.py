"""What the readers recognized, for `turnmill inspect`. In a build nobody listens."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal

TYPE = "type of message"
Topic = Literal["format", "encoding", "layout", "columns", "rows", "keys", "roles", "types"]
Findings = list[tuple[Topic, Any]]

_findings: ContextVar[Findings | None] = ContextVar("findings", default=None)


def is_watched() -> bool:
    return _findings.get() is not None


def report(topic: Topic, value: Any) -> None:
    if (findings := _findings.get()) is not None:
        findings.append((topic, value))


@contextmanager
def watching() -> Iterator[Findings]:
    """The findings hold raw text."""
    findings: Findings = []
    token = _findings.set(findings)
    try:
        yield findings
    finally:
        _findings.reset(token)


def use_of_mark(kind: str) -> str:
    """What `inspect` calls a column that says something of each message."""
    return TYPE if kind == "kind" else f"is {kind}"

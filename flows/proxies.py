"""Keeps the environment's proxies from Prefect's client, and hands them back to what needs them.

The client sets up every proxy that is named, even one that `no_proxy` spares it, and fails on a
kind that it does not know. Only `no_proxy=*` stops that.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

USERS_OWN = "TURNMILL_NO_PROXY"


def bypass_proxies() -> None:
    """For this process and its children, outside `users_proxies`."""
    os.environ.setdefault(USERS_OWN, os.environ.get("no_proxy", os.environ.get("NO_PROXY", "")))
    os.environ["no_proxy"] = "*"


@contextmanager
def users_proxies() -> Iterator[None]:
    if USERS_OWN not in os.environ:
        yield
        return
    os.environ["no_proxy"] = os.environ[USERS_OWN]
    try:
        yield
    finally:
        bypass_proxies()

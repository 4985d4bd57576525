"""The build: one Prefect task for each stage, which has DVC reproduce it if it is stale."""

import os
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from prefect import flow, get_run_logger, task
from prefect.artifacts import create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.states import Cancelled, State

from turnmill.console import say
from turnmill.errors import PassingError, TurnmillError
from turnmill.flows.passes import run_in_passes
from turnmill.flows.prepare import BUSY, building
from turnmill.flows.summary import key_figures, show_summary, stage_row
from turnmill.flows.versions import (
    commit_release,
    push_release,
    reproduce,
    require_remote,
)
from turnmill.runner.locks import BusyError
from turnmill.runner.orphans import PARENT_VARIABLE, exit_with_build
from turnmill.runner.stage import Stage
from turnmill.tasks.table import CHECK_SOURCES, stages_until
from turnmill.workspace import Workspace


def _is_passing(_task: Any, _run: Any, state: State[Any]) -> bool:
    return isinstance(state.data, PassingError)


@task(name=CHECK_SOURCES, cache_policy=NO_CACHE, retry_condition_fn=_is_passing)
def check_sources(root: str) -> None:
    reproduce(Path(root), CHECK_SOURCES, force=True)


@task(cache_policy=NO_CACHE, retry_condition_fn=_is_passing)
def run_stage(root: str, stage: str) -> dict[str, Any]:
    start = time.monotonic()
    seconds = time.monotonic() - start if reproduce(Path(root), stage) else None
    row = stage_row(Workspace(Path(root)).manifest(stage), seconds)
    get_run_logger().info("%s", row)
    return row


@task(cache_policy=NO_CACHE, retry_condition_fn=_is_passing)
def push(root: str) -> None:
    push_release(Path(root))


@flow(name="turnmill-build", persist_result=False)
def build(
    root: str,
    until: str | None = None,
    commit: bool = False,
    tag: bool = False,
    dvc_push: bool = False,
    retry_delays: list[float] | None = None,
) -> State[Any] | None:
    """Only paths and counts reach Prefect. A passing fault is retried after each of the delays."""
    is_scheduled = PARENT_VARIABLE in os.environ
    exit_with_build()
    workspace = Workspace(Path(root))
    retries: dict[str, Any] = {
        "retries": len(retry_delays or ()),
        "retry_delay_seconds": retry_delays,
    }
    try:
        with building(workspace):
            if dvc_push:
                require_remote(workspace.root)
            _run_stages(workspace, stages_until(until), retries)
            # A tag promises that its data can be had, so it comes last.
            if dvc_push:
                push.with_options(**retries)(root)
            if (commit or tag) and (name := commit_release(workspace.root, tag)):
                say(f"Tagged {name}")
    except BusyError:
        say(f"{BUSY} This run is cancelled.")
        return Cancelled(message=BUSY)
    except TurnmillError as error:
        # A schedule goes on, so no command ends with the message.
        if is_scheduled:
            say(f"Error: {error}")
        raise
    return None


def _run_stages(workspace: Workspace, stages: list[Stage], retries: dict[str, Any]) -> None:
    root, start = str(workspace.root), datetime.now(UTC)

    def run(stage: Stage) -> dict[str, Any]:
        say(f"[{stages.index(stage) + 1}/{len(stages)}] {stage.name}: {stage.summary.lower()}")
        return run_stage.with_options(name=stage.name, **retries)(root, stage.name)

    check_sources.with_options(**retries)(root)
    rows = run_in_passes(workspace, stages, run)
    create_table_artifact(rows, "turnmill-stages", "Dialogues at each stage")
    create_table_artifact(key_figures(workspace, stages), "turnmill-figures", "Key figures")
    show_summary(workspace, rows, start)

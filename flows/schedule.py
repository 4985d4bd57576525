"""Builds on a timetable: a Prefect deployment of the build flow, served by this process."""

import os
from contextlib import suppress
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import xxhash
from prefect import get_client, serve
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.schedules import Cron, Schedule
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from turnmill.console import say
from turnmill.errors import TurnmillError
from turnmill.flows.build import build
from turnmill.flows.prepare import building
from turnmill.runner.locks import BusyError
from turnmill.runner.orphans import PARENT_VARIABLE
from turnmill.workspace import Workspace

RETRY_DELAYS = [60.0, 600.0, 3600.0]
INTERRUPTED = "The last build was interrupted. The next one resumes its work."


def timetable(cron: str, timezone: str) -> Schedule:
    try:
        ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError):
        raise TurnmillError(f"No time zone '{timezone}'. Give one such as Asia/Shanghai.") from None
    try:
        return Cron(cron, timezone=timezone)
    except ValueError:
        raise TurnmillError(
            f"'{cron}' is not a cron expression. Mondays at 02:00 is '0 2 * * 1'."
        ) from None


def _close_interrupted_runs(workspace: Workspace, name: str) -> None:
    """After a reboot, Prefect would show the run that was going as going for ever."""
    unfinished = {"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}}
    with suppress(BusyError), building(workspace), get_client(sync_client=True) as client:
        for run in client.read_flow_runs(
            deployment_filter=DeploymentFilter.model_validate({"name": {"any_": [name]}}),
            flow_run_filter=FlowRunFilter.model_validate(unfinished),
        ):
            client.set_flow_run_state(run.id, Crashed(message=INTERRUPTED), force=True)
            say(INTERRUPTED)


def serve_builds(workspace: Workspace, schedule: Schedule, url: str, **options: Any) -> None:
    """Run until interrupted. A run that falls due while another is going is cancelled."""
    root = str(workspace.root)
    # Workspaces that share a server may share a folder name too.
    name = f"{workspace.root.name}-{xxhash.xxh32_hexdigest(root.encode())}"
    name = "".join(each if each.isalnum() else "-" for each in name)
    _close_interrupted_runs(workspace, name)
    os.environ[PARENT_VARIABLE] = str(os.getpid())
    deployment = build.to_deployment(
        name,
        schedule=schedule,
        parameters={"root": root, "retry_delays": RETRY_DELAYS, **options},
        # The workspace's lock keeps runs apart. A slot of Prefect's would outlive a killed run.
        concurrency_limit=None,
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    say(f"Building at '{schedule.cron}' ({schedule.timezone}) until you press Ctrl-C.")
    say(f"Runs and their history: {url.removesuffix('/api')}")
    serve(deployment, print_starting_message=False)  # type: ignore[arg-type]

"""The commands that make and build a workspace."""

import os
from pathlib import Path
from typing import Annotated

import typer

from turnmill.errors import TurnmillError

Commit = Annotated[bool, typer.Option("--commit", help="Commit the release in git.")]
Tag = Annotated[bool, typer.Option("--tag", help="Commit the release and tag it with the time.")]
Push = Annotated[bool, typer.Option("--push", help="Send the release to the DVC remote.")]


def _require_versioning(root: Path, commit: bool, push: bool) -> None:
    """Refuse now what would otherwise fail after the whole build."""
    if commit or push:
        from turnmill.flows.versions import require_committer, require_remote

        if commit:
            require_committer(root)
        if push:
            require_remote(root)


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="A file, folder, glob or archive. May be repeated."),
    ] = None,
    domain: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="airline, telecom, generic, or a pack's YAML file."),
    ] = None,
) -> None:
    """Make a workspace, for your sources or for the bundled sample."""
    import shlex

    from turnmill.flows.scaffold import create_workspace

    workspace = create_workspace(folder, source or [], domain)
    for number, given in enumerate(source or [], start=1):
        _inspect(number, given)
    print(f"Made a workspace with the {workspace.pack.name} domain. Its settings are params.yaml.")
    print("Back up its secret key, .turnmill/key: git and DVC do not store it.")
    print(f"Next: cd {shlex.quote(str(folder))} && turnmill build")
    if source and not domain:
        print("For intents, acts and slots of your own business, first run: turnmill domain draft")


def _inspect(number: int, given: str) -> None:
    """A source that cannot be read yet is no reason to have no workspace to mend it in."""
    from turnmill.errors import withholding
    from turnmill.inspection import describe, settings_for

    with withholding():
        lines, problem = describe(*settings_for(given, None), show=1)
    warning = ["", f"It cannot be built yet. {problem}"] if problem else []
    print("\n".join([f"Source {number}", *lines, *warning, ""]))


def build(
    until: Annotated[str | None, typer.Option(metavar="STAGE", help="Stop after it.")] = None,
    commit: Commit = False,
    tag: Tag = False,
    push: Push = False,
) -> None:
    """Build the corpus, running only the stages that are out of date."""
    from turnmill.flows.prepare import building
    from turnmill.flows.server import prefect_api
    from turnmill.tasks.table import stages_until
    from turnmill.workspace import Workspace

    workspace = Workspace.find()
    if stages_until(until) != stages_until(None) and tag:
        raise TurnmillError("Only a whole build gives a release to tag: leave out --until.")
    with building(workspace):
        _require_versioning(workspace.root, commit or tag, push)
        with prefect_api(workspace):
            from turnmill.flows.build import build as flow

            flow(str(workspace.root), until, commit, tag, push)


def run(stage: str) -> None:
    """Run one stage, stale or not. This is what dvc.yaml calls."""
    from turnmill.runner.cores import limit_threads

    # Arrow and NumPy start their threads on import.
    limit_threads()
    from turnmill.flows.proxies import users_proxies
    from turnmill.runner.orphans import exit_with_build
    from turnmill.tasks.table import CHECK_SOURCES
    from turnmill.workspace import Workspace

    exit_with_build()
    workspace = Workspace.find()
    # Paths in params.yaml start at the workspace.
    os.chdir(workspace.root)
    if stage == CHECK_SOURCES:
        from turnmill.audio.sources import transcribe_sources
        from turnmill.flows.prepare import prepare
        from turnmill.runner.sources import record_sources

        prepare(workspace)
        with users_proxies():
            transcribe_sources(workspace)
        record_sources(workspace)
    else:
        from turnmill.tasks.pipeline import sync_pipeline
        from turnmill.tasks.runner import run_stage

        sync_pipeline(workspace)
        with users_proxies():
            run_stage(workspace, stage)


def schedule(
    cron: Annotated[str, typer.Option(help="When to build: '0 2 * * 1' is Mondays at 02:00.")],
    timezone: Annotated[
        str | None, typer.Option(help="Such as Asia/Shanghai. By default, this machine's.")
    ] = None,
    commit: Commit = False,
    tag: Tag = False,
    push: Push = False,
    port: Annotated[
        int, typer.Option(help="For Prefect's UI, unless PREFECT_API_URL is set.")
    ] = 4200,
) -> None:
    """Build on a timetable, as a Prefect deployment, until stopped."""
    from tzlocal import get_localzone_name

    from turnmill.flows.prepare import prepare
    from turnmill.flows.server import prefect_api
    from turnmill.workspace import Workspace

    workspace = Workspace.find()
    prepare(workspace)
    _require_versioning(workspace.root, commit or tag, push)
    with prefect_api(workspace, port) as url:
        from turnmill.flows.schedule import serve_builds, timetable

        times = timetable(cron, timezone or get_localzone_name() or "UTC")
        serve_builds(workspace, times, url, commit=commit, tag=tag, dvc_push=push)

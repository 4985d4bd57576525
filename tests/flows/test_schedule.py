"""One schedule, stopped in the middle of a build and started again."""

import json
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from devtools.commands import configure, free_port, rows, run, start, stop, wait_for
from devtools.kills import survivors
from turnmill.flows.own_site import is_from_own_site


def ask(port, path, **headers):
    headers["Content-Type"] = "application/json"
    request = Request(f"http://127.0.0.1:{port}/api/{path}/filter", b"{}", headers)
    with build_opener(ProxyHandler({})).open(request) as response:
        return json.load(response)


def end(process):
    children = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    process.wait(120)
    wait_for(lambda: not survivors(children), 30)


@pytest.fixture(scope="module")
def restarted(tmp_path_factory):
    home = tmp_path_factory.mktemp("schedule")
    raw, root, log, port = home / "raw", home / "w", home / "log", free_port()
    raw.mkdir()
    (raw / "week1.txt").write_text("Agent: Hello\nCustomer: My kettle leaks\nAgent: Send it back\n")
    run(home, "turnmill", "init", "w", "--source", "raw")
    configure(root, run={"workers": 1})
    times = ["--cron", "* * * * * */20", "--timezone", "Asia/Shanghai"]
    command = ["turnmill", "schedule", *times, "--tag", "--port", port]

    process = start(root, *command, log=log)
    try:
        wait_for(lambda: "[2/" in log.read_text() or process.poll(), 400)
        end(process)
        (raw / "week2.txt").write_text("Agent: Hi\nCustomer: Where is my parcel?\nAgent: At sea\n")
        process = start(root, *command, log=log)
        wait_for(lambda: "Tagged release-" in log.read_text() or process.poll(), 600)
        yield SimpleNamespace(root=root, port=port, log=log)
        end(process)
        assert "Traceback" not in log.read_text()
    finally:
        stop(process)


def test_the_next_run_builds_what_came_meanwhile_and_nothing_else(restarted):
    released = rows(restarted.root / "data/release")
    assert sorted(each.origin.file for each in released) == ["week1.txt", "week2.txt"]
    assert run(restarted.root, "git", "tag").stdout.startswith("release-")


def test_prefect_has_the_timetable_and_the_counts_and_holds_no_slot(restarted):
    [deployment] = ask(restarted.port, "deployments")
    assert deployment["schedules"][0]["schedule"]["timezone"] == "Asia/Shanghai"
    assert deployment["global_concurrency_limit"] is None
    assert "turnmill-stages" in {each["key"] for each in ask(restarted.port, "artifacts")}


def test_another_site_cannot_read_the_runs(restarted):
    assert ask(restarted.port, "flow_runs", Origin=f"http://127.0.0.1:{restarted.port}")
    with pytest.raises(HTTPError, match="403"):
        ask(restarted.port, "flow_runs", Origin="https://shop.example")


@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({}, True),
        ({"host": "localhost:9000", "origin": "http://localhost:9000"}, True),
        ({"sec-fetch-site": "same-origin", "sec-fetch-dest": "empty"}, True),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, True),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"}, False),
        ({"origin": "http://127.0.0.1:8000"}, False),
        ({"origin": "null"}, False),
        ({"host": "shop.example:4200", "origin": "http://shop.example:4200"}, False),
        ({"host": "127.0.0.1.shop.example"}, False),
    ],
)
def test_which_requests_are_the_servers_own(headers, allowed):
    assert is_from_own_site({"host": "127.0.0.1:4200"} | headers) == allowed

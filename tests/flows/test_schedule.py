import json
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from devtools.commands import configure, free_port, rows, run, start, stop, wait_for


def ask(port, path):
    request = Request(
        f"http://127.0.0.1:{port}/api/{path}/filter", b"{}", {"Content-Type": "application/json"}
    )
    with build_opener(ProxyHandler({})).open(request) as response:
        return json.load(response)


def test_a_scheduled_build_takes_in_a_new_file_and_tags_the_release(tmp_path):
    raw, root, log, port = tmp_path / "raw", tmp_path / "w", tmp_path / "log", free_port()
    raw.mkdir()
    (raw / "week1.txt").write_text("客服：您好，请讲\n客户：帮我查一下话费\n客服：还有五十八元\n")
    run(tmp_path, "turnmill", "init", "w", "--source", "raw")
    configure(root, simulate={"dialogues": 0, "subslot": {"dialogues": {}}})
    run(root, "turnmill", "build", "--until", "prune")
    (raw / "week2.txt").write_text("客服：您好\n客户：我家宽带断了两天了\n客服：明天安排师傅上门\n")

    times = ["--cron", "* * * * * */20", "--timezone", "Asia/Shanghai"]
    process = start(root, "turnmill", "schedule", *times, "--tag", "--port", port, log=log)
    try:
        wait_for(lambda: "Ctrl-C" in log.read_text() or process.poll())
        wait_for(lambda: "Tagged release-" in log.read_text() or process.poll(), 400)
        assert {each.origin.file for each in rows(root / "data/release")} == {
            "week1.txt",
            "week2.txt",
        }
        [deployment] = ask(port, "deployments")
        assert deployment["schedules"][0]["schedule"]["timezone"] == "Asia/Shanghai"
        assert deployment["global_concurrency_limit"]["limit"] == 1
        assert "turnmill-stages" in {each["key"] for each in ask(port, "artifacts")}
        children = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
        process.wait(120)
        wait_for(lambda: not any(c.is_running() and c.status() != "zombie" for c in children), 30)
        assert "Traceback" not in log.read_text()
    finally:
        stop(process)

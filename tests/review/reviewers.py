"""A server that can be stopped and started, and a tab that acts as a reviewer does."""

import asyncio
import threading

from aiohttp import web
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.workspaces import plant
from turnmill.cli.review import workbench
from turnmill.corpus.records import Label, layer, notes
from turnmill.corpus.shards import stream
from turnmill.review.decisions import load_decisions
from turnmill.review.server import listen
from turnmill.review.session import ReviewSession, Submission
from turnmill.tasks.runner import run_stage
from turnmill.tasks.table import STAGES

MARKUP = "😀我要去上海<script>window.hacked=1</script>"
expect.set_options(timeout=30_000)


def guess(layer, name, value="", confidence=0.99, **more):
    return Label(layer, "model", name, value, confidence=confidence, **more)


def withheld(layer, name, chance=0.4):
    return Label(layer, "model", notes=notes(guess=name, chance=f"{chance:.3f}"))


def screened(workspace, dialogues):
    """Screen the dialogues without their predicted labels, and plant those as `annotate`'s."""

    def given(record):
        return replace(record, labels=tuple(x for x in record.labels if x.origin != "model"))

    bare = [replace(given(each), turns=tuple(map(given, each.turns))) for each in dialogues]
    plant(workspace, "standardize", bare)
    plant(workspace, "generate", [])
    plant(workspace, "simulate", [])
    kept = rebuilt(workspace)
    plant(workspace, "annotate", [each for each in dialogues if each.id in kept])


def rebuilt(workspace):
    run_stage(workspace, "screen")
    return {each.id: each for each in stream(workspace.shards("screen"))}


def facts(record, name):
    return [(each.name, each.value) for each in layer(record, name)]


def verdicts(workspace):
    decisions = load_decisions(workspace.root / "reviews")
    return {id: [each.verdict for each in history] for id, history in decisions.by_id.items()}


def files(workspace):
    return {each.name: each.read_text() for each in (workspace.root / "reviews").glob("*.json")}


def decide(session, id, verdict="accept", change=lambda dialogue: dialogue):
    """Submit the dialogue as the page would, after `change`."""
    shown = session.show(id)

    def editable(record):
        return replace(record, labels=tuple(x for x in record.labels if x.layer in session.layers))

    dialogue = editable(shown["dialogue"])
    dialogue = change(replace(dialogue, turns=tuple(map(editable, dialogue.turns))))
    return session.decide(
        Submission(id, shown["version"], verdict, turns=dialogue.turns, labels=dialogue.labels)
    )


def with_turn(index, **fields):
    def change(dialogue):
        turns = list(dialogue.turns)
        turns[index] = replace(turns[index], **fields)
        return replace(dialogue, turns=tuple(turns))

    return change


class Server:
    def __init__(self, workspace):
        self.workspace, self.port = workspace, 0

    def __enter__(self):
        listener = listen(self.port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        app = workbench(ReviewSession(self.workspace, STAGES, "tester"))
        self.runner = web.AppRunner(app, shutdown_timeout=0.1)
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        self._wait(self.runner.setup())
        self._wait(web.SockSite(self.runner, listener).start())
        return self

    def __exit__(self, *_):
        self._wait(self.runner.cleanup())
        self.loop.call_soon_threadsafe(self.loop.stop)

    start, stop = __enter__, __exit__

    def _wait(self, work):
        asyncio.run_coroutine_threadsafe(work, self.loop).result()


class Tab:
    def __init__(self, page, url, width):
        self.page, self.keys, self.errors = page, page.keyboard, []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(url)
        expect(page.locator("header:visible, #note:visible").first).to_be_visible()

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def turn(self, number):
        """From 1, as on screen. 0 is the whole dialogue."""
        return self[f"#chat > li[data-index='{number}']"]

    def field(self, name):
        return self.page.get_by_label(name, exact=True)

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def tool(self, number, name):
        self.turn(number).hover()
        self.turn(number).get_by_role("button", name=name, exact=True).click()

    def retype(self, number, text):
        """The editor stays open."""
        self.tool(number, "Edit text")
        self.field("Text").fill(text)

    def select(self, number, words):
        """Drag the mouse over the words."""
        bubble = self.turn(number).locator(".bubble")
        left, right, middle = bubble.evaluate(
            """(bubble, words) => {
                const node = [...bubble.childNodes].find((x) => x.textContent.includes(words));
                const [text, range] = [node.firstChild ?? node, new Range()];
                range.setStart(text, text.data.indexOf(words));
                range.setEnd(text, text.data.indexOf(words) + words.length);
                const box = range.getBoundingClientRect();
                return [box.left, box.right, box.top + box.height / 2];
            }""",
            words,
        )
        self.page.mouse.move(left + 1, middle)
        self.page.mouse.down()
        self.page.mouse.move(right - 1, middle)
        self.page.mouse.up()

    def press_accept(self):
        expect(self["#accept"]).to_be_enabled()
        self.keys.press("Control+Enter")

    def says(self, message):
        expect(self["#status"]).to_contain_text(message)

    def shows(self, id):
        expect(self["#about"]).to_contain_text(id)

    def lists(self, *ids):
        expect(self["#list a > :last-child"]).to_have_text(list(ids))

    def saves(self, id, button="Accept"):
        self.click(button)
        self.says(f"Saved: {id}")

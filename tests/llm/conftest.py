import pytest
from msgspec import Struct

from tests.llm.server import Server, prompt
from turnmill.llm import session
from turnmill.llm.client import Client
from turnmill.llm.records import Prompt, Request
from turnmill.llm.settings import LlmSettings
from turnmill.llm.structured import read_json, schema_of

SECRET = "sk-test-4f9a1c7e2b"


class Answer(Struct):
    ok: bool


def record(body):
    return int(prompt(body).split()[-1]) if "record" in prompt(body) else -1


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(session, "FIRST_DELAY", 0.01)
    for name in ("API_KEY", "BASE_URL", "ORG_ID", "PROJECT_ID", "CUSTOM_HEADERS"):
        monkeypatch.delenv(f"OPENAI_{name}", raising=False)


@pytest.fixture
def server():
    with Server(lambda body: {"ok": True}) as server:
        yield server


@pytest.fixture
def client(server, tmp_path):
    return lambda **settings: Client(LlmSettings(**server.settings | settings), tmp_path)


@pytest.fixture
def ask(client):
    def ask(number, temperature=None, filler=lambda n: "", **settings):
        read, schema = lambda text: read_json(text, Answer).ok, schema_of(Answer)
        prompts = [Prompt("Answer." + filler(n), f"record {n}") for n in range(number)]
        with client(**settings) as each:
            return each.ask([Request(p, read, schema, 50, "", temperature) for p in prompts])

    return ask

"""Credentials go only where they were set for, and by the way that the environment names."""

import pytest

from tests.llm.conftest import SECRET
from tests.llm.server import Server, error
from turnmill.errors import TurnmillError
from turnmill.llm import access
from turnmill.llm.settings import LlmSettings

OPENAI = {
    "OPENAI_API_KEY": SECRET,
    "OPENAI_ORG_ID": "org-private",
    "OPENAI_PROJECT_ID": "proj-private",
    "OPENAI_CUSTOM_HEADERS": "X-Team: team-private\nX-Other: 1",
}
PRIVATE = (SECRET, "org-private", "proj-private", "team-private")


@pytest.fixture
def openai_variables(monkeypatch):
    for name, value in OPENAI.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def proxy(server, monkeypatch):
    monkeypatch.setattr(access, "LOCAL_HOSTS", ())
    with Server(server.script) as proxy:
        monkeypatch.setenv("http_proxy", f"127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.delenv("NO_PROXY", raising=False)
        yield proxy


@pytest.mark.usefixtures("openai_variables")
@pytest.mark.parametrize(
    ("named", "sent"), [("", 0), ("{}/", 4), ("{}/other", 0), ("http://:x", 0)]
)
def test_openais_variables_go_only_to_the_address_named_with_them(
    server, ask, monkeypatch, named, sent
):
    monkeypatch.setenv("OPENAI_BASE_URL", named.format(server.url))
    ask(1)
    assert sum(each in str(server.arrivals[0][2]) for each in PRIVATE) == sent


@pytest.mark.usefixtures("openai_variables")
@pytest.mark.parametrize(
    ("url", "sent"),
    [
        ("https://api.openai.com/v1", 4),
        ("https://eu.api.openai.com/v1", 4),
        ("http://api.openai.com/v1", 0),
        ("https://api.openai.com.example/v1", 0),
    ],
)
def test_with_no_address_named_they_are_for_openai(url, sent):
    headers = access.credentials(LlmSettings(base_url=url, model="m"))
    assert sum(each in str(headers) for each in PRIVATE) == sent


@pytest.mark.usefixtures("openai_variables")
def test_another_endpoint_gets_its_own_key_alone(server, ask, monkeypatch):
    server.script = lambda body: error(401, "Bad key")
    with pytest.raises(TurnmillError, match=r"another environment variable.*llm\.key_variable"):
        ask(1)
    monkeypatch.setenv("MY_KEY", "mine")
    server.script = lambda body: {"ok": True}
    ask(1, key_variable="MY_KEY")
    assert server.arrivals[-1][2]["authorization"] == "Bearer mine"
    assert not any(each in str(headers) for *_, headers in server.arrivals for each in PRIVATE)


def test_no_header_describes_this_machine(server, ask):
    ask(1)
    headers = {name.lower(): value for name, value in server.arrivals[0][2].items()}
    usual = {"host", "accept", "accept-encoding", "content-type", "content-length", "authorization"}
    assert headers.keys() - usual == {"connection", "user-agent"}
    assert headers["user-agent"].startswith("turnmill/")


def test_a_local_server_is_not_reached_through_a_proxy(server, proxy, ask, monkeypatch):
    monkeypatch.setattr(access, "LOCAL_HOSTS", ("127.0.0.1",))
    ask(1)
    assert (len(server.requests), len(proxy.requests)) == (1, 0)


@pytest.mark.parametrize(
    ("exempt", "direct"),
    [
        ("", 0),
        ("127.0.0.1", 1),
        ("a.example, 127.0.0.0/8", 1),
        ("127.0.1.0/24,::1/128,x/y", 0),
        ("127.0.0.1:{port}", 1),
        ("127.0.0.1:1", 0),
        ("a.example,*", 1),
    ],
)
def test_any_other_is_unless_it_is_exempt(server, proxy, ask, monkeypatch, exempt, direct):
    monkeypatch.setenv("no_proxy", exempt.format(port=server.server_port))
    assert ask(1)[0].value
    assert (len(server.requests), len(proxy.requests)) == (direct, 1 - direct)


def test_a_proxy_gets_its_password(proxy, ask, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://me:word@127.0.0.1:{proxy.server_port}")
    ask(1)
    assert proxy.arrivals[0][2]["proxy-authorization"] == "Basic bWU6d29yZA=="


def test_a_proxy_that_cannot_be_used_is_never_passed_over(server, proxy, ask, monkeypatch):
    monkeypatch.setenv("http_proxy", f"socks5://127.0.0.1:{proxy.server_port}")
    with pytest.raises(TurnmillError, match="http_proxy must name an HTTP proxy"):
        ask(1)
    assert not server.requests

"""What the environment has for one endpoint: its credentials, and the proxy on the way to it."""

import os
import re
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from turnmill.errors import TurnmillError
from turnmill.llm.settings import LlmSettings

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
PORTS = {"http": 80, "https": 443}
OPENAI_KEY = "OPENAI_API_KEY"
OPENAI_URL = re.compile(r"https://(?:[a-z]+\.)?api\.openai\.com(?::443)?(?:/.*)?", re.I)
OPENAI_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _place(url: str) -> tuple[str, str | None, int | None, str]:
    parts = urlsplit(url)
    port = parts.port or PORTS.get(parts.scheme)
    return parts.scheme, parts.hostname, port, parts.path.rstrip("/")


def _owns_openai_variables(url: str) -> bool:
    """As for OpenAI's own tools, they are for `OPENAI_BASE_URL`, or for OpenAI if that is unset."""
    if named := _variable("OPENAI_BASE_URL"):
        with suppress(ValueError):
            return _place(named) == _place(url)
        return False
    return bool(OPENAI_URL.fullmatch(url))


def _may_have_key(settings: LlmSettings) -> bool:
    return settings.key_variable != OPENAI_KEY or _owns_openai_variables(settings.base_url)


def key_of(settings: LlmSettings) -> str:
    key = _variable(settings.key_variable) if _may_have_key(settings) else ""
    if not re.fullmatch(r"[!-~]*", key):
        raise TurnmillError(f"{settings.key_variable} holds characters that no key has.")
    return key


def key_advice(settings: LlmSettings) -> str:
    if _may_have_key(settings):
        return f"Set the key in the environment variable {settings.key_variable}."
    return (
        f"{OPENAI_KEY} is sent only to OpenAI, or to the address in OPENAI_BASE_URL. Put this "
        "endpoint's key in another environment variable, and name that in llm.key_variable."
    )


def credentials(settings: LlmSettings) -> dict[str, str]:
    """The headers that were set for this endpoint. Some local servers want a key of any kind."""
    headers = {"authorization": f"Bearer {key_of(settings) or 'none'}"}
    if _owns_openai_variables(settings.base_url):
        pairs = [(name, _variable(variable)) for name, variable in OPENAI_HEADERS.items()]
        pairs += re.findall(r"^\s*([\w-]+)\s*:(.*)", _variable("OPENAI_CUSTOM_HEADERS"), re.M)
        headers |= {name.lower(): value.strip() for name, value in pairs if value.strip()}
    return headers


def _is_exempt(host: str, port: int | None) -> bool:
    for entry in re.split(r"[,\s]+", getproxies().get("no", "")):
        with suppress(ValueError):
            if entry == "*" or ip_address(host) in ip_network(entry.strip("[]"), strict=False):
                return True
    return bool(proxy_bypass(f"[{host}]:{port}" if ":" in host else f"{host}:{port}"))


def proxy_for(url: str) -> str | None:
    """The environment's proxy, unless the endpoint is on this machine or `no_proxy` covers it."""
    scheme, host, port, _ = _place(url)
    if host in LOCAL_HOSTS or _is_exempt(host or "", port):
        return None
    proxy = getproxies().get(scheme)
    if proxy and "://" not in proxy:
        return f"http://{proxy}"
    if proxy and not proxy.lower().startswith(("http://", "https://")):
        raise TurnmillError(f"{scheme}_proxy must name an HTTP proxy.")
    return proxy

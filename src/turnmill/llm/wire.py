"""The chat completions protocol as servers really speak it: bodies out, replies and errors in."""

import re
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from time import time
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from turnmill.llm.records import TOKEN_BYTES, Reply, Request, Unusable, Usage
from turnmill.llm.settings import LIMIT_FIELDS, LlmSettings

# Parts of a request that some servers refuse, and how their errors name them.
OPTIONAL = {
    "response_format": re.compile(r"response.?format|json.?schema|guided|grammar|structured", re.I),
    "older_limit": re.compile(
        r"use .?max_completion_tokens|max_tokens.{0,20}(?:not supported|deprecated|not permitted)"
        r"|(?:unsupported|unknown|unrecognized|unexpected) (?:\w+ ){0,3}\w+\W+max_tokens",
        re.I,
    ),
    "temperature": re.compile(r"temperature"),
    "system": re.compile(r"system.{0,3}(?:role|message)|role.{0,40}system|roles must alt", re.I),
}
EXPLAINED = re.compile(
    r"content|inspection|policy|filter|sensitive|context|too long|max_\w*tokens", re.I
)
# "the valid range of max_tokens is [1, 8192]", "supports at most 16384 completion tokens"
CEILING = re.compile(r"(?:\[1, ?|at most |or equal to .?|<= ?|\d > |between 1 and )(\d+)", re.I)
# The reasons for the end of a reply that is not whole.
CUT = re.compile(r"length|max_tokens|context", re.I)
BROKEN = re.compile(r"abort|error|insufficient|cancel|time.?out|interrupt", re.I)
FILTERED = re.compile(r"filter|sensitive|safety|recitation|prohibited|block|guardrail|refus", re.I)
# The opening tag is often part of the chat template, so only the closing one shows.
REASONING = re.compile(r"\A.*</(?:think|thinking|reasoning)>", re.S)
OPEN_REASONING = re.compile(r"\s*<(?:think|thinking|reasoning)>")
SHORTEST_SECRET = 8
LONGEST_MESSAGE = 300


class ContentPart(Struct):
    type: str = "text"
    text: str = ""


class Message(Struct):
    content: str | list[ContentPart] | None = None
    refusal: str | None = None


class Choice(Struct):
    message: Message
    finish_reason: str | None = None


class TokenDetails(Struct):
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None


class TokenCounts(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: TokenDetails | None = None
    completion_tokens_details: TokenDetails | None = None
    prompt_cache_hit_tokens: int | None = None
    cached_tokens: int | None = None


class Completion(Struct):
    choices: list[Choice]
    usage: TokenCounts | None = None


decode_completion = msgspec.json.Decoder(Completion).decode


class Dialect(NamedTuple):
    """The optional parts that a server refuses, and the highest token limit that it takes."""

    refused: frozenset[str]
    ceiling: int | None = None

    def without(self, part: str) -> "Dialect":
        return self._replace(refused=self.refused | {part})


def body(request: Request, settings: LlmSettings, dialect: Dialect, limit: int) -> dict[str, Any]:
    refused, max_tokens = dialect.refused, min(limit, dialect.ceiling or limit)
    prompt = request.prompt
    messages = [{"role": "user", "content": prompt.user}]
    if "system" in refused:
        messages[0]["content"] = str(prompt)
    elif prompt.system:
        messages.insert(0, {"role": "system", "content": prompt.system})
    # Ollama ignores the newer name without a word, whereas reasoning models refuse the older one.
    name = "max_completion_tokens" if "older_limit" in refused else "max_tokens"
    limits = {each: max_tokens for each in LIMIT_FIELDS if each in (name, *settings.extra_body)}
    fields: dict[str, Any] = {"model": request.model or settings.model, "messages": messages}
    if request.temperature is not None and "temperature" not in refused:
        fields["temperature"] = request.temperature
    if request.schema and "response_format" not in refused:
        form = {"name": "reply", "strict": True, "schema": request.schema}
        fields["response_format"] = {"type": "json_schema", "json_schema": form}
    return fields | settings.extra_body | limits


def blamed(message: str, sent: Mapping[str, Any], refused: frozenset[str]) -> str | None:
    """The optional part of the request that an error names."""
    present = {*sent, "older_limit", *(each["role"] for each in sent["messages"])} - refused
    return next(
        (n for n, words in OPTIONAL.items() if n in present and words.search(message)), None
    )


def ceiling(message: str, sent: Mapping[str, Any]) -> int | None:
    """The highest token limit, if an error says that the one that was sent is out of range."""
    names = [name for name in LIMIT_FIELDS if name in sent and name in message]
    stated = CEILING.search(message)
    return int(stated[1]) if names and stated and int(stated[1]) < sent[names[0]] else None


def proven_usage(completion: Completion) -> tuple[Usage, int] | None:
    """What the server says it bills, and how many of the reply's tokens it counted apart."""
    tokens = completion.usage or TokenCounts()
    prompt, written, total = tokens.prompt_tokens, tokens.completion_tokens, tokens.total_tokens
    if not prompt or prompt < 0 or (written is None and not total):
        return None
    written = max(written or 0, 0)
    reasoning = (tokens.completion_tokens_details or TokenDetails()).reasoning_tokens or 0
    # Reasoning that is more than the whole reply cannot be a part of it.
    apart = max((total or 0) - prompt - written, reasoning if reasoning > written else 0)
    cached = (tokens.prompt_tokens_details or TokenDetails()).cached_tokens
    cached = max(cached or tokens.prompt_cache_hit_tokens or tokens.cached_tokens or 0, 0)
    return Usage(1, prompt, written + apart, min(cached, prompt)), apart


def to_reply(completion: Completion, request: Request, secret: str, usage: Usage | None) -> Reply:
    choice = completion.choices[0] if completion.choices else Choice(Message())
    content, end = choice.message.content or "", choice.finish_reason or ""
    if isinstance(content, list):
        content = "".join(part.text for part in content if part.type == "text")
    usage = usage or Usage(
        1, request.estimate().prompt_tokens, len(content.encode()) // TOKEN_BYTES
    )
    text = hide(REASONING.sub("", content), secret).strip()
    if BROKEN.search(end):
        return Reply(None, "endpoint_error", f"the reply ended with {end[:40]}", usage)
    if FILTERED.search(end) or choice.message.refusal:
        return Reply(None, "refused", "the model declined to answer", usage)
    if CUT.search(end) or OPEN_REASONING.match(text):
        return Reply(None, "truncated_reply", "the reply did not fit in llm.max_tokens", usage)
    if not text:
        return Reply(None, "empty_reply", "the reply has no content", usage)
    try:
        # Through JSON, so that a fresh value is just what the cache will give back.
        return Reply(msgspec.json.decode(msgspec.json.encode(request.read(text))), usage=usage)
    except Unusable as error:
        return Reply(None, "unreadable_reply", str(error), usage)


def error_message(content: bytes, secret: str) -> str:
    """The cause in an error's body, short and on one line."""
    try:
        cause = msgspec.json.decode(content)
    except (msgspec.DecodeError, UnicodeDecodeError):
        cause = re.sub(r"<[^>]*>", " ", content.decode(errors="replace"))
    if isinstance(cause, dict):
        cause = cause.get("error") or cause.get("detail") or cause
    if isinstance(cause, dict) and cause.get("message"):
        code = " ".join(str(cause[name]) for name in ("code", "param") if cause.get(name))
        cause = f"{cause['message']} ({code})" if code else cause["message"]
    return " ".join(hide(str(cause), secret).split())[:LONGEST_MESSAGE]


def hide(text: str, secret: str) -> str:
    # Local servers take stand-in keys such as "x", which are no secret and occur in any text.
    return text.replace(secret, "[key]") if len(secret) >= SHORTEST_SECRET else text


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks for, in any of the three forms in use."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    date = parsedate_tz(headers.get("retry-after", ""))
    return max(0, mktime_tz(date) - time()) if date else None

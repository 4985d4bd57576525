"""The chat completions protocol as servers really speak it: bodies out, replies and errors in."""

import re
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from time import time
from typing import Any

import msgspec
from msgspec import Struct

from turnmill.llm.records import TOKEN_BYTES, Reply, Request, Unusable, Usage
from turnmill.llm.settings import LlmSettings

# Parts of a request that some servers refuse, and how their errors name them.
OPTIONAL = {
    "response_format": re.compile(r"response.?format|json.?schema|guided|grammar|structured", re.I),
    "max_tokens": re.compile(r"max_(?:completion_)?tokens"),
    "temperature": re.compile(r"temperature"),
    "system": re.compile(r"system.{0,3}(?:role|message)|role.{0,40}system|roles must alt", re.I),
}
ABOUT_CONTENT = re.compile(r"content|inspection|policy|filter|sensitive|context|too long", re.I)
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


class TokenCounts(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(Struct):
    choices: list[Choice]
    usage: TokenCounts | None = None


decode_completion = msgspec.json.Decoder(Completion).decode


def body(
    request: Request, settings: LlmSettings, refused: frozenset[str], max_tokens: int
) -> dict[str, Any]:
    prompt = request.prompt
    messages = [{"role": "user", "content": prompt.user}]
    if "system" in refused:
        messages[0]["content"] = str(prompt)
    elif prompt.system:
        messages.insert(0, {"role": "system", "content": prompt.system})
    # Ollama ignores the newer name without a word, whereas reasoning models refuse the older one.
    limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
    fields = {"model": request.model or settings.model, "messages": messages, limit: max_tokens}
    if request.temperature is not None and "temperature" not in refused:
        fields["temperature"] = request.temperature
    if request.schema and "response_format" not in refused:
        form = {"name": "reply", "strict": True, "schema": request.schema}
        fields["response_format"] = {"type": "json_schema", "json_schema": form}
    return fields | settings.extra_body


def blamed(message: str, sent: Mapping[str, Any], refused: frozenset[str]) -> str | None:
    """The optional part of the request that an error names."""
    present = {*sent, *(each["role"] for each in sent["messages"])} - refused
    return next(
        (n for n, words in OPTIONAL.items() if n in present and words.search(message)), None
    )


def to_reply(completion: Completion, request: Request, secret: str) -> Reply:
    choice = completion.choices[0] if completion.choices else Choice(Message())
    content = choice.message.content or ""
    if isinstance(content, list):
        content = "".join(part.text for part in content if part.type == "text")
    tokens = completion.usage or TokenCounts()
    usage = Usage(
        1,
        tokens.prompt_tokens or request.estimate().prompt_tokens,
        tokens.completion_tokens or len(content.encode()) // TOKEN_BYTES,
    )
    text = hide(REASONING.sub("", content), secret).strip()
    if choice.finish_reason == "length" or OPEN_REASONING.match(text):
        return Reply(None, "truncated_reply", "the reply did not fit in llm.max_tokens", usage)
    if choice.finish_reason == "content_filter" or choice.message.refusal:
        return Reply(None, "refused", "the model declined to answer", usage)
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

"""A request to a model, its reply, and what replies cost."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct, json

from turnmill.llm.settings import LlmSettings

TOKEN_BYTES = 3
"""About right for Chinese. For English, estimates err high."""
FRAME_TOKENS = 128
"""More than a chat template adds to a prompt."""


class Unusable(Exception):
    """Raised by a request's `read`. The message says what is wrong without quoting the reply."""


class Prompt(Struct, frozen=True):
    """Instructions, and the material that they apply to."""

    system: str
    user: str

    def __str__(self) -> str:
        return f"{self.system}\n\n{self.user}"


class Request(Struct, frozen=True):
    """`read` turns the model's text, which is never stored, into a value that is safe to store."""

    prompt: Prompt
    read: Callable[[str], Any]
    schema: dict[str, Any] | None = None
    expected_tokens: int = 300
    model: str = ""
    temperature: float | None = None
    about: tuple[str, ...] = ()
    """The ids of the dialogues that the prompt shows, by which the reply can be erased."""

    def size(self) -> int:
        return len(str(self.prompt).encode())

    def most_prompt_tokens(self) -> int:
        """No token is shorter than a byte, and some providers bill the schema too."""
        return self.size() + (len(json.encode(self.schema)) if self.schema else 0) + FRAME_TOKENS

    def estimate(self) -> "Usage":
        return Usage(1, self.size() // TOKEN_BYTES, self.expected_tokens)


class Usage(Struct, frozen=True):
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    """Reasoning included."""
    cached_tokens: int = 0
    """Those of the prompt tokens that the provider had cached."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
            self.cached_tokens + other.cached_tokens,
        )

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def cost(self, settings: LlmSettings) -> float:
        prompts = self.prompt_tokens * settings.input_price
        if settings.cached_input_price is not None:
            prompts += self.cached_tokens * (settings.cached_input_price - settings.input_price)
        return (prompts + self.completion_tokens * settings.output_price) / 1e6


FREE = Usage()


class Reply(Struct, frozen=True):
    """What `read` returned, as plain JSON values, or else the fault.

    The faults are `unreadable_reply`, `truncated_reply`, `empty_reply`, `refused`,
    `prompt_too_long`, `endpoint_error` and `over_budget`.
    """

    value: Any = None
    fault: str = ""
    detail: str = ""
    usage: Usage = FREE

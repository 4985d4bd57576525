"""The `llm` section of `params.yaml`."""

from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from turnmill.section import Section

LIMIT_FIELDS = ("max_tokens", "max_completion_tokens")


class LlmSettings(Section):
    base_url: str = ""
    """An OpenAI-compatible endpoint, such as http://127.0.0.1:8000/v1. Empty skips model steps."""
    model: str = ""
    """The model's name at that endpoint."""
    key_variable: str = Field(default="OPENAI_API_KEY", pattern=r"^[A-Z][A-Z0-9_]*$")
    """The environment variable that holds the key. OPENAI_API_KEY is sent only to OpenAI."""
    concurrency: int = Field(default=16, ge=1, le=4096)
    """Requests in flight."""
    requests_per_minute: int = Field(default=0, ge=0)
    """The endpoint's request limit; 0 for none."""
    tokens_per_minute: int = Field(default=0, ge=0)
    """The endpoint's token limit; 0 for none."""
    max_tokens: int = Field(default=4096, ge=1)
    """The longest reply, reasoning included."""
    input_price: float = Field(default=0, ge=0)
    """What a million prompt tokens cost, in your currency."""
    cached_input_price: float | None = Field(default=None, ge=0)
    """What they cost when the provider has cached them; empty for `input_price`."""
    output_price: float = Field(default=0, ge=0)
    """What a million reply tokens cost."""
    budget: float | None = Field(default=None, ge=0)
    """The most that this workspace may spend over all its runs. It needs the prices."""
    timeout: float = Field(default=600, gt=0)
    """Seconds to wait while no reply at all arrives."""
    patience: float = Field(default=70, ge=0)
    """Seconds to keep retrying while the endpoint answers nothing but 429 or Retry-After."""
    extra_body: dict[str, Any] = {}
    """Further fields for each request, such as `enable_thinking: false`."""

    @property
    def longest_reply(self) -> int:
        """A limit in `extra_body` takes the place of `max_tokens`."""
        limits = (self.extra_body[name] for name in LIMIT_FIELDS if name in self.extra_body)
        return int(min(limits, default=self.max_tokens))

    @property
    def choices(self) -> int:
        """The replies that each request is billed for."""
        return int(self.extra_body.get("n", 1))

    @field_validator("extra_body")
    @classmethod
    def _bounded(cls, fields: dict[str, Any]) -> dict[str, Any]:
        for name in {*LIMIT_FIELDS, "n"} & fields.keys():
            if not isinstance(fields[name], int) or fields[name] < 1:
                raise ValueError(f"{name} must be a whole number above 0")
        return fields

    @field_validator("base_url", "model", mode="before")
    @classmethod
    def _blank(cls, value: Any) -> Any:
        return "" if value is None else value

    @field_validator("base_url")
    @classmethod
    def _plain_url(cls, url: str) -> str:
        parts = urlsplit(url)
        if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0):
            raise ValueError("it must be an address such as http://127.0.0.1:8000/v1")
        if "@" in parts.netloc or parts.query:
            raise ValueError("it must hold no password or query; keys go in the environment")
        return url.rstrip("/").removesuffix("/chat/completions")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.base_url and not self.model:
            raise ValueError("base_url is set, so model must be too")
        if self.budget is not None and not (self.input_price or self.output_price):
            raise ValueError("a budget needs input_price and output_price")
        return self

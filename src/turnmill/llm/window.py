"""Notices prompts that do not fit a server's context, whether it says so or cuts them silently."""

import re
from collections import defaultdict

from turnmill.llm.records import Reply

TOO_LONG = re.compile(r"context.{0,3}(?:length|window|size)|max_model_len|max_new_tokens", re.I)
CONTEXT = re.compile(r"(?:context.{0,3}(?:length|window|size)|must be <=)\D{0,12}(\d+)", re.I)
PROMPT = re.compile(r"(\d+) (?:in (?:the|your) (?:messages|prompt)|`?inputs?`? tokens)", re.I)
ENLARGE = (
    "give the server a longer context (--max-model-len in vLLM, OLLAMA_CONTEXT_LENGTH in Ollama)"
)
SMALLEST_WINDOW, SLACK = 512, 4
MOST_TOKEN_BYTES, IMPOSSIBLE_TOKEN_BYTES = 5, 8
"""Bytes to a token: more than prompts have with any tokenizer, and far more."""
LENGTHS = 3
"""Prompts of so many lengths do not all come to the size of a window by chance."""


def too_long(cause: str) -> Reply:
    return Reply(None, "prompt_too_long", cause)


def refusal(message: str, max_tokens: int) -> Reply | None:
    """The fault, if an error says that the prompt and the reply do not fit together."""
    if not TOO_LONG.search(message):
        return None
    context, prompt = CONTEXT.search(message), PROMPT.search(message)
    if not (context and prompt):
        return too_long(f"{message.rstrip('.')}: lower llm.max_tokens, or {ENLARGE}")
    room = int(context[1]) - int(prompt[1])
    counts = f"a prompt of {prompt[1]} tokens and a reply of {max_tokens} exceed {context[1]}"
    lower = f"lower llm.max_tokens below {room}, or " if room > 0 else ""
    return too_long(f"{counts}: {lower}{ENLARGE}")


class Window:
    """What one model's token counts show of its context. A cut prompt is counted as that size."""

    def __init__(self) -> None:
        self._longest = 0
        self._sizes: defaultdict[int, set[int]] = defaultdict(set)

    def may_have_cut(self, tokens: int) -> bool:
        """Whether the count is that of a usual context, which no prompt has been seen to pass."""
        power = 1 << (tokens + SLACK).bit_length() - 1
        is_round = power >= SMALLEST_WINDOW and abs(tokens - power) <= SLACK
        return is_round and tokens + 2 * SLACK >= self._longest

    def check(self, size: int, tokens: int) -> Reply | None:
        """The fault, if a prompt of `size` bytes that was counted as `tokens` was surely cut."""
        self._longest = max(self._longest, tokens)
        if self.may_have_cut(tokens):
            self._sizes[tokens].add(size)
            is_cut = size > MOST_TOKEN_BYTES * tokens or len(self._sizes[tokens]) >= LENGTHS
        else:
            is_cut = tokens > 2 * SMALLEST_WINDOW and size > IMPOSSIBLE_TOKEN_BYTES * tokens
        cause = f"the server read only {tokens} tokens of a longer prompt: {ENLARGE}"
        return too_long(cause) if is_cut else None

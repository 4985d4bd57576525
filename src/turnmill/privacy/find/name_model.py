"""A token-classification model of the user's choice, as a second finder of names."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from turnmill.errors import TurnmillError
from turnmill.language.text import Span
from turnmill.ml import load_pretrained, loading, pick_device
from turnmill.privacy.findings import Finding, Talk

PERSON = (
    "PER",
    "PERSON",
    "PRIVATEPERSON",
    "NAME",
    "NR",
    "GIVENNAME",
    "SURNAME",
    "FIRSTNAME",
    "LASTNAME",
    "PERSONNAME",
)
# Characters read at once. Windows overlap, so that no name falls between two.
WINDOW, OVERLAP = 240, 30
BATCH = 32


def _is_person(label: str) -> bool:
    return label.upper().rpartition("-")[2].replace("_", "") in PERSON


@cache
def load(name: str) -> tuple[Any, Any]:
    from transformers import AutoConfig, AutoModelForTokenClassification

    with loading(name, "anonymize.name_model"):
        labels = AutoConfig.from_pretrained(name).id2label.values()
    if not any(map(_is_person, labels)):
        raise TurnmillError(f"anonymize.name_model '{name}' has no label for people, such as PER.")
    device = pick_device()
    precision = "auto" if device.type == "cuda" else "float32"
    model, tokenizer = load_pretrained(
        AutoModelForTokenClassification, name, "anonymize.name_model", dtype=precision
    )
    return tokenizer, model.to(device).eval()


def _tag(name: str, texts: Sequence[str]) -> dict[str, list[Span]]:
    """Where each text names people."""
    import torch

    tokenizer, model = load(name)
    people = {number: label for number, label in model.config.id2label.items() if _is_person(label)}
    found: dict[str, list[Span]] = {text: [] for text in texts}
    windows = [
        (text, at)
        for text in found
        for at in range(0, max(1, len(text) - OVERLAP), WINDOW - OVERLAP)
    ]
    windows.sort(key=lambda each: min(WINDOW, len(each[0]) - each[1]))
    for first in range(0, len(windows), BATCH):
        batch = windows[first : first + BATCH]
        parts = [text[at : at + WINDOW] for text, at in batch]
        encoded = tokenizer(parts, padding=True, return_offsets_mapping=True, return_tensors="pt")
        offsets = encoded.pop("offset_mapping").tolist()
        with torch.inference_mode():
            tags = model(**encoded.to(model.device)).logits.argmax(-1).tolist()
        for (text, at), spans, numbers in zip(batch, offsets, tags, strict=True):
            for (start, end), number in zip(spans, numbers, strict=True):
                if number in people and start < end:
                    _extend(found[text], text, (at + start, at + end), people[number])
    return found


def _extend(spans: list[Span], text: str, span: Span, label: str) -> None:
    start, end = span
    # Some tokenizers give a word the space before it.
    start = end - len(text[start:end].lstrip())
    if start == end:
        return
    # A model may mark only a piece of a word.
    while start and text[start - 1 : start + 1].isascii() and text[start - 1 : start + 1].isalpha():
        start -= 1
    while (
        end < len(text) and text[end - 1 : end + 1].isascii() and text[end - 1 : end + 1].isalpha()
    ):
        end += 1
    left, right = spans[-1] if spans else (0, -2)
    if left <= start < right or (
        0 <= start - right <= text[start].isascii() and label[:2] not in ("B-", "S-")
    ):
        spans[-1] = left, max(right, end)
    else:
        spans.append((start, end))


def find(name: str, talks: Sequence[Talk]) -> list[list[Finding]]:
    turns = [talk.texts[: len(talk.speakers)] for talk in talks]
    spans = _tag(name, [text for texts in turns for text in texts if text])
    return [
        [
            Finding(at, *span, "name", "model")
            for at, text in enumerate(texts)
            for span in spans.get(text, ())
        ]
        for texts in turns
    ]

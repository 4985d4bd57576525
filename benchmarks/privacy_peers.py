"""Presidio and `openai/privacy-filter` on the anonymizer's tests.

python -m benchmarks.privacy_peers {presidio,privacy-filter} [--rows N] [--corpus FILE]

Presidio needs an environment with Turnmill, `presidio-analyzer`, and spaCy's `en_core_web_sm` and
`zh_core_web_sm`. Each finding is replaced by its type in angle brackets.
"""

import argparse
import time
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice
from pathlib import Path

from benchmarks.privacy import Tool, public, unseen
from turnmill.corpus.records import Dialogue, Turn
from turnmill.formats.read import read_source
from turnmill.language.text import language_of


def replaced(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    parts, cursor = [], 0
    for start, end, kind in sorted(spans):
        parts += [text[cursor:start], f"<{kind}>"] if start >= cursor else []
        cursor = max(cursor, end)
    return "".join(parts) + text[cursor:]


def presidio() -> Tool:
    """Its default recognizers, and for Chinese two patterns more. It reads a turn at a time."""
    import tldextract
    from presidio_analyzer import AnalyzerEngine, Pattern, PatternRecognizer
    from presidio_analyzer.nlp_engine import NlpEngineProvider

    # It would otherwise download a list of domain endings.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    models = [{"lang_code": code, "model_name": f"{code}_core_web_sm"} for code in ("en", "zh")]
    provider = NlpEngineProvider(nlp_configuration={"nlp_engine_name": "spacy", "models": models})
    engine = AnalyzerEngine(nlp_engine=provider.create_engine(), supported_languages=["en", "zh"])
    for kind, pattern in {"PHONE": r"(?<!\d)1[3-9]\d{9}(?!\d)", "ID": r"\d{17}[\dX]"}.items():
        patterns = [Pattern(kind, pattern, 0.9)]
        engine.registry.add_recognizer(
            PatternRecognizer(kind, patterns=patterns, supported_language="zh")
        )

    def texts(turns: Sequence[Turn]) -> list[str]:
        language = language_of("".join(turn.text for turn in turns))
        found = (engine.analyze(turn.text, language) for turn in turns)
        return [
            replaced(turn.text, ((each.start, each.end, each.entity_type) for each in results))
            for turn, results in zip(turns, found, strict=True)
        ]

    return texts


def privacy_filter() -> Tool:
    """It reads a whole call at once, in fp32."""
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    name = "openai/privacy-filter"
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForTokenClassification.from_pretrained(name, dtype=torch.float32).eval()

    def texts(turns: Sequence[Turn]) -> list[str]:
        call = "\n".join(turn.text for turn in turns)
        encoded = tokenizer(call, return_offsets_mapping=True, return_tensors="pt")
        offsets = encoded.pop("offset_mapping")[0].tolist()
        with torch.inference_mode():
            tags = model(**encoded).logits[0].argmax(-1).tolist()
        spans = [
            (a + call[a : b - 1].startswith(" "), b)
            for (a, b), tag in zip(offsets, tags, strict=True)
            if tag
        ]
        starts = accumulate((len(turn.text) + 1 for turn in turns), initial=0)
        return [
            replaced(
                turn.text,
                (
                    (max(0, a - at), b - at, "PII")
                    for a, b in spans
                    if at < b and a < at + len(turn.text)
                ),
            )
            for turn, at in zip(turns, starts, strict=False)
        ]

    return texts


def speed(tool: Tool, corpus: Path, rows: int | None) -> None:
    first, *rest = islice((e for e in read_source(corpus) if isinstance(e, Dialogue)), rows)
    tool(first.turns)
    start = time.process_time()
    characters = sum(len(turn.text) for each in rest for turn in each.turns)
    for each in rest:
        tool(each.turns)
    print(f"{characters / (time.process_time() - start):,.0f} characters a CPU second, once loaded")


def main() -> None:
    peers = {"presidio": presidio, "privacy-filter": privacy_filter}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("--rows", type=int, help="only the first rows of each public set or corpus")
    parser.add_argument("--corpus", type=Path, nargs="+", help="time it on these sources instead")
    arguments = parser.parse_args()
    tool = peers[arguments.peer]()
    for corpus in arguments.corpus or ():
        speed(tool, corpus, arguments.rows)
    if not arguments.corpus:
        unseen(tool)
        public(tool, arguments.rows)


if __name__ == "__main__":
    main()

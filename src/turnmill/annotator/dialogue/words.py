"""Where a text's words stand."""

import re

import rjieba

from turnmill.language.text import HAN, Span

_RUN = re.compile(rf"([{HAN}]+)|[$£€]?\d+(?:[.:,/]\d+)*(?:st|nd|rd|th)?|[^\W\d_{HAN}]+")


def word_spans(text: str) -> list[Span]:
    spans = []
    for run in _RUN.finditer(text):
        start = run.start()
        for word in rjieba.cut(run[0]) if run[1] else [run[0]]:
            spans.append((start, start + len(word)))
            start += len(word)
    return spans


def words(text: str) -> list[str]:
    """In lower case."""
    return [text[start:end].lower() for start, end in word_spans(text)]

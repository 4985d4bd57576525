"""The nearest that datatrove comes to `anonymize` and `clean`: `RECIPE SOURCE OUT zh|en`.

It normalizes, redacts by pattern, filters, and removes exact and near duplicates, with the
quickest settings that do so. It runs in an environment of its own, which has no Turnmill.
"""

import re
import sys
from unicodedata import normalize

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.dedup import exact_dedup, minhash
from datatrove.pipeline.filters import GopherRepetitionFilter, LambdaFilter
from datatrove.pipeline.formatters.base import BaseFormatter
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter
from datatrove.utils.text import TextNormConfig
from datatrove.utils.word_tokenizers import WordTokenizer

WORKERS, BUCKETS = 2, 14
MASKS = {
    "<ID>": re.compile(r"(?<!\d)\d{17}[\dXx](?!\d)"),
    "<PHONE>": re.compile(r"(?<!\d)1[3-9]\d{9}(?!\d)"),
    "<EMAIL>": re.compile(r"[A-Za-z0-9._+-]+@[A-Za-z0-9-]+\.[A-Za-z.]+"),
    " ": re.compile(r"[^\S\n]+"),
}
SOURCE, OUT, LANGUAGE = sys.argv[1:]


class Splitter(WordTokenizer):
    def word_tokenize(self, text):
        return text.split() if LANGUAGE == "en" else list(text)

    def sent_tokenize(self, text):
        return text.splitlines()

    def span_tokenize(self, text):
        return [(0, len(text))]


class Masker(BaseFormatter):
    def format(self, text):
        text = normalize("NFKC", text)
        for mask, pattern in MASKS.items():
            text = pattern.sub(mask, text)
        return text.strip()


def as_document(_reader, dialogue, *_):
    return {"id": dialogue["id"], "text": "\n".join(each["text"] for each in dialogue["turns"])}


def content(document) -> str:
    return document.text


def run(name, tasks, *steps):
    options = {"workers": min(tasks, WORKERS), "logging_dir": f"{OUT}/logs/{name}"}
    LocalPipelineExecutor(list(steps), tasks, start_method="fork", **options).run()


def saved(name):
    return JsonlWriter(f"{OUT}/{name}", compression=None)


splitter, exact = Splitter(), exact_dedup.ExactDedupConfig(content)
unused = ("norm_numbers", "remove_punctuation", "norm_unicode_diacritics", "norm_whitespace")
near = minhash.MinhashConfig(
    5, BUCKETS, 8, norm_config=TextNormConfig(**dict.fromkeys(unused, False))
)
run(
    "filter",
    WORKERS,
    JsonlReader(SOURCE, adapter=as_document),
    Masker(),
    LambdaFilter(lambda each: 20 <= len(each.text) <= 10_000),
    GopherRepetitionFilter(0.5, None, None, None, (), ((10, 0.5),), language=splitter),
    saved("filtered"),
    exact_dedup.ExactDedupSignature(f"{OUT}/hashes", exact),
)
run("same", 1, exact_dedup.ExactFindDedups(f"{OUT}/hashes", f"{OUT}/same", exact))
run(
    "sign",
    WORKERS,
    JsonlReader(f"{OUT}/filtered"),
    exact_dedup.ExactDedupFilter(f"{OUT}/same", exact),
    saved("distinct"),
    minhash.MinhashDedupSignature(f"{OUT}/signatures", near, language=splitter),
)
run("pair", BUCKETS, minhash.MinhashDedupBuckets(f"{OUT}/signatures", f"{OUT}/pairs", config=near))
run("group", 1, minhash.MinhashDedupCluster(f"{OUT}/pairs", f"{OUT}/alike", config=near))
alike = minhash.MinhashDedupFilter(f"{OUT}/alike")
run("drop", WORKERS, JsonlReader(f"{OUT}/distinct"), alike, saved("kept"))

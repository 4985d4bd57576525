"""The language in which synthetic dialogues may join a corpus."""

from collections import Counter
from collections.abc import Sequence

from turnmill.corpus.arrow import from_table
from turnmill.corpus.shards import Shard
from turnmill.language.text import language_of

SAMPLE_SHARDS = 25
SAMPLE_ROWS = 40
# A corpus in two languages is in each that has this share of it.
LEAST_SHARE = 0.25


def _evenly(count: int, most: int) -> list[int]:
    return sorted({count * step // most for step in range(most)}) if count else []


def corpus_language(shards: Sequence[Shard], preferred: str) -> str:
    """`preferred` if the corpus is in that language or is empty, and otherwise its commonest."""
    weights: Counter[str] = Counter()
    for shard in (shards[place] for place in _evenly(len(shards), SAMPLE_SHARDS)):
        sample = from_table(shard.table().take(_evenly(shard.rows, SAMPLE_ROWS)))
        for dialogue in sample:
            text = "\n".join(turn.text for turn in dialogue.turns)
            weights[language_of(text, preferred)] += shard.rows // len(sample)
    if weights[preferred] >= LEAST_SHARE * weights.total():
        return preferred
    return weights.most_common(1)[0][0]

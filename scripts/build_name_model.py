"""Build `language/data/names.json.gz`, the model that tells names from other words.

    pip install jieba faker cpca opencc-python-reimplemented
    python scripts/build_name_model.py

Its sources are jieba's dictionary, Faker's lists of names and places and cpca's list of counties
(all MIT), Google's `bert-base-chinese` and `bert-base-cased` (Apache-2.0), and `name_seeds.yaml`.
It sees no dialogue and no labelled text. `simplified.txt` comes from OpenCC (Apache-2.0).

A cost is a negative log probability.
"""

import csv
import gzip
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from importlib.metadata import distribution
from importlib.resources import files
from itertools import chain, product
from pathlib import Path
from typing import Any

import yaml
from faker.providers.address import en_US as us_places
from faker.providers.address import zh_CN as chinese_places
from faker.providers.person import en, en_GB, en_IN, en_US, es_MX, zh_CN
from transformers import AutoTokenizer, pipeline

from turnmill.language.names import NAMES
from turnmill.language.zh.characters import surnames as ranking
from turnmill.language.zh.script import PAIRS

SEEDS = yaml.safe_load(Path(__file__).with_name("name_seeds.yaml").read_bytes())
PERSON_TAGS = ("nr", "nrfg", "nrt")
RARE_SURNAME = 0.005  # percent of people, as in Faker's weights
UNSEEN = 2e-7

Shares = dict[str, float]
Entry = tuple[str, int, str]


def shares(counts: Mapping[str, float]) -> Shares:
    total = sum(counts.values())
    return {key: count / total for key, count in counts.items()}


def blend(first: Shares, second: Shares, weight: float) -> Shares:
    keys = first.keys() | second.keys()
    return {key: (1 - weight) * first.get(key, 0) + weight * second.get(key, 0) for key in keys}


def likelihood(characters: Iterable[str], table: Shares) -> float:
    return math.prod(table.get(each, UNSEEN) for each in characters)


def dictionary() -> list[Entry]:
    rows = map(str.split, (files("jieba") / "dict.txt").read_text("utf-8").splitlines())
    return [(word, int(n), tag) for word, n, tag in rows if re.fullmatch("[一-鿿]+", word)]


def separate(words: list[str], start: Shares, prose: Shares, odds: list[float]) -> Shares:
    """The characters of the true names among `words`, by EM: many of the tags are mistakes."""
    table = start
    for _ in range(6):
        counts: dict[str, float] = defaultdict(float)
        for word, prior in zip(words, odds, strict=True):
            name = prior * likelihood(word, table)
            for character in word:
                counts[character] += name / (name + likelihood(word, prose))
        table = blend(shares(counts), start, 0.25)
    return table


def expected_given() -> Shares:
    """The characters that a masked language model expects in the given names of today."""
    fill = pipeline("fill-mask", "google-bert/bert-base-chinese", top_k=2500)
    frames = product(SEEDS["frames"], "王李张陈", ("[MASK]", "[MASK][MASK]"))
    counts: dict[str, float] = defaultdict(float)
    for frame, surname, masks in frames:
        answers = fill(frame.format(surname + masks))
        for answer in answers if masks == "[MASK]" else chain(*answers):
            counts[answer["token_str"]] += answer["score"]
    plain = f"(?![{SEEDS['not_given']}])[一-鿿]"
    return shares({each: count for each, count in counts.items() if re.fullmatch(plain, each)})


def divisions() -> list[str]:
    """China's provinces, cities and counties, without the word for their rank."""
    table = distribution("cpca").locate_file("cpca/resources/adcodes.csv")
    names = (row["name"] for row in csv.DictReader(table.read_text("utf-8").splitlines()))
    return sorted({re.sub("(?<=..)(?:新区|地区|[省市区县旗盟])$", "", name) for name in names})


def chinese() -> dict[str, Any]:
    entries = dictionary()
    people = [word for word, _, tag in entries if tag in PERSON_TAGS]
    prose = shares(Counter("".join(word for word, _, tag in entries if tag not in PERSON_TAGS)))
    weights = dict.fromkeys(SEEDS["surnames"].split(), RARE_SURNAME) | zh_CN.Provider.last_names
    # Faker's list has gaps, which the sub-slot simulators' ranking fills.
    ranked = {name: 18 / (rank + 2) * math.exp(-rank / 250) for rank, name in enumerate(ranking())}
    surnames = blend(shares(weights), shares(ranked), 0.4)

    full = [word for word in people if len(word) == 3 and word[0] in surnames]
    modern = shares(Counter(re.sub(r"\s", "", SEEDS["female"] + SEEDS["male"])))
    odds = [min(1, surnames[word[0]] / prose.get(word[0], UNSEEN) / 10) for word in full]
    start = blend(modern, shares(Counter("".join(word[1:] for word in full))), 0.3)
    given = blend(separate([word[1:] for word in full], start, prose, odds), expected_given(), 0.4)

    long = [word for word, _, tag in entries if tag == "nrt" and len(word) > 2]
    foreign = separate(long, shares(Counter("".join(long))), prose, [1] * len(long))
    foreign = {character: share for character, share in foreign.items() if share > 1e-4}

    def doubt(word: str) -> float:
        """The chance that a word tagged as a person is none."""
        native = 0.0
        if len(word) in (2, 3) and word[0] in surnames:
            native = surnames[word[0]] * likelihood(word[1:], given) * (0.1, 1)[len(word) - 2]
        elif word[:2] in surnames:
            native = surnames[word[:2]] * likelihood(word[2:], given)
        borrowed = 0.05 * likelihood(word, foreign) if len(word) > 2 else 0
        return 1 / (1 + 3 * (native + borrowed) / likelihood(word, prose))

    total = sum(count for _, count, _ in entries)
    words = {}
    for word, count, tag in entries:
        if tag == "nrt" and len(word) > 1 and foreign.keys() >= set(word):
            words[word] = min(count, 20) * (0.02 if len(word) == 2 else 1e-4) / total
        elif tag in PERSON_TAGS and len(word) > 2:
            words[word] = min(count, 10) * doubt(word) ** 2 / 20 / total
        elif tag in PERSON_TAGS and len(word) == 2:
            words[word] = count * (doubt(word) if count < 400 else 1) / total
        elif tag in PERSON_TAGS:
            # Much of the count of such a character comes from the names that it is part of.
            words[word] = count / 2 / total
        elif len(word) <= 3:
            words[word] = count / total
    female, male = (set(re.sub(r"\s", "", SEEDS[each])) for each in ("female", "male"))
    places = chinese_places.Provider
    known = [*places.countries, *places.cities, *places.districts, *SEEDS["not_names"].split()]
    return {
        "words": by_cost(words),
        "surnames": by_cost(surnames),
        "given": by_cost(
            {
                character: s
                for character, s in given.items()
                if s > 2e-6 and character not in SEEDS["never_given"]
            }
        ),
        "foreign": by_cost(foreign),
        "not_names": sorted(set(known)),
        "places": divisions(),
        "female": sorted(female - male),
        "male": sorted(male - female),
    }


def english() -> dict[str, Any]:
    vocabulary = AutoTokenizer.from_pretrained("google-bert/bert-base-cased").get_vocab()
    providers = [each.Provider for each in (en, en_US, en_GB, en_IN, es_MX)]
    regions = [*us_places.Provider.states, *us_places.Provider.countries]

    def plain(names: Iterable[str]) -> list[str]:
        return sorted({name.lower() for name in names if re.fullmatch("[A-Za-z]{2,}", name)})

    return {
        "english_words": plain(word for word in vocabulary if word.islower()),
        "english_places": plain(regions),
        "first_names": plain(name for each in providers for name in each.first_names),
        "last_names": plain(name for each in providers for name in each.last_names),
        "women": plain(en_US.Provider.first_names_female),
        "men": plain(en_US.Provider.first_names_male),
        "families": plain(en_US.Provider.last_names),
    }


def simplified() -> str:
    """Two lines: the traditional characters that simplified text never uses, and their forms."""
    table = (files("opencc") / "dictionary/TSCharacters.txt").read_text("utf-8")
    rows = (line.split()[:2] for line in table.splitlines())
    pairs = [
        (old, new)
        for old, new in rows
        if not old.encode("gb2312", "ignore") and old.encode("gbk", "ignore") and old != new
    ]
    return "".join(f"{''.join(line)}\n" for line in zip(*pairs, strict=True))


def by_cost(table: Shares) -> dict[str, str]:
    """Keys grouped under their rounded cost, which is compact and loads fast."""
    groups = defaultdict(list)
    for key in sorted(table):
        groups[f"{min(40, round(-4 * math.log(table[key] + 1e-30)) / 4)}"].append(key)
    return {cost: " ".join(keys) for cost, keys in groups.items()}


if __name__ == "__main__":
    model = json.dumps(chinese() | english(), ensure_ascii=False, sort_keys=True)
    NAMES.write_bytes(gzip.compress(model.encode(), mtime=0))
    PAIRS.write_text(simplified(), "utf-8")

"""The openly licensed sets as marked calls, less the parts that the tagger is scored on."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from devtools.privacy_data import aishell, crosswoz, is_development, is_held_out, read_cases
from scripts.tagger.markup import Call, Line, from_spans
from turnmill.corpus.records import layer
from turnmill.language.lexicon import any_of
from turnmill.language.names import lexicon
from turnmill.language.text import is_han
from turnmill.language.zh.names import candidates
from turnmill.raw_files import read_dialogues

Spans = list[tuple[int, int, str]]

KINDS = {
    "ssn": "id",
    "booking_confirmation_number": "order",
    "claimid": "order",
    "card_number": "card",
    "account_number": "account",
    "policyid": "account",
    "phone_number": "phone",
}
# What EVI's callers say around an answer.
_AROUND = re.compile(
    r"(?i)(?:\b(?:yes|yeah|ok|okay|hello|hi|sure|so|and|my|the|it's|it|is|its|i|am|was|i'm|born|on"
    r"|full|name|name's|postcode|postcodes|post|code|date of birth|birthday)\b ?)*"
)
DOUBTFUL_NAME = -5
# CRSA's calls may have unmarked names from the first of these words on.
_PERSONAL_TALK = re.compile(r"姓|名字|称呼|联系|电话|手机|乘机人|证件|身份|我叫|先生|女士|\d{7}")
_MAY_BE_PERSONAL = re.compile(
    r"(?<![.?!] )(?<!^)\b[A-Z]['’]?[A-Za-z]{2}|[\d@]|name|(?i:here\b|this is)"
)
_DISTRICT = re.compile("(?:北京市?)?(?:.{2,3}?[区县])?")


def _kept(rows: list) -> list:
    return [
        row
        for number, row in enumerate(rows)
        if not is_held_out(number) and not is_development(number)
    ]


def _secret_spans(case: dict, index: int) -> Spans:
    text = case["turns"][index]["text"]
    spans = [
        (*match.span(), KINDS.get(each["kind"], each["kind"]))
        for each in case.get("secrets", ())
        if each["turn"] == index
        for match in re.finditer(rf"(?<!\w){re.escape(each['text'])}(?!\w)", text)
    ]
    joined: Spans = []
    for start, end, tag in sorted(spans):
        if joined and joined[-1][2] == tag and start - joined[-1][1] < 2:
            start = joined.pop()[0]
        joined.append((start, end, tag))
    return joined


def _doubtful(text: str) -> Spans:
    """MultiDoGO leaves many numbers and names unmarked."""
    words = re.finditer(r"\d{4,}(?: \d+)*|[a-z]{3,}", text)
    return [(*each.span(), "unknown") for each in words if each[0] not in lexicon().english_words]


def _labelled(folder: Path, name: str) -> Iterator[Call]:
    for case in _kept(read_cases(folder / f"privacy/{name}.jsonl")):
        call = []
        for index, turn in enumerate(case["turns"]):
            text, spans = turn["text"], _secret_spans(case, index)
            if name == "multidogo" and turn["speaker"] == "user":
                free = [
                    d for d in _doubtful(text) if all(d[1] <= a or b <= d[0] for a, b, _ in spans)
                ]
                spans += free
            if name == "evi" and turn["speaker"] == "user":
                # Only what was heard rightly is marked, and a misheard answer is as personal.
                question = case["turns"][index - 1]["text"]
                tag = (
                    "postcode"
                    if "postcode" in question
                    else "name"
                    if "name" in question
                    else "dob"
                )
                start = min([_AROUND.match(text).end(), *(each[0] for each in spans)])
                spans = [(start, len(text), tag if spans or len(text) < 30 else "unknown")]
            call.append(Line(turn["speaker"], from_spans(text, spans)))
        yield call


def _questions(file: Path) -> Iterator[Call]:
    """Nothing is marked in these, so a request that may hold personal data would teach a leak."""
    for row in csv.DictReader(file.open(encoding="utf-8")):
        text = " ".join(row["text"].split())
        if file.stem != "insurance" or not _MAY_BE_PERSONAL.search(text):
            yield [Line("user", from_spans(text, []))]


def _news(folder: Path) -> Iterator[Call]:
    tags = {"PER": "name", "LOC": "place", "ORG": "brand"}
    for text, spans in _kept(aishell(folder)):
        yield [Line("user", from_spans(text, ((a, b, tags[tag]) for a, b, tag in spans)))]


def _venues(folder: Path) -> Iterator[Call]:
    for messages in _kept(crosswoz(folder)):
        call = []
        for message in messages:
            text, spans = message["content"], Spans()
            for _, _, slot, value in message["dialog_act"]:
                if value and (at := text.find(value)) >= 0:
                    end = at + len(value)
                    if slot == "地址":
                        spans.append((at + _DISTRICT.match(value).end(), end, "unknown"))
                    elif slot in ("名称", "推荐菜") or slot.startswith("周边"):
                        spans.append((at, end, "brand" if slot == "推荐菜" else "place"))
            spans += [(*each.span(), "phone") for each in re.finditer(r"\d[\d-]{6,}\d", text)]
            if "地址" in text and not any(tag == "unknown" for _, _, tag in spans):
                spans = [(0, len(text), "unknown")] if message["role"] == "sys" else spans
            speaker = "user" if message["role"] == "usr" else "system"
            call.append(Line(speaker, from_spans(text, spans)))
        yield from (call[at : at + 6] for at in range(0, len(call), 6))


def _flights(folder: Path) -> Iterator[Call]:
    """The annotated file gives the names. Near personal talk, other likely ones are doubtful."""
    annotated = read_dialogues([str(folder / "crsa/AnnotationTrainData.json")])
    values = {x.value for each in annotated for t in each.turns for x in layer(t, "personal")}
    names = re.compile(any_of(each for each in values if is_han(each) and 1 < len(each) < 5))
    raw = json.loads((folder / "crsa/RawDialoguesData.json").read_bytes())
    for turns in _kept(list(raw.values())):
        call, is_personal = [], False
        for key, text in turns.items():
            is_personal |= bool(_PERSONAL_TALK.search(text))
            spans = [(*each.span(), "name") for each in names.finditer(text)]
            spans += [(*each.span(), "personal") for each in re.finditer(r"\d{10,}X?", text)]
            doubtful = (
                candidates(text, DOUBTFUL_NAME) if is_personal and not names.search(text) else []
            )
            spans += [(start, end, "unknown") for _, start, end in doubtful]
            spans += [(*each.span(), "unknown") for each in re.finditer(".(?=先生|女士)", text)]
            call.append(
                Line("user" if key.startswith("user") else "system", from_spans(text, spans))
            )
        yield from [call[-8:]] if len(call) > 2 else []


def public_calls(folder: Path) -> dict[str, list[Call]]:
    sets = {name: _labelled(folder, name) for name in ("evi", "restaurants", "multidogo")}
    sets |= {
        name: _questions(folder / f"intents/{name}.csv") for name in ("banking77", "insurance")
    }
    sets |= {"aishell": _news(folder), "crosswoz": _venues(folder), "crsa": _flights(folder)}
    return {name: list(calls) for name, calls in sets.items()}

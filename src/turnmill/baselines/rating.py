"""Turning filled-in rating sheets into scores, and having a model fill one in."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Literal, NamedTuple

import msgspec

from turnmill.baselines.recipe import Scores
from turnmill.baselines.sheet import DATA, Sheet, SheetRow, question, rubric, top_rating
from turnmill.errors import TurnmillError
from turnmill.llm.client import Client
from turnmill.llm.records import Request
from turnmill.llm.structured import read_json, schema_of
from turnmill.llm.templates import Templates
from turnmill.metrics.intervals import mean
from turnmill.metrics.ratings import CRAM_POINTS, cram, krippendorff_alpha
from turnmill.workspace import Workspace

RATERS = 3
RELIABLE = 0.8


class Ratings(NamedTuple):
    scores: Scores
    alphas: dict[str, float | None]
    items: int
    raters: list[str]
    thinly_rated: int
    """The items that lack one of their three ratings."""


def _medians_by_dialogue(
    given: Mapping[str, Mapping[str, list[int]]],
) -> list[list[dict[str, float]]]:
    dialogues = defaultdict(list)
    for item, ratings in sorted(given.items()):
        medians = {name: median(values) for name, values in ratings.items()}
        if medians.keys() >= CRAM_POINTS.keys():
            medians["cram"] = cram(*(medians[name] for name in CRAM_POINTS))
        dialogues[item.rpartition("#")[0]].append(medians)
    return list(dialogues.values())


def score_sheets(sheets: Sequence[Sheet]) -> Ratings:
    """Each item gets the median of its ratings. An empty cell is a missing rating, not a zero."""
    _check_sheets(sheets)
    given: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in (row for sheet in sheets for row in sheet.rows):
        for name, rating in row.ratings.items():
            given[row.item][name].append(rating)
    dialogues = _medians_by_dialogue(given)

    scores: Scores = {}
    alphas = {}
    for name in dict.fromkeys(
        ["cram", *CRAM_POINTS, *(n for each in given.values() for n in each)]
    ):
        title = rubric()["controls"].get(name, {}).get("score", name)
        scores[title] = mean([[m[name] for m in each if name in m] for each in dialogues])
        alphas[title] = krippendorff_alpha([each.get(name, []) for each in given.values()])
    thin = sum(min(map(len, each.values())) < RATERS for each in given.values())
    return Ratings(scores, alphas, len(given), [sheet.rater for sheet in sheets], thin)


def cautions(ratings: Ratings) -> Iterator[str]:
    if ratings.thinly_rated:
        yield f"{ratings.thinly_rated:,} replies have fewer than {RATERS} ratings on some question."
    alphas = ratings.alphas.items()
    if low := [name for name, alpha in alphas if alpha is not None and alpha <= RELIABLE]:
        yield f"The raters agree too little (alpha {RELIABLE} or less) on {', '.join(low)}."


def _check_sheets(sheets: Sequence[Sheet]) -> None:
    replies: dict[str, list[str]] = {}
    for rater, count in Counter(sheet.rater for sheet in sheets).items():
        if count > 1:
            raise TurnmillError(f"{count} sheets have the rater '{rater}': give one of each rater.")
    for sheet in sheets:
        if not any(row.ratings for row in sheet.rows):
            raise TurnmillError(f"The sheet of '{sheet.rater}' has no ratings.")
        if len({row.item for row in sheet.rows}) < len(sheet.rows):
            raise TurnmillError(f"The sheet of '{sheet.rater}' has an item twice.")
        for row in sheet.rows:
            if replies.setdefault(row.item, row.reply.split()) != row.reply.split():
                raise TurnmillError(
                    f"The sheet of '{sheet.rater}' has another reply for {row.item}: "
                    "score the sheets of one system at a time."
                )


def fill_in(sheet: Sheet, workspace: Workspace) -> tuple[Sheet, Counter[str]]:
    """The sheet as the workspace's model rates it, and the faults that left rows empty."""
    if not workspace.params.llm.base_url:
        raise TurnmillError("A model rater needs llm.base_url and llm.model in params.yaml.")
    templates = Templates(workspace.pack, DATA)
    requests = [_request(row, templates) for row in sheet.rows]
    with Client(workspace.params.llm, workspace.root, "rate") as client:
        client.announce(requests)
        answers = client.ask(requests)
    rows = [row._replace(ratings=a.value or {}) for row, a in zip(sheet.rows, answers, strict=True)]
    faults = Counter(answer.fault for answer in answers if answer.fault)
    return Sheet(f"the model {workspace.params.llm.model}", rows), faults


def _request(row: SheetRow, templates: Templates) -> Request:
    scales = [
        (name, Literal.__getitem__(tuple(range(top_rating(name) + 1)))) for name in row.questions
    ]
    form = msgspec.defstruct("Rating", scales)
    prompt = templates.prompt(
        "rate",
        questions={name: question(name) for name in row.questions},
        material={"dialogue": row.dialogue, "reply": row.reply, "controls": row.controls},
    )
    return Request(
        prompt,
        lambda text: msgspec.to_builtins(read_json(text, form)),
        schema_of(form),
        expected_tokens=40,
        temperature=0,
    )

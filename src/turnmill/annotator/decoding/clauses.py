"""Splitting a system turn into its statements and its question."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from turnmill.annotator.decisions import Candidate, DecisionPoint, Oracle, Procedure, TurnSpan
from turnmill.annotator.wording import FINAL_MARKS
from turnmill.corpus.records import Label, Turn, is_labelled, layer
from turnmill.language.text import QUESTION_MARKS, STOPS

# Up to a comma or a full stop, but not the one in "1,200" or "4.5". Stored models were
# trained on these clauses, which is why they are not those of `language/text.py`.
CLAUSE = re.compile(r"\S.*?(?:[，。！？；]+|[,.!?;]+(?!\d)|$)", re.DOTALL)
EDGE = 3
"""The characters at each end of a clause that the linear model reads."""


def _clauses(index: int, text: str) -> Iterator[Candidate]:
    sentences: list[list[TurnSpan]] = [[]]
    for match in CLAUSE.finditer(text):
        sentences[-1].append(TurnSpan(index, *match.span(), text=match.group()))
        if match.group().endswith(tuple(STOPS)):
            sentences.append([])
    sentences = [each for each in sentences if each]
    for number, sentence in enumerate(sentences, 1):
        last = number == len(sentences)
        # Transcripts often lack the final mark, so it counts only inside the turn.
        place = "last" if last else f"marked={sentence[-1].text[-1] in QUESTION_MARKS}"
        for clause in sentence:
            features = (place, f"{place}:{clause is sentence[-1]}", f"only={len(sentences) == 1}")
            text = clause.text.rstrip(FINAL_MARKS)
            ends = (f"opens={text[:EDGE]}", f"closes={text[-EDGE:]}")
            yield Candidate(
                clause, sentence[-1], features, (*ends, *(f"{e}:{features[1]}" for e in ends))
            )


def split_turns(turns: Sequence[Turn]) -> Procedure[list[tuple[int, Label]]]:
    decisions = [
        DecisionPoint("clause", index, [row])
        for index, turn in enumerate(turns)
        if turn.speaker == "system"
        for row in _clauses(index, turn.text)
    ]
    predictions = yield decisions
    labels = []
    pairs = zip(decisions, predictions, strict=True)
    for (index, asks), grouped in groupby(pairs, lambda pair: (pair[0].turn, pair[1].answer)):
        run = list(grouped)
        start, end = run[0][0].rows[0].subject.start, run[-1][0].rows[0].subject.end
        confidence = min(prediction.confidence for _, prediction in run)
        part, text = "question" if asks else "statement", turns[index].text[start:end]
        labels.append((index, Label(part, "model", "", text, start, end, confidence=confidence)))
    return labels


def clause_oracle(turns: Sequence[Turn]) -> Oracle:
    def oracle(decision: DecisionPoint) -> tuple[int, Sequence[int]]:
        turn, clause = turns[decision.turn], decision.rows[0].subject
        questions = [each.value for each in layer(turn, "question")]
        if not is_labelled(turn, "question") or any(each not in turn.text for each in questions):
            return 0, ()
        middle = (clause.start + clause.end) // 2
        asks = int(any(0 <= middle - turn.text.rfind(each) < len(each) for each in questions))
        return asks, [asks]

    return oracle

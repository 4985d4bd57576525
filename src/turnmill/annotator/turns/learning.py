"""Choosing the layers that a few examples of turns can teach, and learning them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save

from turnmill.annotator.abstention import likely
from turnmill.annotator.dialogue.embedding import default_encoder, encoder_name, keep_encoder
from turnmill.annotator.dialogue.ridge import Ridge, fit_ridge, log_loss
from turnmill.annotator.evaluation import layer_scores
from turnmill.annotator.layers import LEARNT
from turnmill.annotator.model.label_schema import Category
from turnmill.annotator.settings import AnnotateSettings, TrainSettings
from turnmill.annotator.training.examples import PEOPLE
from turnmill.annotator.training.report import Report
from turnmill.annotator.turns.classifier import (
    TURN_ENCODER,
    TURN_HEADS,
    TURNS,
    TurnHead,
    TurnsCard,
    guesses,
)
from turnmill.annotator.turns.features import Weighting, fit_weighting, read_texts, vectors
from turnmill.corpus.layers import LAYERS, Layer
from turnmill.corpus.records import SYNTHETIC, Dialogue, Speaker, Turn, is_labelled, layer
from turnmill.corpus.sampling import stable_hash
from turnmill.domains.examples import pack_examples
from turnmill.domains.pack import Pack
from turnmill.storage import write_json

FEWEST_EXAMPLES = 3
"""Two names of a layer need this many. The blank counts as a name."""
FEWEST_STOCK = 2
"""That, for an agent's moves. Canned replies have no more wordings."""
MOST_EXAMPLES = 3000
"""The fit takes the cube of this in time. With more, the network learns a built-in layer."""
WORDINGS = (0.15, 0.5)
"""The shares that a text's words can have, beside its meaning. The better is kept."""
STOCK_LAYERS = 2
"""An agent's moves are stock phrases, which the encoder's first layers tell apart."""
SHARED = ("act", "intent")
"""The built-in layers that can be mere names."""


class Lesson(NamedTuple):
    layer: str
    speaker: Speaker
    examples: list[Turn]
    """The pack's."""
    real: list[Turn]


def _names(turn: Turn, name: str) -> tuple[str, ...]:
    return tuple(sorted({each.name for each in turn.labels if each.layer == name}))


def _turns(dialogues: Sequence[Dialogue], name: str) -> list[Turn]:
    return [
        Turn(turn.speaker, turn.text, tuple(each for each in turn.labels if each.layer == name))
        for dialogue in dialogues
        for turn in dialogue.turns
        if is_labelled(turn, name)
    ]


def _sample(turns: Sequence[Turn], name: str) -> list[Turn]:
    """One of each text, since a copy would give its twin away. Rare names are kept whole."""
    distinct = {(turn.text, *_names(turn, name)): turn for turn in turns}
    seen, ranked = Counter[str](), defaultdict[int, list[Turn]](list)
    for key in sorted(distinct, key=stable_hash):
        seen[key[-1]] += 1
        ranked[seen[key[-1]]].append(distinct[key])
    return [each for rank in sorted(ranked) for each in ranked[rank]][:MOST_EXAMPLES]


def _suits(name: str, examples: Sequence[Turn], real: Sequence[Dialogue]) -> bool:
    """Whether a built-in layer is better learnt here than by the network, which reads context."""
    turns = _turns(real, name)
    if len(turns) > MOST_EXAMPLES or any(each.value for turn in turns for each in turn.labels):
        return False
    layers = {each.layer for d in real for turn in d.turns for each in turn.labels}
    return bool(examples) or layers.intersection(LEARNT) <= {*SHARED}


def _is_stock(name: str, speaker: Speaker, examples: list[Turn], real: list[Turn]) -> bool:
    return name == "act" and speaker == "system" and len(examples) > len(real)


def turn_lessons(dialogues: Sequence[Dialogue], pack: Pack) -> list[Lesson]:
    """From the real ones among labelled dialogues, and from the pack's examples."""
    real, given = [each for each in dialogues if each.kind not in SYNTHETIC], pack_examples(pack)
    names = [name for name in SHARED if _suits(name, _turns(given, name), real)]
    names += pack.turn_layers("category")
    speakers: tuple[Speaker, ...] = ("user", "system")
    lessons = []
    for name in names:
        for speaker in filter(_declared(name, pack).applies_to, speakers):
            examples, turns = (
                _sample([turn for turn in _turns(each, name) if turn.speaker == speaker], name)
                for each in (given, real)
            )
            counts = Counter(each for turn in examples + turns for each in _names(turn, name))
            fewest = FEWEST_STOCK if _is_stock(name, speaker, examples, turns) else FEWEST_EXAMPLES
            if sum(count >= fewest for count in counts.values()) > 1:
                lessons.append(Lesson(name, speaker, examples, turns))
    # One speaker's few examples must not cost the other's many their layer.
    taught = {(each.layer, each.speaker) for each in lessons}
    return [
        each
        for each in lessons
        if each.layer not in SHARED
        or each.examples
        or all((each.layer, turn.speaker) in taught for turn in _turns(real, each.layer))
    ]


def _declared(name: str, pack: Pack) -> Layer:
    return pack.layers.get(name) or LAYERS[name]


def _learn(
    lesson: Lesson, pack: Pack, encoder: str, device: str
) -> tuple[TurnHead, Weighting, Ridge, list[tuple[Turn, Turn]]]:
    """Also each turn that people labelled, with what would be said of it had it been left out."""
    name, speaker, examples, real = lesson
    turns, several = real + examples, _declared(name, pack).many
    gold = [_names(turn, name) for turn in turns]
    many = several and (name not in SHARED or any(len(each) > 1 for each in gold))
    names = sorted({each for row in gold for each in row} - ({""} if many else set()))
    # The pack's examples come last, and so give an act its notes.
    known = {each.name: Category.of(each, False) for turn in turns for each in layer(turn, name)}
    targets = np.array([[each in row for each in names] for row in gold], np.float32)
    stock = _is_stock(*lesson)
    depth = STOCK_LAYERS if stock else 0
    parts = read_texts([turn.text for turn in turns], encoder, depth, device)
    weighting = fit_weighting(parts)
    fits = (
        (wording, *fit_ridge(vectors(parts, weighting, wording), targets, len(turns), many))
        for wording in WORDINGS
    )
    wording, ridge, chances = min(fits, key=lambda fit: log_loss(fit[2], targets, many))
    categories = [known.get(each, Category()) for each in names]
    is_open = several and not many and "" not in names
    head = TurnHead(name, speaker, categories, many, is_open, stock, depth, wording)
    least = AnnotateSettings().min_confidence
    left_out = [
        (turn, Turn(speaker, turn.text, tuple(likely(labels, least))))
        for turn, labels in zip(real, guesses(head, ridge, chances), strict=False)
        if all(each.origin in PEOPLE for each in turn.labels)
    ]
    return head, weighting, ridge, left_out


def _arrays(head: TurnHead, *fitted: Weighting | Ridge) -> Iterator[tuple[str, np.ndarray]]:
    for each in fitted:
        yield from ((f"{head.name}.{part}", array) for part, array in each._asdict().items())


def train_turns(
    lessons: Sequence[Lesson], pack: Pack, settings: TrainSettings, folder: Path
) -> Report:
    """Write a classifier of turns into `folder`. Each real example is scored while left out."""
    texts = [turn.text for each in lessons for turn in each.examples + each.real]
    encoder = settings.sentence_encoder or default_encoder(texts, small=True)
    heads, arrays = [], dict[str, np.ndarray]()
    judged = defaultdict[str, list[tuple[Turn, Turn]]](list)
    for lesson in lessons:
        head, weighting, ridge, left_out = _learn(lesson, pack, encoder, settings.device)
        heads.append(head)
        arrays.update(_arrays(head, weighting, ridge))
        judged[lesson.layer] += left_out
    stored = keep_encoder(encoder, folder, TURN_ENCODER)
    (folder / TURN_HEADS).write_bytes(save(arrays))
    write_json(folder / TURNS, TurnsCard(stored, heads))
    return Report(
        sentence_encoder=encoder_name(encoder),
        layers=list(judged),
        synthetic_only=[n for n in judged if not any(e.real for e in lessons if e.layer == n)],
        scores={n: layer_scores(n, pairs) for n, pairs in judged.items() if pairs},
    )

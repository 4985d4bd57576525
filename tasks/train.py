"""Train the annotator on the train split, and score it on the real dialogues of the others."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from heapq import nsmallest

from msgspec.structs import replace

from turnmill.annotator.dialogue.learning import lessons
from turnmill.annotator.training.examples import PEOPLE, labelled, labelled_whole, opening
from turnmill.annotator.training.parts import dialogue_parts, turn_parts
from turnmill.annotator.training.report import SCORES, summary
from turnmill.annotator.training.train import MOST_SCORED, NothingToLearnError
from turnmill.annotator.turns.learning import FEWEST_EXAMPLES
from turnmill.console import say
from turnmill.corpus.records import SYNTHETIC, Dialogue
from turnmill.corpus.shards import Counts, stream
from turnmill.domains.examples import pack_examples
from turnmill.domains.pack import Pack
from turnmill.runner.job import Job
from turnmill.simulation.batches import SCRIPTED, make, script_fault, seeds
from turnmill.storage import write_json
from turnmill.tasks.corpus_language import corpus_language
from turnmill.tasks.retraining import PARTS, Learnt, Parts, earlier_parts, provide

MOST_DIALOGUES = 20_000
"""Of more labelled dialogues than this, a fixed sample is used."""
MEASURED = ("dialogues", "scores", "checked", "accuracy", "kept_earlier", "scored_worse")


def _teaching(job: Job) -> Iterator[Dialogue]:
    """Simulated dialogues for the annotator alone, where the corpus was to get none."""
    settings, pack = job.params.simulate, job.pack
    wanted = settings.teaching and not settings.dialogues
    if wanted and not script_fault(pack, corpus_language(job.inputs(), pack.language)):
        batch = seeds(SCRIPTED, settings.teaching, settings)
        yield from labelled(make(seed, pack, settings) for seed in batch)


def _lessons(job: Job) -> dict[str, list[Dialogue]]:
    """Examples from the train split, for the dialogue layers that some real dialogue lacks."""
    counts, real = Counter[str](), 0

    def examples() -> Iterator[Dialogue]:
        nonlocal real
        for each in stream(job.inputs()):
            if each.kind not in SYNTHETIC:
                real += 1
                counts.update({label.layer for label in each.labels})
            if each.split == "train":
                yield from labelled_whole([each])

    taught = lessons(nsmallest(MOST_DIALOGUES, examples(), lambda d: (opening(d), d.id)), job.pack)
    return {name: each for name, each in taught.items() if counts[name] < real}


def _without_act_examples(pack: Pack) -> Pack:
    acts = {name: each.model_copy(update={"examples": ()}) for name, each in pack.acts.items()}
    return pack.model_copy(update={"acts": acts})


def _gold(job: Job) -> Iterator[Dialogue]:
    """The real dialogues outside the train split that people labelled, with those labels."""
    for each in stream(job.inputs()):
        if each.split != "train" and each.kind not in SYNTHETIC:
            whole = [label for one in labelled_whole([each], PEOPLE) for label in one.labels]
            for one in [*labelled([each], PEOPLE), *labelled_whole([each], PEOPLE)][:1]:
                yield replace(one, labels=tuple(whole))


def _name_the_untaught(pack: Pack, learnt: Iterable[Learnt]) -> None:
    taught = {name for each in learnt for name in each.report.layers}
    given = {e.layer for d in pack_examples(pack) for turn in d.turns for e in turn.labels}
    if untaught := sorted(given - taught):
        say(
            f"domain.yaml has too few examples to learn {', '.join(untaught)}. "
            f"Give two names of a layer {FEWEST_EXAMPLES} different examples each."
        )


def run(job: Job) -> None:
    shards = job.inputs()
    total = sum(shard.rows for shard in shards)
    job.counts.add(Counts(total, total))

    chosen = nsmallest(MOST_DIALOGUES, labelled(stream(shards)), lambda d: (opening(d), d.id))
    examples = [each for each in chosen if each.split == "train"]
    examples += _teaching(job)
    held = [each for each in chosen if each.split != "train"]
    # The examples of a script's acts teach along with the script, and are switched off with it.
    scripted = not job.pack.script or any(each.kind in SYNTHETIC for each in examples)
    parts = turn_parts(examples, held, job.pack if scripted else _without_act_examples(job.pack))
    parts += dialogue_parts(_lessons(job), job.pack)
    earlier = earlier_parts(job.workspace.folder("train"))
    gold = nsmallest(MOST_SCORED, _gold(job), lambda d: (opening(d), d.id)) if earlier else []
    learnt: dict[str, Learnt] = {}
    for part in parts:
        with suppress(NothingToLearnError):
            learnt[part.name] = provide(job, part, earlier.get(part.name), gold)
    _name_the_untaught(job.pack if scripted else _without_act_examples(job.pack), learnt.values())
    if not learnt:
        job.skipped = "the train split has too few labels to learn from"
        return

    report = summary([each.report for each in learnt.values()])
    for key, kept in (("kept_earlier", True), ("scored_worse", False)):
        if changes := [
            e.change for e in learnt.values() if e.change and bool(e.passed_over) == kept
        ]:
            report[key] = " ".join(changes)
            say(report[key])
    write_json(job.folder / SCORES, report)
    write_json(job.folder / PARTS, Parts(learnt))
    job.metrics |= {key: report[key] for key in MEASURED if key in report}
    job.metrics["learnt_from"] = {
        name: {"labels": e.labels[:12], "dialogues": len(e.dialogues), "synthetic": e.synthetic}
        for e in learnt.values()
        for name in e.report.layers + e.report.dialogue_layers
    }

"""The steps of `turnmill apply`, for Python programs. They are the code that the stages run."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from turnmill.console import say
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue, Label, Note, Origin, Turn, layer, note
from turnmill.domains.pack import Pack, load_pack
from turnmill.errors import TurnmillError
from turnmill.formats.chunks import SKIPPED_FILE
from turnmill.formats.read import nothing_kept, read_with_removals
from turnmill.formats.recordings import RECORDING, advice
from turnmill.formats.settings import Source
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.runner.batches import in_batches
from turnmill.runner.cores import cores
from turnmill.section import read_yaml, validate
from turnmill.settings import Params

__all__ = [
    "STEPS",
    "Dialogue",
    "Label",
    "Note",
    "Outcome",
    "Turn",
    "TurnmillError",
    "apply",
    "layer",
    "note",
    "replace",
]

STEPS = ("read", "anonymize", "clean", "prune", "steps", "track", "annotate", "topics")

Step = Callable[[Iterable[Dialogue]], Iterable[Outcome]]
OnReject = Callable[[Outcome], object]


def apply(
    steps: str | Sequence[str],
    source: str | Path | Iterable[Dialogue],
    *,
    domain: str | Path | None = None,
    model: str | Path | None = None,
    key: bytes | None = None,
    params: str | Path | Mapping[str, Any] | None = None,
    on_reject: OnReject | None = None,
    workers: int = 1,
) -> Iterator[Dialogue]:
    """Run steps, such as "anonymize,prune", on a source, and yield the kept dialogues in order.

    `params` is a `params.yaml`, or its content; its first source says how to read this one.
    With no `key`, surrogates differ from run to run.
    `on_reject` hears of each dialogue that is dropped, with the reason; by default that is a line
    on standard error.
    `workers` is how many processes may share a long source, or 0 for one on each core.
    """
    names = [
        each.strip().lower() for each in (steps.split(",") if isinstance(steps, str) else steps)
    ]
    if unknown := [name for name in names if name not in STEPS]:
        raise TurnmillError(f"No step '{unknown[0]}'. The steps are {', '.join(STEPS)}.")
    in_file = isinstance(params, str | Path)
    content = read_yaml(Path(params)) if isinstance(params, str | Path) else params
    settings = validate(Params, content or {}, "params")
    root = Path(str(params)).parent if in_file else Path()
    pack = load_pack(domain) if domain else None
    key = key or secrets.token_bytes(32)
    if "topics" in names and "anonymize" not in names[: names.index("topics")]:
        # Only anonymized requests may go to the endpoint, to have their topics named.
        settings = settings.model_copy(update={"llm": Params().llm})
    shared = settings, root, pack, model, key, workers or settings.run.workers or cores()
    chain = [_step(name, *shared) for name in names if name != "read"]

    report = on_reject or _say_rejection
    if isinstance(source, str | Path):
        entry = settings.sources[0] if settings.sources else Source(path="")
        entry = entry.model_copy(update={"transcripts": None, "path": str(source)})
        dialogues = _kept(_read(entry, aloud=not on_reject), report)
    else:
        dialogues = iter(source)
    for step in chain:
        dialogues = _kept(step(dialogues), report)
    return dialogues


def _say_rejection(outcome: Outcome) -> None:
    if outcome.reason == SKIPPED_FILE:
        say(f"Skipped a file: {outcome.detail}")
        return
    # Ids and file names can be personal data, so the row alone says which dialogue it was.
    detail = "" if "duplicate" in outcome.reason or not outcome.detail else f" ({outcome.detail})"
    row = outcome.dialogue.origin.row
    say(f"Dropped{f' row {row}' if row else ''}: {outcome.reason}{detail}")


def _read(source: Source, aloud: bool) -> Iterator[Outcome]:
    kept, unclear, dropped, removed = 0, 0, Counter[str](), Counter[str]()
    recordings = 0
    for record, edits in read_with_removals(source):
        if isinstance(record, Dialogue):
            kept += 1
            unclear += bool(record.notes and note(record, "unclear_roles"))
            for edit in edits:
                removed[edit.reason] += 1
            yield Outcome(record, edits=edits)
        else:
            dropped[record.reason] += 1
            recordings += record.detail == RECORDING
            unread = Dialogue("", (), origin=Origin(record.file, record.row))
            yield Outcome(unread, "rejected", record.reason, record.detail)
    if aloud and recordings:
        say(advice(recordings))
    if not kept:
        raise TurnmillError(f"The source {nothing_kept(dropped)}")
    if aloud and removed:
        say("Left out: " + ", ".join(f"{count:,} {reason}" for reason, count in removed.items()))
    if aloud and unclear:
        say(
            f"In {unclear:,} of {kept:,} dialogues it is unclear who says what. They have the note "
            "`unclear_roles`; `turnmill inspect FILE` shows the roles."
        )


def _kept(outcomes: Iterable[Outcome], report: OnReject) -> Iterator[Dialogue]:
    for outcome in outcomes:
        if outcome.verdict == "kept":
            yield outcome.dialogue
        else:
            report(outcome)


def _anonymize(
    settings: AnonymizeSettings, key: bytes, pack: Pack | None, batch: list[Dialogue]
) -> list[Outcome]:
    from turnmill.privacy.anonymizer import anonymizer

    return anonymizer(settings, key, pack).anonymize(batch)


def _track(knowledge: tuple[str, ...], batch: list[Dialogue]) -> list[Outcome]:
    from turnmill.subslot.tracker import track

    return [Outcome(track(each, knowledge)) for each in batch]


def _step(
    name: str,
    params: Params,
    root: Path,
    pack: Pack | None,
    model: str | Path | None,
    key: bytes,
    workers: int,
) -> Step:
    if name in ("anonymize", "steps"):
        from turnmill.privacy.anonymizer import anonymizer
        from turnmill.privacy.preflight import preflight
        from turnmill.steps import read_steps, run_steps

        private = anonymizer(preflight(params.anonymize, root), key, pack)
        if name == "anonymize":
            return partial(in_batches, partial(_anonymize, private.settings, key, pack), workers)
        if not params.steps:
            raise TurnmillError("`steps` needs --params FILE, with your functions under `steps`.")
        own = read_steps(params.steps, root)
        return lambda dialogues: run_steps(dialogues, own, private)
    if name == "clean":
        from turnmill.cleaning.steps import clean_all

        return lambda dialogues: clean_all(dialogues, params.clean)
    if name == "prune":
        from turnmill.cleaning.prune.removal import prune

        return partial(in_batches, partial(prune, settings=params.prune), workers)
    if name == "topics":
        from turnmill.drafting.catalogue import topic_labeller

        label = topic_labeller(params, root)
        return lambda dialogues: map(Outcome, label(dialogues))

    knowledge = tuple(str(root / each) for each in params.simulate.subslot.knowledge)
    if name == "track":
        return partial(in_batches, partial(_track, knowledge), workers)

    from turnmill.runner.annotation import annotate_all

    if model is None:
        raise TurnmillError("The annotate step needs --model DIR, a folder from `turnmill train`.")
    return partial(annotate_all, Path(model), params.annotate, pack, knowledge, workers)

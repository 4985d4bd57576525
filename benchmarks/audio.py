"""Recordings: errors, leaks, speed and memory, on calls in synthetic voices.

python -m benchmarks.audio {errors,leaks,speed,memory} [--model NAME] [--calls N] [--language zh]
    [--channels 1] [--half seen] [--first N] [--bare N] [--folder DIR]

With `--folder`, speech and transcripts are kept, and the next run uses them again.
"""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz

from benchmarks.processes import measure
from benchmarks.spoken_calls import (
    HALVES,
    MATERIAL,
    Script,
    cached_speech,
    perform,
    script,
    speech_file,
)
from devtools.commands import configure, rows, run
from devtools.error_rates import error_rate, units
from devtools.recordings import RATE, mixed, on_the_line, record
from turnmill.audio.models import load_whisper, model_folder
from turnmill.audio.recognition import tidy
from turnmill.corpus.records import Dialogue, note
from turnmill.formats.read import read_source

ROLES = ("system", "user")
SIMILAR = 60
"""Per cent, between a name and what was heard for it."""
TELLING = 4
"""Digits or letters in a row."""
PIPELINE = """
import sys, transformers, faster_whisper
recognize = transformers.pipeline("automatic-speech-recognition", sys.argv[1], device="cpu")
for file in sys.argv[2:]:
    recognize(faster_whisper.decode_audio(file), return_timestamps=True)
"""
FASTER_WHISPER = """
import sys, faster_whisper
model = faster_whisper.WhisperModel(sys.argv[1], "cpu"{loading})
for file in sys.argv[2:]:
    list(model.transcribe(file{hearing})[0])
"""


class Calls:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.folder, self.model, self.language = folder, options.model, options.language
        numbers = range(options.first, options.first + options.calls)
        self.scripts = [script(options.language, options.half, n) for n in numbers]
        self.audio = folder / f"{options.language}-{options.half}-{options.channels}"
        self.out = folder / f"{self.audio.name}-{Path(options.model).name}"
        self.files = [self.audio / f"{each.name}.wav" for each in self.scripts]
        for each, file in zip(self.scripts, self.files, strict=True):
            if not file.exists():
                sides = perform(each, folder).sides
                stereo = options.channels == 2
                record(file, on_the_line(sides) if stereo else mixed(on_the_line(sides, -99)))

    def chosen(self) -> Path:
        """A folder with only these calls."""
        chosen = self.folder / "chosen"
        shutil.rmtree(chosen, ignore_errors=True)
        chosen.mkdir()
        for file in self.files:
            (chosen / file.name).symlink_to(file)
        return chosen

    def dialogues(self) -> list[Dialogue | None]:
        command = ("transcribe", self.chosen(), "--out", self.out, "--model", self.model)
        print(run(self.folder, "turnmill", *command).stdout.strip())
        read = {e.origin.file: e for e in read_source(self.out) if isinstance(e, Dialogue)}
        return [read.get(f"{file.name}.json") for file in self.files]


def _bare_error_rate(calls: Calls, count: int) -> float:
    """Each clean utterance alone, with faster-whisper's defaults and the language given."""
    model = load_whisper(calls.model, "auto")

    def heard(text: str, voice: str) -> str:
        file = speech_file(calls.folder, text, voice).with_suffix(f".{Path(calls.model).name}")
        if not file.exists():
            sound = cached_speech(calls.folder, text, voice)
            said = "".join(each.text for each in model.transcribe(sound, calls.language)[0])
            file.write_text(tidy(said, calls.language), "utf-8")
        return file.read_text("utf-8")

    lines = [(e.text, call.voices[e.side]) for call in calls.scripts[:count] for e in call.lines]
    return error_rate((text, heard(text, voice)) for text, voice in lines)


def _by_role(call: Script, found: Dialogue) -> list[tuple[str, str]]:
    """A word that is given to the wrong role is an error twice."""
    return [
        (
            " ".join(each.text for each in call.lines if each.side == side),
            " ".join(each.text for each in found.turns if each.speaker == role),
        )
        for side, role in enumerate(ROLES)
    ]


def errors(calls: Calls, bare: int) -> None:
    pairs = [(a, b) for a, b in zip(calls.scripts, calls.dialogues(), strict=True) if b]
    right = sum(
        [ROLES[each.side] for each in call.lines] == [each.speaker for each in found.turns]
        for call, found in pairs
    )
    unclear = sum(bool(note(found, "unclear_roles")) for _, found in pairs)
    print(f"{len(pairs)} of {len(calls.scripts)} calls have speakers; {unclear} have unclear roles")
    print(f"{right} have every turn in its role and order")
    print(f"Error rate, by role: {error_rate(e for pair in pairs for e in _by_role(*pair)):.1%}")
    if bare:
        own = error_rate(e for pair in pairs[:bare] for e in _by_role(*pair))
        print(
            f"On the first {bare}: {own:.1%}; the bare model: {_bare_error_rate(calls, bare):.1%}"
        )


def _words(text: str) -> set[str]:
    """With digits, spelled letters and Chinese characters joined into runs."""
    spaced = " ".join(units(text))
    return set(re.sub(r"(?<=\b\w) (?=\w\b)", "", spaced).split())


def _leaked(call: Script, heard: str, released: str) -> list[str]:
    """Secrets with a telling part, even if misheard, in the transcript and in the release."""
    plain = _words(" | ".join(call.wordings))
    before, after = _words(heard) - plain, _words(released) - plain

    def is_left(secret: str) -> bool:
        size = TELLING if secret.isascii() else 2
        parts = [secret[n : n + size] for n in range(len(secret) - size + 1)]
        if any(all(any(part in e for e in side) for side in (before, after)) for part in parts):
            return True
        kept = (each for each in before & after if len(each) >= 3 and secret.isalpha())
        return any(fuzz.ratio(secret, each) >= SIMILAR for each in kept)

    return [each for each in call.secrets if is_left(each.lower())]


def leaks(calls: Calls, show: bool) -> None:
    heard = calls.dialogues()
    root = calls.folder / "workspace"
    shutil.rmtree(root, ignore_errors=True)
    run(calls.folder, "turnmill", "init", root, "--source", calls.chosen())
    (root / ".turnmill/key").write_text("benchmark" * 8)
    configure(
        root,
        sources=[{"path": str(calls.chosen()), "transcripts": str(calls.out)}],
        transcribe={"model": calls.model},
        simulate={"teaching": 0, "dialogues": 0},
    )
    run(root, "turnmill", "build")
    released = {each.origin.file: each for each in rows(root / "data/release")}
    count = clean = 0
    for call, before in zip(calls.scripts, heard, strict=True):
        if before and (after := released.get(before.origin.file)):
            texts = [" | ".join(turn.text for turn in each.turns) for each in (before, after)]
            left = _leaked(call, *texts)
            count, clean = count + 1, clean + (not left)
            if left and show:
                print(call.name, left, *texts, sep="\n  ")
    print(f"{count} of {len(heard)} calls are in the release; {clean} of them have no leak")


def speed(calls: Calls) -> None:
    """The peers are given the channels mixed, and find no speakers."""
    out, python = calls.folder / "timed", (sys.executable, "-c")
    shutil.rmtree(out, ignore_errors=True)
    full, own = (model_folder(calls.model, each) for each in ("float32", "int8"))
    plain = FASTER_WHISPER.format(loading="", hearing="")
    quick = FASTER_WHISPER.format(loading=", compute_type='int8'", hearing=", beam_size=1")
    ours = ("turnmill", "transcribe", calls.chosen(), "--out", out, "--model", calls.model)
    seconds = sum(perform(each, calls.folder).sides.shape[1] for each in calls.scripts) / RATE
    print(f"{len(calls.files)} calls, {seconds:.0f} s")
    for title, command in {
        "turnmill transcribe": ours,
        "faster-whisper, defaults": (*python, plain, full, *calls.files),
        "faster-whisper, int8 and greedy": (*python, quick, own, *calls.files),
        "transformers pipeline": (*python, PIPELINE, calls.model, *calls.files),
    }.items():
        print(f"{title:34}{measure(calls.folder, *command)}", flush=True)


def memory(calls: Calls) -> None:
    """Five calls, spread over a recording of each length."""
    sides = [perform(each, calls.folder).sides for each in calls.scripts[:5]]
    for minutes in (5, 60):
        each = minutes * 60 * RATE // len(sides)
        whole = np.hstack(
            [np.pad(e[:, :each], ((0, 0), (0, max(0, each - e.shape[1])))) for e in sides]
        )
        file = record(calls.folder / "long.wav", on_the_line(whole))
        command = ("transcribe", file, "--out", calls.folder / "long", "--model", calls.model)
        print(f"{minutes:3} minutes {measure(calls.folder, 'turnmill', *command, '--again')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("errors", "leaks", "speed", "memory"))
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--calls", type=int, default=50)
    parser.add_argument("--first", type=int, default=150, help="earlier calls served for mending")
    parser.add_argument("--bare", type=int, default=0, help="calls to give the bare model, too")
    parser.add_argument("--language", choices=MATERIAL, default="en")
    parser.add_argument("--channels", type=int, choices=(1, 2), default=2)
    parser.add_argument("--half", choices=HALVES, default="unseen")
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        calls = Calls(options, (options.folder or Path(temporary)).resolve())
        if options.part == "errors":
            errors(calls, options.bare)
        elif options.part == "leaks":
            leaks(calls, show=options.half == "seen")
        else:
            {"speed": speed, "memory": memory}[options.part](calls)


if __name__ == "__main__":
    main()

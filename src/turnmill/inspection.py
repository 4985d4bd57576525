"""Says in words how a source is read. All that comes from the source is anonymized first."""

import re
import secrets
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml

from turnmill.corpus.records import Dialogue, Note, Turn, note
from turnmill.formats.chunks import SKIPPED_FILE, SPEAKER_NAME
from turnmill.formats.findings import TYPE
from turnmill.formats.recordings import RECORDING, advice
from turnmill.formats.settings import Source
from turnmill.formats.sources import source_base, transcripts_folder
from turnmill.formats.speakers import read_label
from turnmill.formats.survey import MOST_ROLES, Survey, guess_settings, survey, unfound
from turnmill.formats.words import fold, speaker_words
from turnmill.language.names import lexicon
from turnmill.language.text import is_han
from turnmill.language.zh.names import candidates
from turnmill.privacy.anonymizer import Anonymizer, anonymizer
from turnmill.privacy.preflight import preflight
from turnmill.section import read_yaml, validate
from turnmill.settings import Params

LONGEST_HEADER = 4
WIDTH, INDENT = 100, 11
SHOWN_TURNS, SHOWN_CHARACTERS, SHOWN_NAMES = 12, 300, 40
LONGEST_WORD = 40
# A label that recurs in this many dialogues is a word of the export, and not one customer.
RECURRING = 3
NAMES = "names or ids"


def settings_for(file: str, params: Path | None) -> tuple[Source, Anonymizer]:
    """In a workspace, or with `params`, a file is read as the source that holds it says."""
    folders = (Path.cwd(), *Path.cwd().parents)
    found = (each / "params.yaml" for each in folders if (each / ".turnmill").is_dir())
    path = params or next((each for each in found if each.is_file()), None)
    settings = validate(Params, (read_yaml(path) if path else None) or {}, "params")
    root, own = path.parent if path else Path(), Path(file).resolve()
    holders = [e for e in settings.sources if own.is_relative_to(source_base(e, root).resolve())]
    entry = next(iter(holders or (settings.sources if params else ())), Source(path=file))
    private = anonymizer(preflight(settings.anonymize, root), secrets.token_bytes(32), None)
    is_whole = own == source_base(entry, root).resolve()
    folder = transcripts_folder(entry, root) if is_whole else None
    return entry.model_copy(update={"path": file, "transcripts": folder and str(folder)}), private


def _is_header(word: str) -> bool:
    """With no sentence around it, the tagger takes many a plain word for a name."""
    model = lexicon()
    if is_han(word) and word.isalpha():
        return len(word) <= LONGEST_HEADER and not candidates(word, 0)
    parts = re.findall("[a-z]+", word.lower())
    is_plain = model.english_words.issuperset(parts) or "_" in word
    names = model.first_names.intersection(parts) - (
        model.english_words if word.islower() else set()
    )
    return is_plain and not names and bool(re.fullmatch(r"[A-Za-z_.]+", word))


def _concealed(words: Iterable[str], private: Anonymizer) -> dict[str, str]:
    """Headers, keys and labels. Where a table has no header, these are somebody's data."""
    words = list(words)
    short = {word: word[:LONGEST_WORD] for word in words if not _is_header(word)}
    probes = [
        Dialogue("1", (Turn("user", word),), notes=(Note(SPEAKER_NAME, word),))
        if read_label(word).name and not re.search(r"[_.\[]", word) and not word.isascii()
        else Dialogue("1", (Turn("user", word),))
        for word in short.values()
    ]
    outcomes = private.anonymize(probes)
    texts = ("".join(turn.text for turn in each.dialogue.turns) for each in outcomes)
    return {word: private.name(word) for word in words} | dict(zip(short, texts, strict=True))


def _entry(title: str, text: str) -> Iterator[str]:
    first, rest = title.ljust(INDENT), " " * INDENT
    yield from textwrap.wrap(text, WIDTH, initial_indent=first, subsequent_indent=rest)


def _columns(found: Survey, source: Source, private: Anonymizer) -> Iterator[str]:
    settings = {fold(name): "kept" for name in source.keep}
    settings |= {fold(name): f"the label `{layer}`" for layer, name in source.labels.items()}
    columns = found.columns or dict.fromkeys(
        found.keys or (found.rows[0] if found.rows else ()), ""
    )
    uses = {name: use or settings.get(fold(name), "") for name, use in columns.items()}
    others = [name for name, use in uses.items() if not use and name][:SHOWN_NAMES]
    shown = _concealed(others, private)
    if any(uses.values()):
        # The row is known to be a header, so `Contact Reason` is nobody's name.
        plain = lexicon().english_words
        shown |= {name: name for name in others if plain.issuperset(name.lower().split())}
    # A column that has a use is named by the settings, a layout or a word list.
    yield from _entry("Columns", "; ".join(f"{use}: {n}" for n, use in uses.items() if use))
    yield from _entry("Not read", ", ".join(shown.values()))


def _label_words(found: Survey, private: Anonymizer) -> dict[str, str]:
    """Each label as it can be shown. One that may be a person's name or account is not."""
    counts = Counter[str]()
    for (label, _), count in found.roles.items():
        counts[label] += count
    words = {}
    for label, count in counts.items():
        reading = read_label(label)
        is_code = len(label) < 3 and not reading.name
        is_word = len(counts) <= MOST_ROLES and count >= RECURRING and " " not in label
        if is_code or (reading.numbered and not re.search(r"\d{3}", label)):
            words[label] = label
        elif reading.word:
            words[label] = label if fold(label) == reading.word else f"{reading.word} …"
        elif is_word and label == label.lower() and _concealed([label], private)[label] == label:
            words[label] = label if not re.search(r"[\d@]", label) else NAMES
    return words


def _roles(found: Survey, private: Anonymizer) -> Iterator[str]:
    words, counts = _label_words(found, private), Counter[tuple[str, str]]()
    for (label, role), count in sorted(found.roles.items()):
        counts[words.get(label, NAMES), role] += count
    pairs = (
        f"{word} = {role} ({count:,})" for (word, role), count in counts.most_common(SHOWN_NAMES)
    )
    yield from _entry("Roles", "; ".join(pairs))


def _counts(found: Survey) -> Iterator[str]:
    flagged = sum(bool(note(each, "unclear_roles")) for each in found.dialogues)
    turns = sum(len(each.turns) for each in found.dialogues)
    start = "" if found.is_whole else "the first "
    waiting = f"; {flagged:,} flagged `unclear_roles`" if flagged else ""
    yield from _entry(
        "Dialogues", f"{start}{len(found.dialogues):,}, with {turns:,} turns{waiting}"
    )
    yield from _entry("Left out", ", ".join(f"{n:,} {why}" for why, n in found.removed.items()))
    for (reason, detail), count in found.dropped.most_common(SHOWN_TURNS):
        yield from _entry("Dropped", f"{count:,} {reason}: {detail}")


def _dialogues(dialogues: list[Dialogue], private: Anonymizer) -> Iterator[str]:
    for number, outcome in enumerate(private.anonymize(dialogues), start=1):
        dialogue = outcome.dialogue
        facts = [f"{each.name}: {each.value}" for each in dialogue.notes]
        facts += [f"{e.layer}: {e.name}" for e in dialogue.labels if e.layer != "surrogate"]
        about = "; ".join(filter(None, [dialogue.date, outcome.reason, *facts]))
        yield from (
            "",
            f"Dialogue {number}, anonymized" + (f" ({about[:SHOWN_CHARACTERS]})" if about else ""),
        )
        for turn in dialogue.turns[:SHOWN_TURNS]:
            more = "…" if len(turn.text) > SHOWN_CHARACTERS else ""
            yield from _entry(f"  {turn.speaker}", turn.text[:SHOWN_CHARACTERS] + more)
        if len(dialogue.turns) > SHOWN_TURNS:
            yield f"  and {len(dialogue.turns) - SHOWN_TURNS:,} more turns"


def _setting(purpose: str, settings: dict[str, object]) -> Iterator[str]:
    text = yaml.safe_dump(settings, allow_unicode=True, default_flow_style=None, sort_keys=False)
    yield from ("", f"{purpose} add it to the source's entry in params.yaml:")
    yield textwrap.indent(text.rstrip(), "    ")


def _advice(found: Survey, source: Source, private: Anonymizer) -> Iterator[str]:
    if recordings := found.dropped[SKIPPED_FILE, RECORDING]:
        later = "Recordings are read from `transcripts`, which each build brings up to date."
        yield from ("", later if source.transcripts else advice(recordings))
    if found.error and (guessed := guess_settings(found)):
        shown = _concealed([*guessed["columns"].values(), *guessed.get("roles", ())], private)
        settings: dict[str, object] = {
            "columns": {k: shown[v] for k, v in guessed["columns"].items()}
        }
        roles = guessed.get("roles", {})
        if roles and all(shown[each] == each and " " not in each for each in roles):
            settings["roles"] = roles
        yield from _setting("To read it, check this guess and", settings)
    words = _label_words(found, private)
    if found.types:
        column = next((name for name, use in found.columns.items() if use == TYPE), "type")
        types = ", ".join(f"'{each}'" for each in _concealed(sorted(found.types), private).values())
        path = ".".join(f'"{each}"' for each in column.split("."))
        settings = {"layout": {"event": f"same({path}, {types})"}}
        yield from _setting(
            "Some types of message are unknown. List those that are no speech, and", settings
        )
    elif any(note(each, "unclear_roles") for each in found.dialogues):
        usual = {words[k]: role for (k, role), _ in found.roles.most_common()[::-1] if k in words}
        roles = {k: v for k, v in usual.items() if k != NAMES and "…" not in k}
        example = roles or {"THE AGENT'S LABEL": "system"}
        yield from _setting("To say who is who, correct this and", {"roles": example})
    if any(read_label(label).word in speaker_words("bots") for label, _ in found.roles):
        yield from _setting("To leave the bot out, take this and", {"roles": {"bot": "drop"}})
    if found.dialogues and (names := unfound(found, source)):
        yield from ("", f"No dialogue has a value for {', '.join(names)}. Is the name right?")


def describe(
    source: Source, private: Anonymizer, show: int, root: Path = Path()
) -> tuple[list[str], str]:
    """The lines to print, and what stops the source from being read, if anything does."""
    found = survey(source, root)
    files = f"{found.files:,} files; " if found.files > 1 else ""
    lines = [
        *_entry("Layout", files + (", ".join(found.formats) or "unknown")),
        *_columns(found, source, private),
        *_roles(found, private),
        *_counts(found),
        *_dialogues(found.dialogues[:show], private),
        *_advice(found, source, private),
    ]
    return lines, found.error or ("" if found.dialogues else "The source gave no dialogue.")

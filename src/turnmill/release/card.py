"""The data card and the Croissant metadata of a release."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from turnmill import __version__
from turnmill.corpus.arrow import SCHEMA
from turnmill.corpus.kept_columns import ColumnTypes, column_names
from turnmill.domains.pack import Pack
from turnmill.quality.caveats import caveats
from turnmill.quality.checks import Results
from turnmill.quality.settings import PublishSettings
from turnmill.quality.summary import Summary
from turnmill.quality.wording import FILTERS, percent

TEMPLATES = Path(__file__).parent / "data"
MARKUP = re.compile(r"[&<>|\\`*\[\]~$]")
SIZES = {"n<1K": 1e3, "1K<n<10K": 1e4, "10K<n<100K": 1e5, "100K<n<1M": 1e6, "1M<n<10M": 1e7}
WRITERS = {
    "real": "real conversations",
    "crowd": "role-played by people",
    "llm": "written by a language model",
    "simulated": "simulated by rule",
}
LABELLERS = {
    "given": "came with the sources",
    "simulated": "come from the simulator",
    "llm": "come from a language model",
    "model": "were predicted by the annotator model",
    "rule": "come from rules",
    "reviewed": "were set or confirmed in review",
}


def _name(settings: PublishSettings, pack: Pack) -> str:
    return settings.name or f"{pack.name}-dialogues"


def _description(settings: PublishSettings, pack: Pack, summary: Summary) -> str:
    language = pack.about_language("name")
    return settings.description or (
        f"{summary.size:,} customer-service dialogues with personal data "
        f"replaced, built with the {pack.name} domain pack ({language})."
    )


def _writing(summary: Summary) -> str:
    counts = "; ".join(f"{number:,} {WRITERS[kind]}" for kind, number in summary.kinds.items())
    share = percent(summary.synthetic / (summary.size or 1))
    text = f"The dialogues: {counts}. {share} of them are synthetic."
    if "generate" in summary.models:
        text += f" The model that generated dialogues was {summary.models['generate']}."
    if "simulate" in summary.models:
        text += f" {summary.models['simulate']} paraphrased simulated dialogues."
    if summary.rewritten_turns:
        text += (
            f" {summary.models['standardize']} rewrote {summary.rewritten_turns:,} system turns."
        )
    return text + " The `kind` column marks each."


def _labelling(summary: Summary) -> str:
    counts = [
        f"{sum(each.get(origin, 0) for each in summary.origins.values()):,} {LABELLERS[origin]}"
        for origin in summary.label_origins
    ]
    text = f"Labels: {'; '.join(counts) or 'none'}."
    if "annotate" in summary.models:
        text += f" The annotator is built on {summary.models['annotate']}."
    return text + " Each label's `origin` says where it came from."


def _filled(summary: Summary) -> list[str]:
    return [split for split, size in summary.sizes.items() if size]


def _as_text(words: str) -> str:
    """Markdown shows the result as it was written, on one line."""
    return MARKUP.sub(lambda found: f"&#{ord(found[0])};", " ".join(words.split()))


def data_card(
    settings: PublishSettings, pack: Pack, summary: Summary, results: Results, columns: ColumnTypes
) -> str:
    size, is_link = summary.size, "://" in settings.license
    # `datasets` refuses to load a corpus that lists an empty split.
    files = [{"split": split, "path": f"{split}/*.parquet"} for split in _filled(summary)]
    synthetic = ["synthetic"] if summary.synthetic else []
    header = {
        "pretty_name": _name(settings, pack),
        "language": [pack.language],
        "license": "other" if is_link else settings.license,
        **({"license_name": "custom", "license_link": settings.license} if is_link else {}),
        "task_categories": ["text-generation", "token-classification"],
        "tags": ["task-oriented-dialogue", "turnmill", *synthetic],
        "size_categories": [next((n for n, most in SIZES.items() if size < most), "10M<n<100M")],
        "configs": [{"config_name": "default", "data_files": files}],
    }
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES), undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= FILTERS | {"text": _as_text}
    return environment.get_template("card.md").render(
        header=yaml.safe_dump(header, sort_keys=False, allow_unicode=True),
        name=_name(settings, pack),
        description=_description(settings, pack, summary),
        writing=_writing(summary),
        labelling=_labelling(summary),
        columns=column_names(columns, SCHEMA.names).values(),
        caveats=caveats(summary),
        settings=settings,
        summary=summary,
        results=results,
        turnmill=__version__,
    )


def _file(path: Path, folder: Path) -> dict[str, Any]:
    name = path.relative_to(folder).as_posix()
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {
        "@type": "cr:FileObject",
        "@id": name,
        "name": name,
        "contentUrl": name,
        "contentSize": f"{path.stat().st_size} B",
        "encodingFormat": "application/x-parquet",
        "sha256": digest,
    }


def croissant(
    settings: PublishSettings, pack: Pack, summary: Summary, results: Results, folder: Path
) -> str:
    """The template holds what every release shares: the JSON-LD context and the record set."""
    metadata = json.loads((TEMPLATES / "croissant.json").read_bytes())
    stated = {
        "name": _name(settings, pack),
        "description": " ".join(
            [_description(settings, pack, summary), _writing(summary), _labelling(summary)]
        ),
        "license": settings.license,
        "url": settings.url or f"urn:turnmill:{results.version}",
        "creator": {"@type": "Organization", "name": settings.creator or "Not stated"},
        "datePublished": settings.date and settings.date.isoformat(),
        "identifier": results.version,
        "inLanguage": pack.language,
        "rai:dataCollection": _writing(summary),
        "rai:dataAnnotationProtocol": _labelling(summary),
        "rai:dataLimitations": " ".join(caveats(summary)),
        "rai:machineAnnotationTools": sorted(set(summary.models.values())),
    }
    metadata["distribution"] += [_file(path, folder) for path in sorted(folder.glob("*/*.parquet"))]
    stated = {key: value for key, value in stated.items() if value}
    return json.dumps(stated | metadata, indent=2, ensure_ascii=False) + "\n"

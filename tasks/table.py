"""The stages, declared once. `dvc.yaml` is rendered from this table, and the flow walks it."""

from turnmill.errors import TurnmillError
from turnmill.runner.stage import Stage

KEY = ".turnmill/key"
DOMAIN = "domain.yaml"
SOURCES = ".turnmill/sources"
CHECK_SOURCES = "check-sources"
"""The step of `dvc.yaml` that writes the sources' digest to that file. It has no dialogues."""
PRIVACY_FILES = ("anonymize.deny_file", "anonymize.name_model")
MARKED, SAMPLE = "reviews/marked", "reviews/sample"
KNOWLEDGE = "simulate.subslot.knowledge"
DICTATION_FILES = ("simulate.subslot.transitions", "simulate.subslot.templates", KNOWLEDGE)

STAGES = (
    Stage(
        "anonymize",
        "Read the sources and replace personal data",
        params=("sources", "anonymize"),
        files=(SOURCES, KEY, DOMAIN),
        optional_files=(MARKED, "erasures"),
        extra_files=PRIVACY_FILES,
        outputs=("data/ids",),
        is_entry=True,
    ),
    Stage(
        "clean",
        "Normalize, drop unusable and duplicate dialogues, and assign splits",
        after=("anonymize",),
        params=("clean",),
        optional_files=("reviews/restored",),
        outputs=("data/splits",),
    ),
    Stage("prune", "Remove redundant turns", after=("clean",), params=("prune",), edits=True),
    Stage(
        "standardize",
        "Run your own steps, and have a model label a sample and rewrite system turns",
        after=("prune",),
        params=("steps", "label", "standardize", "llm", "anonymize"),
        files=(KEY, DOMAIN, "prompts"),
        optional_files=(MARKED,),
        extra_files=("step_files", *PRIVACY_FILES),
        outputs=("data/labels",),
        edits=True,
    ),
    Stage(
        "simulate",
        "Simulate labelled dialogues by rule",
        after=("clean",),
        params=("simulate", "llm", "anonymize"),
        files=(KEY, DOMAIN, "prompts"),
        optional_files=(MARKED,),
        extra_files=(*DICTATION_FILES, *PRIVACY_FILES),
        is_entry=True,
    ),
    Stage(
        "generate",
        "Have a model write dialogues from plans and exemplars",
        after=("standardize",),
        params=("generate", "screen", "llm", "anonymize", "topics"),
        files=(KEY, DOMAIN, "prompts"),
        optional_files=(MARKED,),
        extra_files=PRIVACY_FILES,
        outputs=("data/plans",),
        remembers=True,
        is_entry=True,
    ),
    Stage(
        "screen",
        "Apply rule checks, the model reviewer and people's decisions",
        after=("standardize", "generate", "simulate"),
        params=("screen", "llm", "anonymize"),
        files=(KEY, DOMAIN, "prompts", "reviews", "data/splits"),
        extra_files=PRIVACY_FILES,
        edits=True,
    ),
    Stage(
        "train",
        "Train the annotator on the labelled dialogues of the train split",
        after=("screen",),
        params=("train", "simulate"),
        files=(DOMAIN,),
        extra_files=("train.backbone", "train.sentence_encoder", *DICTATION_FILES),
        remembers=True,
    ),
    Stage(
        "annotate",
        "Label every exchange",
        after=("screen", "train"),
        params=("annotate", "topics"),
        files=(DOMAIN,),
        extra_files=(KNOWLEDGE, "topics.encoder"),
        optional_files=("reviews/topics",),
        outputs=("data/topics",),
    ),
    Stage(
        "validate",
        "Run the quality gate and write the report",
        after=("annotate",),
        params=("gate", "anonymize", "audit"),
        files=(KEY, DOMAIN, "expectations"),
        optional_files=(MARKED, SAMPLE),
        extra_files=PRIVACY_FILES,
        outputs=("reports",),
    ),
    Stage(
        "publish",
        "Write the release, if the gate passed",
        after=("validate",),
        params=("publish",),
        files=(DOMAIN,),
        outputs=("data/release",),
    ),
)
NAMES = [stage.name for stage in STAGES]
EDITING = [stage.name for stage in STAGES if stage.edits]


def find_stage(name: str) -> Stage:
    if name not in NAMES:
        raise TurnmillError(f"No stage '{name}'. The stages are {', '.join(NAMES)}.")
    return STAGES[NAMES.index(name)]


def stages_until(name: str | None) -> list[Stage]:
    """The stage and those that stand before it in the table; all of them for no name."""
    return list(STAGES[: STAGES.index(find_stage(name)) + 1] if name else STAGES)

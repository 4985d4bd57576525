"""`turnmill baseline`: dialogue systems that show what a corpus is worth."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from turnmill.baselines.settings import DEFAULT_EMBEDDER, Testing, Training
from turnmill.console import say
from turnmill.errors import TurnmillError

if TYPE_CHECKING:
    from turnmill.baselines.corpora import Corpus
    from turnmill.baselines.recipe import Scores
    from turnmill.baselines.store import Baseline
    from turnmill.corpus.records import Dialogue
    from turnmill.workspace import Workspace

app = typer.Typer(
    help="Train dialogue systems on a release, to see what it is worth.", no_args_is_help=True
)


def _option(metavar: str, text: str, **limits: float) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=text, **limits)  # type: ignore[call-overload]


CORPUS = "A release's folder, a workspace, a git revision or a raw source."
RecipeName = Annotated[
    str, typer.Argument(metavar="RECIPE", help="crsa, user, mobilecs, simpletod, ubar or ubar+.")
]
Trained = Annotated[
    Path, typer.Argument(metavar="BASELINE", help="A folder from `train`, or its recipe's name.")
]
Data = Annotated[str | None, _option("CORPUS", f"{CORPUS} By default, this workspace's release.")]
Test = Annotated[
    str | None, _option("CORPUS", "Test on its test split, or on all of a raw source.")
]
Domain = Annotated[str | None, _option("NAME", "A domain pack. By default, the workspace's.")]
Model = Annotated[
    str, _option("NAME", "A causal language model or its folder, or `scratch` for a small new one.")
]
Lora = Annotated[int, _option("RANK", "Train LoRA adapters of this rank, not all weights.", min=0)]
Epochs = Annotated[float | None, _option("N", "3 by default, and 20 from scratch.", min=0)]
Rate = Annotated[
    float | None, _option("RATE", "3e-5; 2e-4 with LoRA; 2e-3 from scratch.", min=1e-8)
]
Window = Annotated[int, _option("TOKENS", "The most that the model sees at once.", min=32)]
BatchTokens = Annotated[int, _option("TOKENS", "The size of a training batch.", min=32)]
Seed = Annotated[int, _option("N", "For the first weights and the order of batches.", min=0)]
Without = Annotated[
    list[str] | None, _option("LAYER", "Leave out a label layer, or `synthetic` dialogues.")
]
Limit = Annotated[int, _option("N", "The most test dialogues.", min=1)]
Simulated = Annotated[int, _option("N", "Simulated tests of each kind, for sub-slots.", min=1)]
Controls = Annotated[list[str] | None, _option("NAME=VALUE", "A control, such as style=kind.")]
Embedder = Annotated[str, _option("NAME", "For the user recipe's embedding variance, or `none`.")]
Parser = Annotated[str, _option("NAME", "A spaCy model, for the user recipe's parse trees.")]
Bleurt = Annotated[str, _option("NAME", "A BLEURT model, for the user recipe.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


def _workspace(near: str | None = None) -> "Workspace | None":
    """The workspace that holds a corpus, or else the current one."""
    from turnmill.workspace import Workspace

    for start in ([Path(near)] if near and Path(near).is_dir() else []) + [Path()]:
        try:
            return Workspace.find(start)
        except TurnmillError:
            continue
    return None


def _domain(name: str | None, corpus: str | None) -> Path:
    from turnmill.domains.pack import pack_file

    workspace = _workspace(corpus)
    return pack_file(name or (workspace.root / "domain.yaml" if workspace else "generic"))


def _revision(name: str) -> "Corpus":
    from turnmill.baselines.corpora import Corpus
    from turnmill.cli.revisions import open_version
    from turnmill.corpus.records import SPLITS

    try:
        with open_version(name) as version:
            return Corpus([each for split in SPLITS for each in version.dialogues(split)])
    except TurnmillError as error:
        raise TurnmillError(f"There is no file or folder {name}. {error}") from None


def _corpus(name: str | None, domain: Path) -> "Corpus":
    from turnmill.baselines.corpora import is_release, read_raw, read_release
    from turnmill.workspace import Workspace

    path = Path(name or ".")
    if name and is_release(path):
        return read_release(path)
    if not name or (path / "params.yaml").is_file():
        workspace = Workspace.find(path)
        workspace.release("train")
        return read_release(workspace.folder("release"))
    here = _workspace()
    if here and not path.exists() and not set(name) & set("*?["):
        return _revision(name)
    return read_raw(name, domain, here)


def _home(recipe: str | Path) -> Path:
    workspace = _workspace()
    return (workspace.root if workspace else Path()) / "baselines" / recipe


def _load(name: Path) -> "tuple[Baseline, Path]":
    """The baseline, and the file of its domain pack."""
    from turnmill.annotator.model.card import PACK
    from turnmill.baselines.store import CARD, load

    folder = name if (name / CARD).exists() or not _home(name).exists() else _home(name)
    return load(folder), folder / PACK


def _controls(given: list[str] | None) -> dict[str, str]:
    pairs = (each.partition("=") for each in given or ())
    return {name.strip(): value.strip() for name, _, value in pairs}


def _metric_models(embedder: str, parser: str, bleurt: str) -> dict[str, str]:
    return {"embedder": "" if embedder == "none" else embedder, "parser": parser, "bleurt": bleurt}


def _print(columns: "dict[str, Scores]", tracker: "Scores | None", as_json: bool) -> None:
    from turnmill.baselines import tables

    columns = columns | {"rule tracker": tracker} if tracker else columns
    print(json.dumps(tables.figures(columns)) if as_json else f"{tables.table(columns)}\n")


@app.command()
def train(
    recipe: RecipeName,
    data: Data = None,
    out: Annotated[Path | None, _option("DIR", "By default, baselines/RECIPE.")] = None,
    domain: Domain = None,
    without: Without = None,
    model: Model = Training.model,
    lora: Lora = Training.lora,
    epochs: Epochs = None,
    learning_rate: Rate = None,
    window: Window = Training.window,
    batch_tokens: BatchTokens = Training.batch_tokens,
    seed: Seed = Training.seed,
) -> None:
    """Train one recipe on the train split."""
    from turnmill.baselines import experiments, store
    from turnmill.baselines.recipes import find_recipe
    from turnmill.domains.pack import load_pack

    find_recipe(recipe)
    folder = out or _home(recipe)
    store.replaced_files(folder)
    pack = _domain(domain, data)
    prepared = experiments.prepare(recipe, _corpus(data, pack), load_pack(pack), without or ())
    settings = Training(model, lora, epochs, learning_rate, window, batch_tokens, seed)
    baseline = experiments.train(prepared, settings)
    store.save(baseline, folder)
    loss = baseline.card.validation_loss
    print(f"Saved {folder} after {baseline.card.steps:,} steps.", end="")
    print("" if loss is None else f" Its validation loss is {loss:.3f}.")


@app.command("eval")
def evaluate(
    baseline: Trained,
    data: Data = None,
    test: Test = None,
    limit: Limit = Testing.limit,
    simulated: Simulated = Testing.simulated,
    control: Controls = None,
    sheet: Annotated[Path | None, _option("FILE", "Write a rating sheet (.xlsx).")] = None,
    sheet_rows: Annotated[int, _option("N", "The replies on that sheet.", min=1)] = 100,
    embedder: Embedder = DEFAULT_EMBEDDER,
    parser: Parser = "",
    bleurt: Bleurt = "",
    as_json: AsJson = False,
) -> None:
    """Score a baseline on the test split, with 95% intervals."""
    from turnmill.baselines import experiments
    from turnmill.baselines.recipes import find_recipe
    from turnmill.baselines.sheet import Sheet, check_target, sample_rows, write_sheet

    trained, pack = _load(baseline)
    recipe = find_recipe(trained.card.recipe)
    if sheet:
        check_target(sheet)
        if recipe.speaker != "system":
            raise TurnmillError(
                "A rating sheet is for a system's replies, and this model is a user."
            )
    if test:
        dialogues = _corpus(test, pack).as_test_set()
    else:
        dialogues = (
            _corpus(data, pack).split("test")
            if data or _workspace() or not recipe.simulates
            else []
        )
    tests = experiments.choose_tests(
        trained.card.recipe, trained.pack, dialogues, trained.seen, limit
    )
    testing = Testing(
        limit, simulated, _controls(control), (), **_metric_models(embedder, parser, bleurt)
    )
    result = experiments.evaluate(trained, tests, testing)
    say(f"Tested on {result.remark}")
    _print({trained.card.recipe: result.scores}, result.tracker, as_json)
    if sheet:
        rows = sample_rows([reply for each in result.replies for reply in each], sheet_rows)
        write_sheet(Sheet("", rows), sheet)
        say(f"Wrote {len(rows):,} replies to {sheet}. Give each rater a copy.")


@app.command()
def compare(
    recipe: RecipeName,
    first: Annotated[str | None, typer.Argument(metavar="[CORPUS]", help=CORPUS)] = None,
    second: Annotated[
        str | None, typer.Argument(metavar="[CORPUS]", help="Another version.")
    ] = None,
    without: Without = None,
    against: Annotated[str | None, _option("RECIPE", "Another of simpletod, ubar, ubar+.")] = None,
    test: Test = None,
    domain: Domain = None,
    model: Model = Training.model,
    lora: Lora = Training.lora,
    epochs: Epochs = None,
    learning_rate: Rate = None,
    window: Window = Training.window,
    batch_tokens: BatchTokens = Training.batch_tokens,
    seed: Seed = Training.seed,
    limit: Limit = Testing.limit,
    simulated: Simulated = Testing.simulated,
    embedder: Embedder = DEFAULT_EMBEDDER,
    parser: Parser = "",
    bleurt: Bleurt = "",
    as_json: AsJson = False,
) -> None:
    """Train on two versions of a corpus, or with a layer left out, and test on one fixed set."""
    from turnmill.baselines import experiments, tables
    from turnmill.baselines.recipes import find_recipe
    from turnmill.domains.pack import load_pack

    simulates = find_recipe(recipe).simulates
    if not (second or without or against):
        raise TurnmillError("Give a second corpus, --without LAYER or --against RECIPE.")
    if against and not (simulates and find_recipe(against).simulates):
        raise TurnmillError("Only simpletod, ubar and ubar+ share a test, and can be compared.")
    file = _domain(domain, first)
    pack, corpus = load_pack(file), _corpus(first, file)
    base = experiments.prepare(recipe, corpus, pack)
    sides = [("first" if second else recipe, base)]
    if second:
        sides.append(("second", experiments.prepare(recipe, _corpus(second, file), pack)))
    if against:
        sides.append((against, experiments.prepare(against, corpus, pack)))
    for layer in dict.fromkeys(without or ()):
        sides.append((f"without {layer}", experiments.prepare(recipe, corpus, pack, [layer])))
    names, prepared = zip(*sides, strict=True)
    results = experiments.compare(
        prepared,
        _corpus(test, file).as_test_set() if test else corpus.split("test"),
        Training(model, lora, epochs, learning_rate, window, batch_tokens, seed),
        Testing(limit, simulated, {}, (), **_metric_models(embedder, parser, bleurt)),
    )
    say(f"Tested on {results[0].remark} A star marks a difference whose 95% interval excludes 0.")
    for name, result in zip(names[1:], results[1:], strict=True):
        columns = {names[0]: results[0].scores, name: result.scores}
        columns[tables.DIFFERENCE] = tables.difference(results[0].scores, result.scores)
        _print(columns, result.tracker, as_json)


def _typed() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            print("> ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            return
        yield line


@app.command()
def chat(
    baseline: Trained,
    control: Controls = None,
    kind: Annotated[str, _option("KIND", "What to collect: phone, id, plate or name.")] = "",
    data: Data = None,
    dialogue: Annotated[str, _option("ID", "Whose knowledge base mobilecs queries.")] = "",
) -> None:
    """Talk to a baseline, a line a turn, until Ctrl-D. Its labels go to standard error."""
    from turnmill.baselines.conversation import converse, informed_dialogue
    from turnmill.baselines.recipe import ChatSetting

    trained, pack = _load(baseline)

    def known() -> "Dialogue":
        return informed_dialogue(_corpus(data, pack), dialogue)

    setting = ChatSetting(trained.pack, trained.card.opener, _controls(control), known, kind)
    for said in converse(trained, setting, _typed()):
        if said.reasoning:
            say("  " + "  ".join(f"{field.name}: {field.text}" for field in said.reasoning))
        print(said.text, flush=True)


@app.command()
def rate(
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="From `eval --sheet`.")],
    out: Annotated[Path, _option("FILE", "The filled-in copy (.xlsx).")],
) -> None:
    """Have the workspace's model fill in a copy of a rating sheet, under its own name."""
    from turnmill.baselines.rating import fill_in
    from turnmill.baselines.sheet import check_target, read_sheet, write_sheet
    from turnmill.workspace import Workspace

    check_target(out)
    filled, faults = fill_in(read_sheet(sheet), Workspace.find())
    write_sheet(filled, out)
    unrated = "".join(f" {count:,} stay empty: {fault}." for fault, count in faults.items())
    print(f"Wrote {out}, rated by {filled.rater}.{unrated}")


@app.command()
def ratings(
    sheets: Annotated[list[Path], typer.Argument(metavar="SHEET...", help="One of each rater.")],
    as_json: AsJson = False,
) -> None:
    """CRAM and the controllability scores from filled-in sheets, with the raters' agreement."""
    from turnmill.baselines import tables
    from turnmill.baselines.rating import cautions, score_sheets
    from turnmill.baselines.sheet import read_sheet

    result = score_sheets([read_sheet(each) for each in sheets])
    columns = {"median rating": result.scores}
    if as_json:
        scores = tables.figures(columns)
        print(json.dumps({"raters": result.raters, "scores": scores, "alpha": result.alphas}))
    else:
        alphas = {
            name: f"{alpha:.3f}" for name, alpha in result.alphas.items() if alpha is not None
        }
        print(f"{result.items:,} replies, rated by {', '.join(result.raters)}.\n")
        print(tables.table(columns, {"alpha": alphas}))
    for caution in cautions(result):
        say(caution)

"""`turnmill train`: an annotator from labelled files, with no workspace."""

from pathlib import Path
from typing import Annotated

import typer


def train(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Labelled dialogues.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the model.")],
    domain: Annotated[
        str | None, typer.Option(metavar="NAME", help="A pack. By default, one made of the labels.")
    ] = None,
    backbone: Annotated[
        str | None, typer.Option(metavar="NAME", help="A Hugging Face model's name or folder.")
    ] = None,
    layers: Annotated[int | None, typer.Option(help="Its first layers to use; 0 for all.")] = None,
    lora_rank: Annotated[int | None, typer.Option(help="Tune it through LoRA.")] = None,
    epochs: Annotated[int | None, typer.Option(help="Passes over the dialogues.")] = None,
    hold_out: Annotated[
        float, typer.Option(min=0, max=0.9, help="The share to score and calibrate on.")
    ] = 0.1,
    simulated: Annotated[
        int, typer.Option(min=0, help="Dialogues to add from the pack's simulator.")
    ] = 300,
    params: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A params.yaml, for all other settings.")
    ] = None,
) -> None:
    """Train an annotator on labelled files, and score it on a part that it did not see."""
    from turnmill.annotator.settings import TrainSettings
    from turnmill.cli.score import print_scores
    from turnmill.cli.training import train_files
    from turnmill.console import say
    from turnmill.errors import withholding
    from turnmill.section import read_yaml, validate
    from turnmill.settings import Params

    stored = validate(Params, read_yaml(params) if params else {}, str(params))
    options = {"backbone": backbone, "layers": layers, "lora_rank": lora_rank, "epochs": epochs}
    chosen = stored.train.model_dump(exclude_unset=True)
    chosen |= {name: value for name, value in options.items() if value is not None}
    settings = validate(TrainSettings, chosen, "train")
    with withholding():
        report = train_files(files, out, domain, settings, params, hold_out, simulated)

    print_scores(report["scores"])
    counts = report["dialogues"]
    if layers_learnt := ", ".join(report.get("dialogue_layers", ())):
        say(f"Learnt the dialogue labels {layers_learnt}. Each example was scored while left out.")
    if not report["layers"]:
        say(f"The model is in {out}.")
        return
    scored = f", and scored on {counts['held_out']:,}" if counts["held_out"] else ""
    say(
        f"Trained on {counts['real']:,} real and {counts['synthetic']:,} synthetic dialogues"
        f"{scored}. The model is in {out}."
    )
    if report["held_out_learnt_after_scoring"]:
        say("After the scoring, it learnt from those dialogues too.")
    if "accuracy" in report:
        say(report["accuracy"])
    for key, title in (
        ("synthetic_only", "Learnt from synthetic data only"),
        ("absent", "Absent, for lack of labels"),
    ):
        if report[key]:
            say(f"{title}: {', '.join(report[key])}.")

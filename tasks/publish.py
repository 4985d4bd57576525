"""Writes the release, if the gate passed."""

import shutil

from turnmill.corpus.kept_columns import column_types
from turnmill.corpus.shards import Counts
from turnmill.errors import TurnmillError
from turnmill.quality.checks import read_results, require_pass
from turnmill.quality.gate.drift import PROFILE_FILE
from turnmill.quality.index import INDEX_FILE
from turnmill.quality.summary import read_summary
from turnmill.release.card import croissant, data_card
from turnmill.release.files import write_release
from turnmill.runner.job import Job


def run(job: Job) -> None:
    checked, release = job.workspace.folder("validate"), job.output("data/release")
    results = read_results(checked)
    require_pass(results)
    if not (checked / INDEX_FILE).is_file():
        raise TurnmillError("An earlier Turnmill ran the gate: run `turnmill build`.")

    shards = job.inputs()
    columns = column_types(shards)
    sizes = write_release(shards, columns, release)
    job.counts.add(Counts(sum(shard.rows for shard in shards), sum(sizes.values())))
    job.metrics = {"version": results.version, **sizes}

    about = job.params.publish, job.pack, read_summary(checked), results
    (release / "README.md").write_text(data_card(*about, columns), "utf-8")
    (release / "croissant.json").write_text(croissant(*about, release), "utf-8")
    for name in (PROFILE_FILE, INDEX_FILE):
        shutil.copyfile(checked / name, release / name)

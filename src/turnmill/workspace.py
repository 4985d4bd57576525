"""A workspace: where its files lie, and reading what its stages wrote."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec import json

from turnmill.corpus.shards import Manifest, Shard
from turnmill.domains.pack import Pack, load_pack
from turnmill.errors import TurnmillError
from turnmill.key import read_key
from turnmill.section import read_yaml, validate
from turnmill.settings import Params


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> "Workspace":
        """The workspace that holds `start`, by default the current folder."""
        start = (start or Path()).resolve()
        for folder in (start, *start.parents):
            if (folder / "params.yaml").is_file() and (folder / "domain.yaml").is_file():
                return cls(folder)
        raise TurnmillError(
            "This is no workspace: it lacks params.yaml or domain.yaml. "
            "Make one with `turnmill init DIR`."
        )

    @cached_property
    def params(self) -> Params:
        return validate(Params, read_yaml(self.root / "params.yaml"), "params.yaml")

    @cached_property
    def pack(self) -> Pack:
        return load_pack(self.root / "domain.yaml")

    @property
    def private(self) -> Path:
        """The folder for the key, caches and locks, which neither git nor DVC stores."""
        return self.root / ".turnmill"

    @property
    def key_file(self) -> Path:
        return self.private / "key"

    @cached_property
    def key(self) -> bytes:
        return read_key(self.key_file)

    def folder(self, stage: str) -> Path:
        return self.root / "data" / stage

    def is_built(self, stage: str) -> bool:
        return (self.folder(stage) / "manifest.json").is_file()

    def manifest(self, stage: str) -> Manifest:
        if not self.is_built(stage):
            raise TurnmillError(f"data/{stage} is not built: run `turnmill build` or `dvc pull`.")
        return json.decode((self.folder(stage) / "manifest.json").read_bytes(), type=Manifest)

    def shards(self, stage: str) -> list[Shard]:
        """The dialogues that a stage kept, in order."""
        folder = self.folder(stage) / "dialogues"
        return [
            Shard(each.name, str(folder / f"{each.name}.parquet"), each.digest, each.rows)
            for each in self.manifest(stage).shards
        ]

    def ledgers(self, stage: str) -> list[Path]:
        return sorted((self.folder(stage) / "ledger").glob("*.parquet"))

    def pending(self, stage: str) -> list[Path]:
        """Parquet files of the dialogues that wait for a person."""
        return sorted((self.folder(stage) / "pending").glob("*.parquet"))

    def release(self, split: str) -> list[Path]:
        if not self.folder("release").is_dir():
            raise TurnmillError("There is no release: run `turnmill build` or `dvc pull`.")
        return sorted((self.folder("release") / split).glob("*.parquet"))

"""The `run` section of `params.yaml`. It changes how fast a build goes, never what it gives."""

from pydantic import Field

from turnmill.section import Section


class RunSettings(Section):
    workers: int | None = Field(default=None, ge=1)
    """Local worker processes. By default, one for each core that this process may use."""
    dask_scheduler: str | None = None
    """The address of a Dask scheduler, such as tcp://10.0.0.5:8786, to use instead."""
    dask_store: str | None = None
    """An fsspec URL through which to hand shards to Dask workers that cannot see the workspace."""
    cache_gb: float = Field(default=20, ge=0)
    """The size of the shard cache, past which the least recently used shards go."""

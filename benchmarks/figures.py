"""What the benchmarks of programs print, and what they read from our requests."""

import json
from pathlib import Path
from typing import Any

from watched import Watched

SHARDSPARK = Path(__file__).resolve().parents[1] / "submit" / "shardspark"

Json = dict[str, Any]


def report(case: str, **figures: object) -> None:
    rounded = {
        name: round(value, 3) if isinstance(value, float) else value
        for name, value in figures.items()
    }
    print(json.dumps({"case": case, **rounded}), flush=True)


def written(file: Path) -> float:
    return file.stat().st_mtime


def shards_of(proofs: Path) -> list[Json]:
    return json.loads((proofs / "manifest.json").read_text())["shards"]


def request_figures(run: Watched, request: Json, proofs: Path, root: Path) -> Json:
    """Of one line of `bench program`. The root is its compressed proof's file, if it has one."""
    start = request["startMillis"] / 1e3
    end = start + request["seconds"]
    shards, began = shards_of(proofs), start + request["prepareSeconds"]
    first_shard = began + min(shard["timeline"]["start"] for shard in shards) / 1e3
    first_proof = began + min(shard["timeline"]["prove"] for shard in shards) / 1e3
    last_proof = began + max(shard["timeline"]["verify"] for shard in shards) / 1e3
    return {
        **run.figures(start, end),
        "firstShardSeconds": first_shard - start,
        "busyShareFromFirstShard": run.busy_share(first_shard, end),
        "busyShareFromFirstProof": run.busy_share(first_proof, end),
        "lastShardToRootSeconds": written(root) - last_proof if root.exists() else None,
    }

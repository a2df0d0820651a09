"""What batches and folders of proofs have in common."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from shardspark import _html, _jvm
from shardspark._jvm import Java
from shardspark._summary import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Folder:
    def __init__(self, java: Java) -> None:
        self._java = java
        self._location = str(java.location())

    @property
    def location(self) -> str:
        """A whole URI."""
        return self._location

    @property
    def shard_count(self) -> int:
        return int(self._java.shardCount())

    @property
    def key_digest(self) -> str:
        """Names the program that is proved: SHA-256, in hexadecimal."""
        return str(self._java.keyDigest())

    @property
    def machine_digest(self) -> str:
        """Names the constraints and the protocol's parameters."""
        return str(self._java.machineDigest())

    @property
    def program_key(self) -> str | None:
        """SP1's `vk.bytes32()` or OpenVM's commitment to the executable. An own AIR has none."""
        key = self._summary.json.get("programKey")
        return None if key is None else str(key)

    @property
    def cycles(self) -> int | None:
        """How long the program ran, if that was recorded. No proof vouches for it."""
        cycles = self._summary.json.get("cycles")
        return None if cycles is None else int(cycles)

    @property
    def system(self) -> str:
        """The proof system: "sp1" or "openvm"."""
        return str(self._summary.json["system"])

    @property
    def security_bits(self) -> int:
        return int(self._summary.json["securityBits"])

    def shards(self) -> pd.DataFrame:
        """A row for each shard, with its cells and the device memory that its proof will take.

        `memory_bytes` is the prediction at full speed, and `lean_memory_bytes` under a budget.
        """
        return self._summary.sizes()

    def chips(self) -> pd.DataFrame:
        """A row for each chip of each shard, with its height, its widths and its cells."""
        return self._summary.chips()

    def plot_cells(self) -> "Figure":
        """The cells of the largest chips, over all shards."""
        return self._summary.plot("cells")

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Writes all tables and plots as one page on this computer, which needs no other file."""
        page = _html.render("page.html", **self._shown())
        Path(path).expanduser().write_text(page, encoding="utf-8")

    @cached_property
    def _summary(self) -> Summary:
        return Summary(json.loads(_jvm.call(lambda: self._java.inspect().toJson())))

    def _shown(self) -> dict[str, object]:
        return {"folder": self._summary, "location": self._location}

    def _repr_html_(self) -> str:
        return _html.render("folder.html", **self._shown())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._location}>"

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

    def chips(self) -> pd.DataFrame:
        """A row for each chip of each shard, with its height, its widths and its cells."""
        return self._summary.chips()

    def plot_cells(self) -> "Figure":
        """The cells of the largest chips, over all shards."""
        return self._summary.plot("cells")

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Writes all tables and plots as one page on this computer, which needs no other file."""
        page = _html.render("page.html", folder=self._summary, location=self._location)
        Path(path).write_text(page, encoding="utf-8")

    @cached_property
    def _summary(self) -> Summary:
        return Summary(json.loads(_jvm.call(lambda: self._java.inspect().toJson())))

    def _repr_html_(self) -> str:
        return _html.render("folder.html", folder=self._summary, location=self._location)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._location}>"

"""The kinds of proof."""

import os
from pathlib import Path
from typing import Literal, TypeAlias

from shardspark import _jvm
from shardspark._jvm import Java

Mode: TypeAlias = Literal["core", "compressed", "wrap", "groth16", "plonk"]
Circuits: TypeAlias = str | os.PathLike[str] | None


def java_mode(mode: Mode, circuits: Circuits) -> Java:
    folder = None if circuits is None else str(Path(circuits).expanduser().absolute())
    return _jvm.type_of("org.shardspark.Mode").of(_jvm.name(mode), folder)

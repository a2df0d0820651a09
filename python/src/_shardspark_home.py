"""What the installed package carries, and the command `shardspark`.

It lies beside the package, so that the command does not wait for pandas and PySpark to load.
"""

import os
import signal
import sys
from importlib import metadata, util
from pathlib import Path

BUNDLE = Path(__file__).parent / "shardspark/_bundle"
JAR = BUNDLE / "shardspark.jar"


def carried_bridges() -> list[str]:
    """They lie among the environment's commands, or in `bin` after `pip install --target`."""
    recorded = [Path(str(file.locate())) for file in metadata.files("shardspark") or []]
    files = [*Path(__file__).parent.glob("bin/*"), *recorded]
    return [
        os.path.normpath(file)
        for file in files
        if file.match("bin/shardspark-*") and file.is_file()
    ]


def bridge_variables() -> dict[str, str]:
    """Where the job finds the bridges. Those that the user has named come first."""
    bridges = [os.getenv("SHARDSPARK_BRIDGES", ""), *carried_bridges()]
    return {
        "SHARDSPARK_BRIDGES": os.pathsep.join(bridges),
        "SHARDSPARK_BRIDGE_BUILDER": str(BUNDLE / "submit/build-bridge"),
    }


def main() -> None:
    """Becomes the launcher, on the Spark of SPARK_HOME or else on PySpark's."""
    environment = {**os.environ, **bridge_variables(), "SHARDSPARK_JAR": str(JAR)}
    pyspark = util.find_spec("pyspark")
    if not os.getenv("SPARK_HOME") and pyspark and pyspark.origin:
        environment["SPARK_HOME"] = str(Path(pyspark.origin).parent)
    # Python ignores these, and so would every program after it.
    for ignored in [signal.SIGPIPE, signal.SIGXFSZ]:
        signal.signal(ignored, signal.SIG_DFL)
    launcher = str(BUNDLE / "submit/shardspark")
    os.execve(launcher, [launcher, *sys.argv[1:]], environment)

"""The SparkSession, with Shardspark's jar in its JVMs."""

import os
import re
import shlex
import subprocess
import weakref
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession, is_remote

from shardspark._errors import BadInputError, ClusterError

_BUNDLE = Path(__file__).parent / "_bundle"
_JAR = _BUNDLE / "shardspark.jar"
_equipped: weakref.WeakSet[SparkContext] = weakref.WeakSet()


def session() -> SparkSession:
    """The session that Shardspark runs on: the one that there is, or else a new one.

    To choose the master or other properties, start a session of your own first.
    """
    if is_remote() or "SPARK_REMOTE" in os.environ or os.getenv("SPARK_API_MODE") == "connect":
        raise BadInputError(
            "Shardspark runs in the driver's JVM and on RDDs, and Spark Connect gives access to"
            " neither. Use a classic session: stop this one, unset SPARK_REMOTE and SPARK_API_MODE,"
            " and name the cluster with .master(...) in place of .remote(...)."
        )
    context = SparkContext._active_spark_context or _start()
    if context not in _equipped:
        _equip(context)
        _equipped.add(context)
    return SparkSession.builder.getOrCreate()


def _start() -> SparkContext:
    # The JVM comes first, because only it knows the master that the site's defaults name.
    _launch_jvm()
    conf = SparkConf().setAppName("shardspark").set("spark.ui.showConsoleProgress", "false")
    local = conf.get("spark.master", "local").startswith("local")
    if local:
        conf.setIfMissing("spark.ui.enabled", "false")  # It would listen on every interface.
    for name in ["defaults.conf", "local.conf"] if local else ["defaults.conf"]:
        for key, value in re.findall(r"(?m)^(spark\S+)\s+(\S+)", (_BUNDLE / name).read_text()):
            # The session also runs its user's jobs, whose classes are not registered with Kryo.
            if not key.startswith(("spark.serializer", "spark.kryo.")):
                conf.setIfMissing(key, value)
    return SparkContext.getOrCreate(conf)


def _launch_jvm() -> None:
    """Through spark-submit, which adds the Vector API and opens the JDK's modules itself."""
    log = shlex.quote(f"-Dlog4j2.configurationFile={_BUNDLE / 'log4j2.properties'}")
    users = os.environ.copy()
    try:
        # With a local master the driver proves, and Spark's default of 1 GiB is too small for that.
        os.environ.setdefault("SPARK_DRIVER_MEMORY", f"{_most_heap() >> 20}m")
        os.environ["SPARK_SUBMIT_OPTS"] = f"{log} {users.get('SPARK_SUBMIT_OPTS', '')}"
        SparkContext._ensure_initialized()
    finally:
        for name in ["SPARK_DRIVER_MEMORY", "SPARK_SUBMIT_OPTS"]:
            os.environ.pop(name, None)
        os.environ.update(users)


def _most_heap() -> int:
    """Three quarters of the memory, as Java measures it: within a container's limit."""
    java = Path(os.environ["JAVA_HOME"], "bin/java") if os.getenv("JAVA_HOME") else "java"
    command = [str(java), "-XX:MaxRAMPercentage=75", "-XX:+PrintFlagsFinal", "-version"]
    try:
        flags = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except FileNotFoundError:
        raise ClusterError(
            f"{java} was not found. Install JDK 17 or later, or set JAVA_HOME."
        ) from None
    return int(re.findall(r"\bMaxHeapSize\s+= (\d+)", flags)[0])


def _equip(context: Any) -> None:
    """Adds the jar to a JVM that is running already.

    spark-submit's class loader is also the parent of a local executor's. So the driver and that
    executor share one copy of the classes, and with it one CUDA context.
    """
    loader = context._jvm.java.lang.Thread.currentThread().getContextClassLoader()
    loader.addURL(context._jvm.java.net.URL(_JAR.as_uri()))
    if not context._jsc.isLocal():
        context._jsc.addJar(_JAR.as_uri())

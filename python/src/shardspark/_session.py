"""The SparkSession, with Shardspark's jar in its JVMs."""

import os
import pwd
import re
import shlex
import socket
import subprocess
import weakref
from pathlib import Path
from typing import Any

import pyspark
from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession, is_remote

from _shardspark_home import BUNDLE, JAR, bridge_variables
from shardspark._errors import BadInputError, ClusterError

_equipped: weakref.WeakSet[SparkContext] = weakref.WeakSet()


def session() -> SparkSession:
    """The session that Shardspark runs on: the one that there is, or else a new one.

    To choose the master or other properties, start a session of your own first.
    """
    _refuse_connect()
    context = SparkContext._active_spark_context or _start()
    if context not in _equipped:
        _equip(context)
        _equipped.add(context)
    return SparkSession.builder.getOrCreate()


def start_jvm() -> Any:
    """The JVM of the session that there is, or of the next one, with the jar in it."""
    _refuse_connect()
    if SparkContext._jvm is None:
        _require_supported_jdk()
        _launch_jvm({} if _has_address() else {"SPARK_LOCAL_IP": "127.0.0.1"})
    _load_jar(SparkContext._jvm)
    return SparkContext._jvm


def _refuse_connect() -> None:
    if is_remote() or "SPARK_REMOTE" in os.environ or os.getenv("SPARK_API_MODE") == "connect":
        raise BadInputError(
            "Shardspark runs in the driver's JVM and on RDDs, and Spark Connect gives access to"
            " neither. Use a classic session: stop this one, unset SPARK_REMOTE and SPARK_API_MODE,"
            " and name the cluster with .master(...) in place of .remote(...)."
        )


def _start() -> SparkContext:
    # The JVM comes first, because only it knows the master that the site's defaults name.
    jvm = start_jvm()
    jvm.org.shardspark.internal.storage.HadoopLogin.ensure()
    conf = SparkConf().setAppName("shardspark").set("spark.ui.showConsoleProgress", "false")
    for key, value in re.findall(r"(?m)^(spark\S+)\s+(\S+)", _read("defaults.conf")):
        # The session also runs its user's jobs, whose classes are not registered with Kryo.
        if not key.startswith(("spark.serializer", "spark.kryo.")):
            conf.setIfMissing(key, value)
    if conf.get("spark.master", "local").startswith("local"):
        conf.setIfMissing("spark.ui.enabled", "false")
        conf = SparkConf(_jconf=jvm.org.shardspark.internal.cli.LoopbackConf.of(conf._jconf))
    elif not _has_address():
        raise ClusterError(
            f"This host's name, {socket.gethostname()}, does not resolve, so executors cannot reach"
            " the driver. Set SPARK_LOCAL_IP to the host's address, and start Python again."
        )
    return SparkContext.getOrCreate(conf)


def _has_address() -> bool:
    try:
        return "SPARK_LOCAL_IP" in os.environ or bool(
            socket.getaddrinfo(socket.gethostname(), None)
        )
    except (OSError, UnicodeError):
        return False


def _launch_jvm(variables: dict[str, str]) -> None:
    """Through spark-submit, which adds the Vector API and opens the JDK's modules itself."""
    users = os.environ.copy()
    options = [
        "-Dlog4j2.StatusLogger.level=off",
        f"-Dlog4j2.configurationFile={BUNDLE / 'conf/log4j2.properties'}",
    ]
    try:
        pwd.getpwuid(os.getuid())
    except KeyError:  # A container's user, of whom spark-submit wants a name and a home.
        name = users.get("SPARK_USER", users.get("HADOOP_USER_NAME", str(os.getuid())))
        variables = {**variables, "SPARK_USER": name}
        options.append(f"-Duser.home={users.get('HOME', '/')}")
    variables = {
        **variables,
        # With a local master the driver proves, and Spark's default of 1 GiB is too small for that.
        "SPARK_DRIVER_MEMORY": users.get("SPARK_DRIVER_MEMORY", f"{_most_heap() >> 20}m"),
        "SPARK_SUBMIT_OPTS": f"{shlex.join(options)} {users.get('SPARK_SUBMIT_OPTS', '')}",
    }
    try:
        os.environ.update(variables)
        SparkContext._ensure_initialized()
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(users)


def _most_heap() -> int:
    """Three quarters of the memory, as Java measures it: within a container's limit."""
    return int(_ask_java(r"\bMaxHeapSize\s+= (\d+)", "-XX:MaxRAMPercentage=75"))


def _ask_java(pattern: str, *options: str) -> str:
    """Finds a flag or a property of the JVM that spark-submit will start."""
    java = Path(os.environ["JAVA_HOME"], "bin/java") if os.getenv("JAVA_HOME") else "java"
    command = [str(java), *options, "-XX:+PrintFlagsFinal", "-XshowSettings:properties", "-version"]
    try:
        run = subprocess.run(command, capture_output=True, text=True, check=True)
    except FileNotFoundError:
        raise ClusterError(
            f"{java} was not found. Install JDK {' or '.join(_supported_jdks())}, or set JAVA_HOME."
        ) from None
    return str(re.findall(pattern, run.stdout + run.stderr)[0])


def _require_supported_jdk() -> None:
    jdk = _ask_java(r"java\.specification\.version = (?:1\.)?(\d+)")
    if jdk not in _supported_jdks():
        spark = ".".join(map(str, _release(pyspark.__version__)))
        raise BadInputError(
            f"Spark {spark} does not run on JDK {jdk},"
            f" so set JAVA_HOME to JDK {' or '.join(_supported_jdks())}."
        )


def _supported_jdks() -> list[str]:
    rows = re.findall(r"(?m)^(\d+) (\S+)", _read("jdks.conf"))
    return [jdk for jdk, first in rows if _release(first) <= _release(pyspark.__version__)]


def _release(version: str) -> list[int]:
    return [int(number) for number in version.split(".")[:2]]


def _read(name: str) -> str:
    return (BUNDLE / "conf" / name).read_text()


def _equip(context: Any) -> None:
    _load_jar(context._jvm)
    if not context._jsc.isLocal():
        context._jsc.addJar(JAR.as_uri())


def _load_jar(jvm: Any) -> None:
    """Adds the jar to a JVM that is running already.

    spark-submit's class loader is also the parent of a local executor's. So the driver and that
    executor share one copy of the classes, and with it one CUDA context.
    """
    loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
    loader.addURL(jvm.java.net.URL(JAR.as_uri()))
    jvm.org.shardspark.internal.platform.NativeLibraries.unpackWhereTheyMayRun()
    for name, value in bridge_variables().items():
        jvm.java.lang.System.setProperty(name, value)

"""Puts the job's jar, its launcher and the bridges into the package."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.gnuversions import GNUVerNeedSection
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The scripts find the rest as they do in a checkout. The bridges' sources are for a first need.
# By name, so that a private file that lies in the checkout stays out of the package.
FROM_CHECKOUT = [
    "LICENSE",
    "bridges/*/.cargo/config.toml",
    "bridges/*/Cargo.*",
    "bridges/*/src/**/*.rs",
    "bridges/*/tests/**/*.rs",
    "bridges/sp1/tests/guests/transfer.hex",
    "conf/defaults.conf",
    "conf/find-gpus",
    "conf/jdks.conf",
    "conf/jvm.options",
    "conf/kubernetes.conf",
    "conf/local.conf",
    "conf/log4j2.properties",
    "conf/standalone-worker.conf",
    "conf/standalone.conf",
    "conf/submit-log4j2.properties",
    "conf/yarn.conf",
    "submit/build-bridge",
    "submit/shardspark",
    "submit/submit-and-wait",
]
BRIDGES = ["shardspark-sp1", "shardspark-openvm"]
PROCESSORS = {"EM_X86_64": "x86_64", "EM_AARCH64": "aarch64"}
# What a manylinux wheel may expect of a host, as far as Rust's programs use it.
COMMON_LIBRARIES = (
    "ld-linux",
    "libc.so.6",
    "libdl.",
    "libgcc_s.",
    "libm.",
    "libpthread.",
    "librt.",
)


class Bundle(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        bridges = named_bridges()
        if bridges and self.target_name == "wheel":
            build_data["shared_scripts"].update({str(file): file.name for file in bridges})
            build_data.update(pure_python=False, tag=f"py3-none-{platform_tag(bridges)}")
        project = Path(self.root)
        if not (project / "PKG-INFO").exists():  # An sdist has the bundle already.
            fill(project / "src/shardspark/_bundle", project.parent)


def fill(bundle: Path, checkout: Path) -> None:
    jar = os.environ.get("SHARDSPARK_JAR") or build_jar(checkout)
    shutil.rmtree(bundle, ignore_errors=True)
    bundle.mkdir()
    shutil.copyfile(jar, bundle / "shardspark.jar")
    for file in (file for pattern in FROM_CHECKOUT for file in checkout.glob(pattern)):
        copy = bundle / file.relative_to(checkout)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)


def build_jar(checkout: Path) -> Path:
    """The launcher builds before any command, with kernels if it finds their compiler."""
    embedded = {**os.environ, "SPARK_HOME": ""}
    subprocess.run([checkout / "submit/shardspark", "--version"], check=True, env=embedded)
    return checkout / "spark-job/target/shardspark.jar"


def named_bridges() -> list[Path]:
    files = [Path(path) for path in os.getenv("SHARDSPARK_BRIDGES", "").split(os.pathsep) if path]
    for file in files:
        if not (file.name in BRIDGES and file.is_absolute() and shutil.which(file)):
            raise SystemExit(
                f"SHARDSPARK_BRIDGES names {file}, which is not the absolute path of a program"
                f" called {' or '.join(BRIDGES)}. Name what submit/build-bridge prints."
            )
    return files


def platform_tag(programs: list[Path]) -> str:
    """It follows from the programs, which need not have been built on this machine."""
    processors, libraries, versions = (
        set().union(*each) for each in zip(*map(needs, programs), strict=True)
    )
    if len(processors) > 1:
        raise SystemExit("SHARDSPARK_BRIDGES names programs for several processors. Name one's.")
    (processor,) = processors
    glibc = [int(name.split(".")[1]) for name in versions if name.startswith("GLIBC_2.")]
    if glibc and all(library.startswith(COMMON_LIBRARIES) for library in libraries):
        return f"manylinux_2_{max(glibc)}_{processor}"
    return f"linux_{processor}"


def needs(program: Path) -> tuple[set[str], set[str], set[str]]:
    """Its processor, its libraries, and the versions of their symbols."""
    with program.open("rb") as stream:
        try:
            elf = ELFFile(stream)
            processor = PROCESSORS[elf["e_machine"]]
        except (ELFError, KeyError):
            raise SystemExit(
                f"{program} is no program for Linux on {' or '.join(PROCESSORS.values())}."
                " Name what submit/build-bridge prints."
            ) from None
        tables = [each for each in elf.iter_sections() if isinstance(each, GNUVerNeedSection)]
        needed = [entry for table in tables for entry in table.iter_versions()]
        libraries = {str(library.name) for library, _ in needed}
        return {processor}, libraries, {each.name for _, versions in needed for each in versions}

"""The command, and the bridges that the package carries or builds."""

import os
import re
import subprocess
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest
from conftest import EXAMPLES, needs_bridge

from _shardspark_home import BUNDLE

SCRIPTS = Path(sysconfig.get_path("scripts"))


@needs_bridge("sp1")
def test_the_command_runs_a_program(tmp_path):
    """Its fault spares the seconds that a program key takes."""
    (tmp_path / "the input").write_text("1000")
    options = ["--elf", EXAMPLES / "guests/fibonacci.elf", "--stdin", "the input"]
    command = [SCRIPTS / "shardspark", "execute", *options, "--max-cycles", "2000"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stdout) == (2, "")
    assert re.search("in main: .* 2000 cycles", run.stderr)


def test_the_wheels_tag_has_the_glibc_that_its_bridges_need():
    (tag,) = re.findall(r"Tag: (.*)", metadata.distribution("shardspark").read_text("WHEEL"))
    bridges = [file.read_bytes() for file in SCRIPTS.glob("shardspark-*")]
    versions = [int(minor) for each in bridges for minor in re.findall(rb"GLIBC_2\.(\d+)", each)]
    native = f"manylinux_2_{max(versions, default=0)}_{os.uname().machine}"
    assert tag == f"py3-none-{native if bridges else 'any'}"


@pytest.mark.parametrize("system", ["sp1", "openvm"])
def test_a_bridge_can_be_built_from_what_the_package_carries(system, tmp_path):
    """This Cargo only looks for the files that a real one would begin with."""
    cargo = f"""#!/bin/sh
[ "$1" = build ] || exit 0
ls Cargo.toml Cargo.lock .cargo/config.toml src ../common/Cargo.toml ../common/src || exit
install -D /dev/null "$CARGO_TARGET_DIR/release/shardspark-{system}"
"""
    for name, text in {"cargo": cargo, "protoc": "", "cc": ""}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o700)
    environment = {"PATH": f"{tmp_path}:{os.defpath}", "HOME": str(tmp_path)}
    command = [BUNDLE / "submit/build-bridge", system]
    built = Path(subprocess.check_output(command, env=environment, text=True).strip())
    assert built.is_file()
    assert built.is_relative_to(tmp_path.resolve() / ".cache")

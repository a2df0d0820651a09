"""Programs, on the real bridges. They are skipped without those."""

import hashlib
import logging
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from conftest import EXAMPLES, interrupted_at, needs_bridge
from test_hosts import python
from test_proof_files import FILE, KEY, OUTPUT

import shardspark as ss

pytestmark = needs_bridge("sp1")

FIBONACCI = EXAMPLES / "guests/fibonacci.elf"
GREET, TRAP, COUNT_FOR_EVER = b"0", b"2", b"3"


@pytest.fixture(scope="module")
def guests(tmp_path_factory):
    if not shutil.which("riscv64-unknown-elf-gcc"):
        pytest.skip("This needs riscv64-unknown-elf-gcc.")
    out = tmp_path_factory.mktemp("guests")
    sources = EXAMPLES.parent / "integration-tests/src/test/c"
    options = ["-C", EXAMPLES / "guests", f"OUT={out}", f"VPATH={sources}", "SYMBOLS=yes"]
    subprocess.run(["make", *options, out / "faulty_guest.elf", out / "aggregate.elf"], check=True)
    return out


@pytest.fixture(scope="module")
def faulty(guests):
    return guests / "faulty_guest.elf"


def unnamed_files():
    links = [os.path.realpath(fd) for fd in Path("/proc/self/fd").iterdir()]
    return {link for link in links if link.endswith("(deleted)")}


def test_bytes_and_files_give_the_same_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("the input #1").write_bytes(b"100")
    run = ss.execute(FIBONACCI, stdin=["the input #1"])
    assert (run.system, run.program_key, run.output) == ("sp1", KEY, OUTPUT)
    assert (run.shard_count, run.shards_by_kind, run.calls["HALT"]) == (1, {"core": 1}, 1)
    assert run.cells == ss.Batch(EXAMPLES / "fibonacci").shards().cells[0]
    assert ss.execute(FIBONACCI.read_bytes(), [memoryview(b"1.0.0")[::2]]) == run
    assert ss.execute(FIBONACCI, [b"101"]).cycles == run.cycles + 5


def test_where_the_cycles_went():
    short, longer, long = (ss.execute(FIBONACCI, [n]) for n in [b"100", b"101", b"10000000"])
    assert longer.cycles_by_function["main"] == short.cycles_by_function["main"] + 5
    assert long.cycles_by_function["main"] == pytest.approx(5 * 10**7, rel=0.001)
    assert sum(long.cycles_by_function.values()) == long.cycles
    (axes,) = long.plot_cycles().axes
    assert axes.get_yticklabels()[0].get_text() == "main"
    assert [bar.get_width() for bar in axes.patches] == list(long.cycles_by_function.values())


def test_each_input_is_a_buffer_and_a_large_one_leaves_nothing(faulty):
    before = unnamed_files()
    run = ss.execute(faulty, [GREET, b"x" * (2**24 + 7)])
    assert (run.output, run.printed) == (bytes([7]), "hello\nwith no line break\n")
    assert unnamed_files() == before
    assert ss.execute(faulty, [GREET, b""]).output == bytes([0])


def test_an_sp1_stdin_is_not_guessed():
    one_buffer = b"100" + b" " * 2**18
    whole = struct.pack("<QQ", 1, len(one_buffer)) + one_buffer + struct.pack("<QQ", 0, 0)
    with pytest.raises(ss.BadInputError, match=r"^stdin\[0\] can be read in two ways"):
        ss.execute(FIBONACCI, [whole])
    assert ss.execute(FIBONACCI, [whole], stdin_format="sp1").output == OUTPUT


@needs_bridge("openvm")
def test_an_openvm_program_takes_the_input_of_cargo_openvm(spark, tmp_path):
    elf = EXAMPLES / "openvm/guest.elf"
    (tmp_path / "input.json").write_text('{"input": ["0x013230"]}')
    spark.conf.set("spark.shardspark.logStackingHeight", 19)
    try:
        run = ss.execute(elf, [b"20"])
        assert ss.execute(elf, input="0x013230") == run
        assert ss.execute(elf, input=tmp_path / "input.json") == run
    finally:
        spark.conf.unset("spark.shardspark.logStackingHeight")
    assert (run.system, run.program_key) == ("openvm", ss.Batch(elf.parent).program_key)
    assert sum(run.cycles_by_function.values()) == run.cycles


@needs_bridge("openvm")
def test_an_openvm_program_takes_its_configuration(spark):
    elf = EXAMPLES / "openvm-extensions/keccak.elf"
    with pytest.raises(ss.BadInputError, match=r"needs the table \[app_vm_config.keccak\]"):
        ss.execute(elf, [b"abc"])
    spark.conf.set("spark.shardspark.logStackingHeight", 19)
    try:
        run = ss.execute(elf, [b"abc"], config=elf.with_suffix(".toml").read_bytes())
    finally:
        spark.conf.unset("spark.shardspark.logStackingHeight")
    assert run.output.hex() == "4e03657aea45a94fc7d47ba826c8d667c0d1e6e33a64a036ec44f58fa12d6c45"


def test_a_given_proof_is_verified(guests):
    stdin = [KEY.encode(), OUTPUT]
    run = ss.execute(guests / "aggregate.elf", stdin, proofs=[FILE.read_bytes()])
    assert run.output[32:] == hashlib.sha256(OUTPUT).digest()
    with pytest.raises(ss.BadInputError, match="proof 1 is missing"):
        ss.execute(guests / "aggregate.elf", stdin)


def test_a_fault_has_the_last_words(faulty, tmp_path):
    for run in [ss.execute, lambda elf, **options: ss.prove(elf, tmp_path, **options)]:
        with pytest.raises(ss.GuestError, match=r"(?s)in go_wrong: it trapped.* last words$"):
            run(faulty, stdin=[TRAP])
        with pytest.raises(ss.GuestError, match="1000 cycles"):
            run(faulty, stdin=[COUNT_FOR_EVER], max_cycles=1000)
    assert not any(tmp_path.iterdir())


def test_an_interrupt_ends_the_guest(spark, faulty):
    with interrupted_at("guest: last words"):
        ss.execute(faulty, [COUNT_FOR_EVER])
    threads = spark.sparkContext._jvm.org.apache.spark.util.Utils.getThreadDump()
    jobs = [each.toString() for each in threads if each.threadName().startswith("shardspark-job")]
    assert "DryRun" not in "".join(jobs)
    assert ss.execute(faulty, [GREET, b"abc"]).output == bytes([3])


def test_proves_and_compresses(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "shardspark"):
        proofs = ss.prove(FIBONACCI, stdin=[b"100"], out=tmp_path)
    assert sum("cells" in line for line in caplog.messages) == 1
    assert (proofs.program_key, proofs.output, proofs.file) == (KEY, OUTPUT, None)
    assert proofs.cycles == ss.execute(FIBONACCI, [b"100"]).cycles

    # Making this proof would take minutes, and a run keeps one that verifies.
    shutil.copy(FILE, tmp_path / "compressed.bin")
    assert "verified too compressed.bin, proof.bin" in ss.compress(proofs).statement
    (tmp_path / "proof.bin").unlink()
    again = ss.prove(FIBONACCI, tmp_path, stdin=[b"100"], mode="compressed")
    assert ss.verify_file(again.file, KEY).output == OUTPUT


def test_mistakes(tmp_path):
    for one in [b"100", "input", tmp_path]:
        with pytest.raises(TypeError, match=r"stdin=\[...\]"):
            ss.execute(FIBONACCI, stdin=one)
    with pytest.raises(TypeError, match="Encode it"):
        ss.execute(FIBONACCI, stdin=[100])
    with pytest.raises(ss.BadInputError, match="100 is missing") as failure:
        ss.execute(FIBONACCI, stdin=["100"])
    assert failure.type is not ss.GuestError
    with pytest.raises(ss.BadInputError, match="not an ELF file"):
        ss.prove(b"text", tmp_path)
    with pytest.raises(ss.BadInputError, match="circuit files"):
        ss.prove(FIBONACCI, tmp_path, mode="groth16")
    with pytest.raises(ss.BadInputError, match="nowhere"):
        ss.prove(EXAMPLES / "fibonacci", tmp_path, mode="plonk", circuits=tmp_path / "nowhere")
    with pytest.raises(ss.BadInputError, match="is a batch"):
        ss.prove(EXAMPLES / "fibonacci", tmp_path / "proofs", stdin=[b"100"])


def test_executing_starts_no_session():
    script = f"""
from pyspark import SparkContext
try:
    ss.execute({str(FIBONACCI)!r}, [b"a word"])
except ss.GuestError as fault:
    print(SparkContext._active_spark_context, fault)
"""
    run = python(script)
    assert re.match("None .* code 1", run.stdout), run.stderr

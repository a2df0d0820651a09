import hashlib

import pytest
from conftest import EXAMPLES
from test_hosts import python

import shardspark as ss

FILE = EXAMPLES.parent / "prover-core/src/test/resources/fibonacci-compressed.bin"
KEY = "0x00a5a705791fcc3db31e7921e1d34255857faa9f4d6700cab81bd2807dfb7f22"
OUTPUT = (EXAMPLES / "fibonacci/output.bin").read_bytes()


def test_a_compressed_proof_gives_its_output():
    proof = ss.verify_file(FILE, KEY.upper())
    assert (proof.mode, proof.program_key, proof.output) == ("compressed", KEY, OUTPUT)
    assert (proof.output_digest, proof.security_bits) == (hashlib.sha256(OUTPUT).hexdigest(), 100)
    assert OUTPUT.hex() in proof.statement
    assert ss.verify_file(FILE.read_bytes(), program_key=KEY) == proof


def test_a_rejection_and_a_mistake_are_told_apart(tmp_path):
    with pytest.raises(ss.InvalidError, match="another program"):
        ss.verify_file(FILE, "0x" + "0" * 64)
    with pytest.raises(ss.InvalidError, match="truncated"):
        ss.verify_file(FILE.read_bytes()[:-5], KEY)
    with pytest.raises(ss.BadInputError, match="missing"):
        ss.verify_file(tmp_path / "proof.bin", KEY)
    with pytest.raises(ss.BadInputError, match="verify_file"):
        ss.verify(FILE, program_key=KEY)


def test_verifying_starts_no_session_and_one_may_follow():
    script = f"""
from pyspark import SparkContext
print(ss.verify_file({str(FILE)!r}, {KEY!r}).output.hex())
print(SparkContext._active_spark_context)
print(ss.session().sparkContext.appName)
"""
    run = python(script)
    assert run.stdout.split() == [OUTPUT.hex(), "None", "shardspark"], run.stderr


def test_openvms_proof_is_held_to_a_baseline():
    file, baseline = (
        FILE.parent / "openvm-compressed" / name for name in ["stark.proof", "baseline.json"]
    )
    proof = ss.verify_file(file, baseline=baseline)
    assert proof.output == (EXAMPLES / "openvm/output.bin").read_bytes()
    assert ss.verify_file(file.read_bytes(), baseline=baseline.read_bytes()) == proof
    assert ss.verify_file(file, proof.program_key) == proof
    with pytest.raises(ss.BadInputError, match="say which you expect"):
        ss.verify_file(file)

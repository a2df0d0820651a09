use std::{fs, path::Path};

use crate::scratch::Scratch;

const EXPORT: &str = "export --elf guest.elf --stdin input --out batch --log-stacking-height 19";

fn example(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/openvm").join(name))
        .unwrap()
}

fn with_guest(test: &str, input: &str) -> Scratch {
    let scratch = Scratch::new(test);
    scratch.write("guest.elf", example("guest.elf"));
    scratch.write("input", input);
    scratch
}

#[test]
fn exports_the_committed_example() {
    let scratch = with_guest("example", "20\n");
    scratch.bridge(EXPORT, 0, "instructions: 3946");
    assert_eq!(scratch.read("batch/batch.json"), example("batch.json"));
}

#[test]
fn accepts_a_whole_run_of_the_right_program_only() {
    let scratch = with_guest("segments", "6");
    scratch.bridge(&format!("{EXPORT} --segment-memory 1"), 0, "shard 1");
    scratch.bridge("prove batch --out proofs", 0, "shard 1");
    scratch.bridge("verify --elf guest.elf proofs", 0, "OpenVM accepts 2 shards");

    let key = scratch.read("proofs/verifying.key");
    let proof = |shard: usize| scratch.read(&format!("proofs/shard-{shard:05}.proof"));
    for (shards, cause) in
        [(&[0][..], "terminate"), (&[1], "does not start"), (&[1, 0], "terminate")]
    {
        scratch.rewrite(&key, &Vec::from_iter(shards.iter().copied().map(proof)));
        scratch.bridge("verify --machine batch/machine.json.gz changed", 1, cause);
    }

    // The code starts 4096 bytes into the file, and this is its first instruction's immediate.
    let mut other = example("guest.elf");
    other[4096 + 3] ^= 1;
    scratch.write("other.elf", other);
    scratch.bridge("verify --elf other.elf proofs", 1, "not the key of other.elf");
}

#[test]
fn refuses_programs_that_do_not_run_to_success() {
    let scratch = with_guest("failing", "twenty");
    scratch.bridge(EXPORT, 2, "exit code 1");
    assert_eq!(scratch.path("batch").read_dir().unwrap().count(), 0);
    scratch.bridge("export --elf input --out batch", 2, "not a program");
    scratch.bridge("export --elf missing --out batch", 2, "Cannot read missing");
    scratch.bridge("export --elf guest.elf --out batch --log-stacking-height 18", 2, "19..=24");
}

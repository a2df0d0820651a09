use std::{fs, path::Path};

use shardspark_bridge::{files, proofs::hex};

use crate::scratch::Scratch;

pub const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/openvm");
const EXPORT: &str = "export --elf guest.elf --stdin input --out batch --log-stacking-height 19";

const WITH_KEY: &str = "verify --machine batch/machine.json.gz --key batch/verifying.key";
const PROGRAM_KEY: &str = "0x0029484ce0a4c72e0271f798de13f0931894bf8c7e6d4c70277ab7a6736dc62e";

pub fn example(name: &str) -> Vec<u8> {
    fs::read(Path::new(EXAMPLE).join(name)).unwrap()
}

pub fn with_guest(test: &str, input: &str) -> Scratch {
    let scratch = Scratch::new(test);
    scratch.write("guest.elf", example("guest.elf"));
    scratch.write("input", input);
    scratch
}

#[test]
fn accepts_a_whole_run_of_the_right_program_only() {
    let scratch = with_guest("segments", "6");
    scratch.bridge(&format!("{EXPORT} --segment-memory 1"), 0, "shard 1");
    scratch.bridge("prove batch --out proofs", 0, "shard 1");
    let digest = files::digest(&example("verifying.key"));
    let output = hex(&scratch.read("proofs/output.bin"));
    assert!(output.starts_with("06000000") && output.len() == 64, "{output}");
    let statement = format!(
        "OpenVM accepts 2 shards under key {digest}
  program key  {PROGRAM_KEY}
  output       {output}
  security     100 bits
"
    );
    scratch.bridge("verify --elf guest.elf proofs", 0, &statement);
    scratch.bridge(&format!("{WITH_KEY} proofs"), 0, &statement);
    scratch.bridge("verify --machine batch/machine.json.gz proofs", 2, "with --elf instead");

    let key = scratch.read("proofs/verifying.key");
    let proof = |shard: usize| scratch.read(&format!("proofs/shard-{shard:05}.proof"));
    for (shards, cause) in
        [(&[0][..], "terminate"), (&[1], "does not start"), (&[1, 0], "terminate")]
    {
        scratch.rewrite(&key, &Vec::from_iter(shards.iter().copied().map(proof)));
        scratch.bridge(&format!("{WITH_KEY} changed"), 1, cause);
    }
    scratch.rewrite(&key, &[proof(0), proof(1)]);
    holds_the_output_to_its_path(&scratch);
    saves_the_file_of_cargo_openvm(&scratch, &statement);

    // The code starts 4096 bytes into the file, and this is its first instruction's immediate.
    let mut other = example("guest.elf");
    other[4096 + 3] ^= 1;
    scratch.write("other.elf", other);
    scratch.bridge("verify --elf other.elf proofs", 1, "not the key of other.elf");
    scratch.bridge("verify --elf other.elf app.proof", 1, "are not the key's");
}

/// In `changed`, which has the proofs alone.
fn holds_the_output_to_its_path(scratch: &Scratch) {
    let verify = format!("{WITH_KEY} changed");
    scratch.bridge(&verify, 0, "output       not proved");
    scratch.bridge("save --elf guest.elf changed --out app.proof", 2, "has no output.bin");
    let mut output = scratch.read("proofs/output.bin");
    scratch.write("changed/output.bin", &output);
    scratch.bridge(&verify, 1, "output.bin is backed by no proof");

    let path = scratch.read("proofs/output-path.json");
    scratch.write("changed/output-path.json", &path[..path.len() / 2]);
    scratch.bridge(&verify, 1, "output-path.json is rejected");
    scratch.write("changed/output-path.json", &path);
    scratch.write("changed/output.bin", [&output[..], &[0]].concat());
    scratch.bridge(&verify, 1, "33 bytes");
    output[31] ^= 1;
    scratch.write("changed/output.bin", &output);
    scratch.bridge(&verify, 1, "not the one that the program revealed");
    scratch.bridge("save --elf guest.elf changed --out app.proof", 1, "not the one");
    assert!(!scratch.path("app.proof").exists());
}

fn saves_the_file_of_cargo_openvm(scratch: &Scratch, statement: &str) {
    scratch.bridge("save --elf guest.elf proofs --out app.proof", 0, "accepts app.proof");
    scratch.bridge("save --elf guest.elf proofs --out app.proof", 2, "app.proof exists");
    scratch.bridge("verify --elf guest.elf app.proof", 0, statement);
    let saved = scratch.read("app.proof");
    scratch.write("cut.proof", &saved[..saved.len() - 1]);
    scratch.bridge("verify --elf guest.elf cut.proof", 1, "it is damaged");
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

//! `export` and `serve`, as a user and the Spark job see them.

mod assembly;
mod finals;
mod job;
mod typed;

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use serde_json::{json, Value};
use shardspark_bridge::{
    files,
    table::Shape,
    trace::{Rules, Trace},
};
use sp1_core_executor::SyscallCode::*;
use sp1_primitives::consts::{NOTE_DESC_HEADER, NOTE_UNTRUSTED_PROGRAM_ENABLED};
use tempfile::TempDir;

use assembly::*;
use job::{execute, expand, of_type, Frame, Job};

const GREETING: &[u8] = b"one\n\x1btwo\xff";
const SHOWN: &str = "one\n\\u{1b}two\u{fffd}\n";
const LAST_WORDS: &str = "\nIts last output was:\n    one\n    \\u{1b}two\u{fffd}";

struct Scratch(TempDir);

impl Scratch {
    /// Holds `guest.elf`, which prints the greeting and then runs `code`.
    fn new(code: &[Vec<u32>]) -> Self {
        let greet = call(WRITE, [1, TEXT, GREETING.len() as u32]);
        let scratch = Self(TempDir::new().unwrap());
        scratch.write("guest.elf", &elf(&[greet, code.concat()].concat(), GREETING));
        scratch
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// The names and modes of the files in `out`.
    fn written(&self) -> Vec<(String, u32)> {
        let files = fs::read_dir(self.0.path().join("out")).into_iter().flatten().flatten();
        let mode =
            |file: &fs::DirEntry| file.metadata().map_or(0, |m| m.permissions().mode() & 0o777);
        files.map(|file| (file.file_name().into_string().unwrap(), mode(&file))).collect()
    }

    /// Each shard ends at one access to memory.
    fn bridge(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shardspark-sp1"));
        command.args(arguments.split_whitespace());
        command.current_dir(&self.0).env("MINIMAL_TRACE_CHUNK_THRESHOLD", "1");
        command
    }

    /// Returns standard output and standard error.
    fn export(&self, options: &str, exit_code: i32) -> (String, String) {
        let end =
            self.bridge(&format!("export --elf guest.elf --out out {options}")).output().unwrap();
        let [out, err] = [end.stdout, end.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(end.status.code(), Some(exit_code), "{err}");
        (out, err)
    }

    fn refusal(&self, options: &str) -> String {
        let (out, err) = self.export(options, 2);
        assert_eq!(out, "");
        err
    }

    fn serve(&self) -> Job {
        let mut job = Job::start(self.bridge("serve"));
        let loaded = job.ask(json!({"type": "load", "name": "first"}), &self.read("guest.elf"));
        assert_eq!(loaded, [(json!({"type": "loaded"}), vec![])]);
        job
    }
}

fn printed(frames: &[Frame]) -> String {
    of_type(frames, "printed").map(|(header, _)| header["text"].as_str().unwrap()).collect()
}

#[test]
fn export_takes_several_inputs_prints_once_and_keeps_commits_together() {
    let reads = [call(HINT_READ, [FRESH, 24, 0]), call(HINT_READ, [FRESH + 24, 1, 0])];
    let late_load = [call(COMMIT, [1, 5, 0]), load(TEXT)];
    let scratch = Scratch::new(&[reads.concat(), late_load.concat(), halt()]);
    scratch.write("zeros", &[0; 24]);
    scratch.write("byte", &[1]);
    let inputs = "--stdin zeros --stdin byte";
    assert!(scratch.refusal(inputs).contains("zeros can be read in two ways"));
    assert!(scratch.refusal(&format!("{inputs} --stdin-format sp1")).contains("exactly one"));
    assert!(scratch.refusal("--stdin-format auto").contains("possible values: bytes, sp1"));

    let (out, err) = scratch.export(&format!("{inputs} --stdin-format bytes"), 0);

    assert!(out.lines().all(|line| line.starts_with("shard 0: ") || line == "cycles: 66"), "{out}");
    assert!(err.starts_with(SHOWN) && err.matches("two").count() == 1, "{err}");
    assert!(scratch.written().contains(&("shard-00000.trace".into(), 0o600)));
}

#[test]
fn a_fault_gives_its_cause_its_pc_and_the_last_words_and_leaves_nothing() {
    let scratch = Scratch::new(&[load(TEXT), vec![UNIMP]]);
    let expected = format!(
        "{SHOWN}shardspark-sp1: guest.elf failed at pc 0x78000030: it trapped, with unimp, as a \
         program does when it aborts. Check the program and its input.{LAST_WORDS}\n"
    );
    assert_eq!(scratch.refusal(""), expected);
    assert_eq!(scratch.written(), []);
}

#[test]
fn serve_stops_at_max_cycles_tells_the_job_everything_and_goes_on() {
    let mut job = Scratch::new(&[vec![JUMP_TO_SELF]]).serve();
    let frames = job.ask(execute(json!({"maxCycles": 1000})), &[]);
    assert_eq!(printed(&frames), SHOWN);
    let failure = format!(
        "s3://mine failed at pc 0x78000024: it has not halted after 1000 cycles. Check the program \
         and its input, or raise --max-cycles.{LAST_WORDS}"
    );
    let failure = json!({"type": "failure", "kind": "input", "message": failure});
    assert_eq!(frames.last().unwrap().0, failure);
    assert!(job.refusal(execute(json!({})), &[], "input").contains("no way out"));
}

#[test]
fn refuses_programs_that_it_cannot_load() {
    let scratch = Scratch::new(&[]);
    scratch.write("guest.elf", include_bytes!("../../../../examples/openvm/guest.elf"));
    assert!(scratch.refusal("").contains("32-bit"));

    let second_header = 64 + 56;
    let mut vast = elf(&halt(), &[]);
    vast[second_header + 40..][..8].copy_from_slice(&(1u64 << 39).to_le_bytes());
    scratch.write("guest.elf", &vast);
    assert!(scratch.refusal("").contains("segments need more than 4096 MiB"));

    let sizes = [8, 20, NOTE_UNTRUSTED_PROGRAM_ENABLED].map(u32::to_le_bytes).concat();
    let heap = [FRESH.into(), 1 << 32].map(u64::to_le_bytes).concat();
    let mut noted = elf(&halt(), &[&sizes[..], b"SUCCINCT", &NOTE_DESC_HEADER, &heap].concat());
    noted[second_header] = elf::abi::PT_NOTE as u8;
    scratch.write("guest.elf", &noted);
    assert!(scratch.refusal("").contains("without sp1-zkvm's untrusted_programs feature"));
}

#[test]
fn proofs_are_refused_for_core_proofs_and_belong_to_one_execution() {
    let scratch = Scratch::new(&[halt()]);
    assert!(scratch.refusal("--proof a.bin").contains("with --mode compressed"));
    let mut job = scratch.serve();
    for (allows, cause) in [(false, "with --mode compressed"), (true, "a.bin is damaged")] {
        job.say(json!({"type": "proof", "name": "a.bin"}), b"text");
        let request = execute(json!({"allowsProofs": allows}));
        assert!(job.refusal(request.clone(), &[], "input").contains(cause));
        assert_eq!(job.ask(request, &[]).last().unwrap().0["type"], "halted");
    }
}

#[test]
fn an_export_leaves_another_runs_folder_alone() {
    let scratch = Scratch::new(&[vec![UNIMP]]);
    let _winner = files::create_empty_folder(&scratch.0.path().join("out")).unwrap();
    assert!(scratch.refusal("").contains("--out"));
    scratch.write("out/machine.json.gz", b"the winner's");
    let before = scratch.written();
    scratch.refusal("");
    assert_eq!(scratch.written(), before);
}

#[test]
fn serve_gives_the_files_that_export_writes() {
    let work = [call(HINT_READ, [FRESH, 1, 0]), call(KECCAK_PERMUTE, [FRESH, 0, 0]), halt()];
    let scratch = Scratch::new(&work);
    scratch.write("byte", &[1]);
    let (out, _) = scratch.export("--stdin byte", 0);
    let index: Value = serde_json::from_slice(&scratch.read("out/batch.json")).unwrap();
    let mut job = scratch.serve();

    let setup = job.ask(json!({"type": "setup"}), &[]);
    assert_eq!(setup.len(), 4);
    for (header, bytes) in of_type(&setup, "file") {
        assert!(*bytes == scratch.read(&format!("out/{}", header["name"].as_str().unwrap())));
    }
    assert!(["machine", "key", "preprocessed"].iter().all(|name| setup[3].0[name] == index[name]));

    let mut run = |skip: usize| {
        job.say(json!({"type": "input", "name": "byte"}), &[1]);
        job.ask(execute(json!({"skip": skip})), &[])
    };
    let (frames, resumed) = (run(0), run(2));
    let halted = json!({
        "type": "halted", "cycles": index["cycles"], "hasOutput": false,
        "kinds": ["keccak_permute", "core", "memory"],
        "calls": {
            "COMMIT": 1, "COMMIT_DEFERRED_PROOFS": 1, "HALT": 1, "HINT_READ": 1,
            "KECCAK_PERMUTE": 1, "WRITE": 1,
        },
    });
    assert_eq!(frames.last().unwrap().0, halted);
    let mut shards: Vec<_> = of_type(&frames, "shard").cloned().collect();
    assert_eq!(shards.len(), 4);
    for ((header, checkpoint), shard) in shards.iter().zip([1, 2, 0, 3]) {
        assert!(out.contains(&format!("shard {shard}: {} cells", header["cells"])), "{out}");
        let (trace, bytes) = job.ask(expand(), checkpoint).remove(0);
        assert_eq!(trace, json!({"type": "trace", "headerDigest": index["shards"][shard]}));
        assert!(bytes == scratch.read(&format!("out/shard-{shard:05}.trace")));
    }
    shards[..2].iter_mut().for_each(|(_, checkpoint)| checkpoint.clear());
    assert!(of_type(&resumed, "shard").eq(&shards));
    assert!(job.refusal(execute(json!({})), &[], "input").contains("more input than it was given"));
}

#[test]
fn expand_fills_the_named_chips_as_it_does_among_all() {
    let multiply = call(BN254_FP_MUL, [TEXT, TEXT, 0]);
    let scratch = Scratch::new(&[multiply, call(BN254_FP2_MUL, [TEXT, TEXT, 0]), halt()]);
    let mut job = scratch.serve();
    let frames = job.ask(execute(json!({})), &[]);
    let shards: Vec<_> = of_type(&frames, "shard").collect();
    let named = |chip| json!({"type": "expand", "elfName": "mine", "chips": [chip]});

    for (shard, chip) in [(0, "Bn254FpOpAssign"), (0, "Addi"), (3, "Bn254Fp2MulAssign")] {
        let [whole, part] = [expand(), named(chip)].map(|request| {
            let (header, bytes) = job.ask(request, &shards[shard].1).remove(0);
            scratch.write("trace", &bytes);
            let digest = header["headerDigest"].as_str().unwrap();
            Trace::load(&scratch.0.path().join("trace"), digest, &AnyShape).unwrap()
        });
        let table = whole.tables().iter().filter(|table| table.shape().name == chip);
        assert!(part.tables().iter().eq(table) && part.cells() > 0, "{chip}");
        assert_eq!(part.public_values(), [0; 0]);
    }
    for chip in ["Global", "Unknown"] {
        assert!(job.refusal(named(chip), &shards[0].1, "input").contains(chip));
    }
}

struct AnyShape;

impl Rules for AnyShape {
    const MODULUS: u32 = u32::MAX;

    fn admit(&self, _: &[Shape]) -> anyhow::Result<()> {
        Ok(())
    }
}

#[test]
fn serve_refuses_bad_requests_and_ends_when_it_cannot_find_the_next() {
    let scratch = Scratch::new(&[halt()]);
    let load = || json!({"type": "load", "name": "mine"});
    let frames = scratch.serve().ask(execute(json!({})), &[]);
    let checkpoint = &of_type(&frames, "shard").next().unwrap().1;
    let mut job = Job::start(scratch.bridge("serve"));

    assert!(job.refusal(execute(json!({})), &[], "system").contains("no program is loaded"));
    assert!(job.refusal(load(), b"text", "input").starts_with("mine is not a program"));
    job.ask(load(), &elf(&[UNIMP], &[]));
    assert!(job.refusal(load(), &[], "system").contains("already loaded"));
    assert!(job.refusal(json!({"type": "dance"}), &[], "system").contains("dance"));
    assert!(job.refusal(expand(), &checkpoint[8..], "input").contains("checkpoint is damaged"));
    let of_another_program = job.refusal(expand(), checkpoint, "input");
    assert!(of_another_program.starts_with("s3://mine failed at pc 0x78000000"));

    job.write(&[0xff; 12]);
    assert_eq!(job.hear().0["type"], "failure");
    assert_eq!(job.bridge.wait().unwrap().code(), Some(3));
}

#[test]
fn serve_ends_with_its_input_even_while_it_waits_for_the_job() {
    let mut job = Scratch::new(&[load(TEXT).repeat(2000), halt()]).serve();
    job.say(execute(json!({"maxShards": 3000})), &[]);
    assert_eq!(job.hear().0["type"], "printed");
    drop(job.bridge.stdin.take());
    assert!(job.bridge.wait().unwrap().success());
}

//! `verify` on final proof files, and the hand-over to gnark.
//!
//! `../gnark` has, for each system, the key of a development setup and what SP1's Go prover answered
//! under it for SP1's sample wrap proof. That circuit has only the public inputs of SP1's.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::{json, Value};
use shardspark_bridge::files;
use sp1_prover::verify::WRAP_VK_BYTES;
use sp1_sdk::{SP1Proof, SP1ProofWithPublicValues};
use sp1_verifier::{sha256_hash, GROTH16_VK_BYTES};

use super::{assembly::halt, job::Job, Scratch};

const SAMPLE_OUTPUT: [u8; 8] = [55, 0, 0, 0, 89, 0, 0, 0];
const SAMPLE_KEY: &str = "0x0096968fe6e626a0c6295b1d0abecf2356c2288f559c011bf2e9c6fb0d53ce5b";

/// Of the witness that SP1's `build_constraints_and_witness` gives for the sample.
const SAMPLE_WITNESS_DIGEST: &str =
    "ee2ac8e094712a87ec3b0dc50ed39704aa90ee066ce4c5bf6160d54f04014c94";

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/gnark");

/// It lies in SP1's crate. Its root of allowed keys is that of a test.
fn sample_wrap() -> Vec<u8> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let sources =
        home.unwrap_or_else(|| env::home_dir().unwrap().join(".cargo")).join("registry/src");
    let proof = fs::read_dir(sources).unwrap().flatten().find_map(|registry| {
        fs::read(registry.path().join("sp1-prover-6.10.0/wrapped_proof.bin")).ok()
    });
    [WRAP_VK_BYTES, &proof.expect("Cargo has unpacked sp1-prover")].concat()
}

fn changed(bytes: &[u8], index: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[index] ^= 1;
    bytes
}

/// A bridge with no program. Its folder has a development setup, and the stand-in's files.
struct HandOver {
    scratch: Scratch,
    job: Job,
    system: String,
}

impl HandOver {
    fn new(title: &str) -> Self {
        let (scratch, system) = (Scratch::new(&[halt()]), title.to_lowercase());
        let fixture = |name| fs::read(Path::new(FIXTURES).join(format!("{system}{name}"))).unwrap();
        let key = fixture("_vk.bin");
        let contract = format!("\"v6.1.0\" 0x{}", files::digest(&key));
        scratch.write(&format!("{system}_vk.bin"), &key);
        scratch.write(&format!("{system}_pk.bin"), b"unread");
        scratch.write(&format!("{system}_circuit.bin"), b"unread");
        scratch.write(&format!("SP1Verifier{title}.sol"), contract.as_bytes());
        scratch.write("prove.answer", &fixture(".answer"));
        scratch.write("verify.answer", b"OK");
        let mut serve = scratch.bridge("serve");
        serve.env("PATH", format!("{FIXTURES}:{}", env::var("PATH").unwrap()));
        serve.env("STAND_IN", scratch.0.path()).env_remove("SP1_GNARK_IMAGE");
        serve.env("RUST_BACKTRACE", "1");
        Self { scratch, job: Job::start(serve), system }
    }

    fn circuits(&self) -> Value {
        json!({"type": "circuits", "system": self.system, "folder": self.scratch.0.path()})
    }

    fn request(&self, kind: &str) -> Value {
        json!({
            "type": kind, "circuits": self.circuits(), "wrapName": "s3://wrap.bin",
            "wrapBytes": sample_wrap().len(), "outputBytes": SAMPLE_OUTPUT.len(),
        })
    }

    fn check_refusal(&mut self, kind: &str) -> String {
        self.job.refusal(self.circuits(), &[], kind)
    }

    fn prove(&mut self) -> Vec<u8> {
        let (header, file) = self.job.ask(self.request("snark"), &body(&[])).remove(0);
        assert_eq!(header, json!({"type": "snark"}));
        file
    }

    fn accepts(&mut self, file: &[u8]) -> bool {
        self.job.ask(self.request("judge"), &body(file))[0].0["accepted"].as_bool().unwrap()
    }
}

fn body(file: &[u8]) -> Vec<u8> {
    [&sample_wrap()[..], &SAMPLE_OUTPUT, file].concat()
}

/// Returns standard output and standard error.
fn verify(scratch: &Scratch, arguments: &str, exit_code: i32) -> String {
    let end = scratch.bridge(&format!("verify {arguments}")).output().unwrap();
    let text = String::from_utf8([end.stdout, end.stderr].concat()).unwrap();
    assert_eq!(end.status.code(), Some(exit_code), "{text}");
    text
}

#[test]
fn gnark_gets_sp1s_witness_and_its_answer_becomes_the_sdks_file() {
    for title in ["Groth16", "Plonk"] {
        let mut gnark = HandOver::new(title);
        let file = gnark.prove();

        assert_eq!(gnark.scratch.read("calls"), b"info\nimage\ninfo\nprove\ninfo\nverify\n");
        assert_eq!(files::digest(&gnark.scratch.read("witness.json")), SAMPLE_WITNESS_DIGEST);
        gnark.scratch.write("proof.bin", &file);
        let loaded =
            SP1ProofWithPublicValues::load(gnark.scratch.0.path().join("proof.bin")).unwrap();
        assert_eq!(loaded.proof.to_string(), title);
        assert_eq!(loaded.public_values.as_slice(), SAMPLE_OUTPUT);
        let verdict = verify(&gnark.scratch, &format!("--program-key {SAMPLE_KEY} proof.bin"), 1);
        assert!(verdict.contains("development setup"), "{verdict}");

        assert!(gnark.accepts(&file));
        let (in_inputs, in_proof, in_output) = (20, 600, file.len() - 16);
        for index in [in_inputs, in_proof, in_output] {
            assert!(!gnark.accepts(&changed(&file, index)), "{title} at {index}");
        }
        assert!(!gnark.accepts(&file[..file.len() - 1]));
    }
}

#[test]
fn the_check_names_what_is_missing_and_tells_the_published_key_from_others() {
    let mut gnark = HandOver::new("Groth16");
    let digest = files::digest(&gnark.scratch.read("groth16_vk.bin"));
    let answer = gnark.job.ask(gnark.circuits(), &[]).remove(0).0;
    assert_eq!(answer, json!({"type": "circuits", "digest": digest, "published": false}));

    gnark.scratch.write("SP1VerifierGroth16.sol", format!("\"v6.0.0\" 0x{digest}").as_bytes());
    assert!(gnark.check_refusal("input").contains("neither the published key of v6.1.0"));
    gnark.scratch.write("groth16_vk.bin", *GROTH16_VK_BYTES);
    assert_eq!(gnark.job.ask(gnark.circuits(), &[])[0].0["published"], true);

    gnark.scratch.write("image.fails", b"No such image");
    assert!(gnark.check_refusal("system").contains("docker pull ghcr.io/succinctlabs/sp1-gnark"));
    let refusal = gnark.job.refusal(gnark.request("snark"), &body(&[]), "system");
    assert!(
        refusal.contains("docker pull") && !gnark.scratch.0.path().join("witness.json").exists()
    );
    gnark.scratch.write("info.fails", b"No daemon");
    assert!(gnark.check_refusal("system").contains("`docker info` fails: No daemon"));
    gnark.scratch.write("groth16_pk.bin", b"");
    assert!(gnark.check_refusal("input").contains("groth16_pk.bin is missing or empty"));
    gnark.system = "plonk".into();
    assert!(gnark.check_refusal("input").contains("plonk_vk.bin is missing"));
}

#[test]
fn no_file_comes_of_a_bad_wrap_proof_or_a_bad_answer() {
    let mut gnark = HandOver::new("Groth16");
    let (request, body) = (gnark.request("snark"), body(&[]));
    let mut refusal = |body: &[u8], kind| gnark.job.refusal(request.clone(), body, kind);

    assert!(refusal(&changed(&body, body.len() - 1), "input").contains("another output"));
    assert!(refusal(&changed(&body, 90), "input").contains("not SP1's wrap key"));
    assert!(refusal(&changed(&body, 1 << 20), "input").starts_with("s3://wrap.bin is rejected"));
    assert!(refusal(&body[1..], "system").contains("too short"));
    assert!(!gnark.scratch.0.path().join("calls").exists());

    gnark.scratch.write("prove.answer", &changed(&gnark.scratch.read("prove.answer"), 600));
    assert!(refusal(&body, "system").contains("gnark's Groth16 proof is rejected"));
    gnark.scratch.write("verify.answer", b"pairing doesn't match");
    assert!(refusal(&body, "system").contains("pairing doesn't match"));
    gnark.scratch.write("prove.fails", b"No space left");
    assert!(refusal(&body, "system").starts_with("gnark made no Groth16 proof: No space left."));
    gnark.scratch.write("prove.fails", b"panic: constraint #7\n\ngoroutine 1:\nmain.main()\n");
    assert!(
        refusal(&body, "system").starts_with("gnark made no Groth16 proof: panic: constraint #7.")
    );
}

#[test]
fn verify_gives_each_file_a_line() {
    let mut gnark = HandOver::new("Groth16");
    let mut forged: SP1ProofWithPublicValues = bincode::deserialize(&gnark.prove()).unwrap();
    let SP1Proof::Groth16(proof) = &mut forged.proof else { panic!("it is not Groth16") };
    proof.groth16_vkey_hash = sha256_hash(*GROTH16_VK_BYTES);
    let (scratch, wrap) = (gnark.scratch, sample_wrap());
    scratch.write("forged", &bincode::serialize(&forged).unwrap());
    scratch.write("wrap", &wrap);
    scratch.write("changed", &changed(&wrap, 1 << 20));
    scratch.write("endless", &[&3u32.to_le_bytes()[..], &(1u64 << 46).to_le_bytes()].concat());
    let (ours, other) =
        (format!("--program-key {SAMPLE_KEY}"), format!("--program-key 0x{:064}", 0));

    let by_key = verify(&scratch, &format!("{ours} forged wrap changed endless"), 1);
    let by_elf = verify(&scratch, "--elf guest.elf forged wrap", 1);
    let paired = verify(&scratch, &format!("{other} {ours} wrap wrap"), 1);

    let starts = |text: &str, lines: &[&str]| {
        assert!(text.lines().zip(lines).all(|(line, start)| line.starts_with(start)), "{text}");
        assert!(text.ends_with(&format!("SP1 rejects {0} of {0} files.\n", lines.len())), "{text}");
    };
    let of_a_test = "wrap: rejected: it allows other recursion keys";
    starts(
        &by_key,
        &[
            "forged: rejected: sp1-verifier",
            of_a_test,
            "changed: rejected: SP1's wrap verifier",
            "endless: rejected: SP1's SDK cannot load it",
        ],
    );
    starts(&by_elf, &["forged: rejected: SP1's SDK", "wrap: rejected: SP1's wrap verifier"]);
    starts(&paired, &["wrap: rejected: it is of another program", of_a_test]);
    assert!(verify(&scratch, &format!("{ours} absent"), 2).contains("Cannot read absent"));
    assert!(verify(&scratch, &format!("{ours} ."), 2).contains("needs --elf"));
    assert!(verify(&scratch, &format!("{ours} {ours} wrap"), 2).contains("once for each file"));
}

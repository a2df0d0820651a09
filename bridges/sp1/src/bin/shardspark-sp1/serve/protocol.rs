//! The headers of the Spark job's requests, and of the bridge's answers.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use shardspark_bridge::{batch, failure::Failure};

use crate::{guest::Format, snark::Snark};

pub const VERSION: u32 = 3;

/// A name is what messages call a file.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Request {
    /// With the ELF file.
    Load {
        name: PathBuf,
    },
    Setup,
    /// With one --stdin of the next execution. It has no answer.
    Input {
        name: PathBuf,
    },
    /// The same, with one --proof.
    Proof {
        name: PathBuf,
    },
    Execute(Execution),
    /// Whether gnark can prove with them here.
    Circuits(NamedCircuits),
    /// With a wrap proof and its run's output, for gnark to prove.
    Snark(HandOver),
    /// With those, and then one of the SDK's files: whether that would do as the answer.
    Judge(HandOver),
    /// With a checkpoint.
    Expand {
        elf_name: PathBuf,
        chips: Option<Vec<String>>,
    },
    Compile {
        kind: crate::recursion::Kind,
    },
    /// With the key of a recursion program.
    Locate,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Execution {
    pub elf_name: PathBuf,
    pub stdin_format: Option<Format>,
    pub max_cycles: u64,
    pub max_shards: u64,
    /// Whether the guest may verify other proofs.
    pub allows_proofs: bool,
    /// How many of the first shards come without their checkpoints.
    pub skip: u64,
}

#[derive(Deserialize)]
pub struct NamedCircuits {
    pub system: Snark,
    pub folder: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HandOver {
    pub circuits: NamedCircuits,
    pub wrap_name: String,
    pub wrap_bytes: usize,
    pub output_bytes: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Answer {
    Hello {
        protocol: u32,
    },
    Loaded,
    /// With the bytes of one file of the setup.
    File {
        name: &'static str,
    },
    Ready(batch::Setup),
    /// With the bincode of an `SP1RecursionProof` that the guest must verify, before it starts.
    Given {
        name: String,
        digest_after: [u32; 8],
    },
    Printed {
        text: String,
    },
    Running {
        cycles: u64,
    },
    /// With its checkpoint.
    Shard {
        kind: String,
        cells: usize,
    },
    /// With the output. The kinds of shards are in the verifier's order.
    Halted {
        cycles: u64,
        calls: BTreeMap<String, u64>,
        kinds: Vec<String>,
        has_output: bool,
    },
    /// Of their verifying key.
    Circuits {
        digest: String,
        published: bool,
    },
    /// With the SDK's file.
    Snark,
    Verdict {
        accepted: bool,
    },
    /// With the trace file.
    Trace {
        header_digest: String,
    },
    /// With a recursion program.
    Compiled,
    /// With the key's path, or with nothing if the key is not allowed.
    Located,
    /// Ends any request.
    Failure {
        kind: &'static str,
        message: String,
    },
}

impl From<Failure> for Answer {
    fn from(failure: Failure) -> Self {
        let kind = if matches!(failure, Failure::System(_)) { "system" } else { "input" };
        Self::Failure { kind, message: failure.to_string() }
    }
}

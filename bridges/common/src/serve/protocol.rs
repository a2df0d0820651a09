//! The headers that every bridge has. Each adds requests and answers of its own.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};

use crate::{batch, failure::Failure};

pub const VERSION: u32 = 3;

/// The request to run the program on the inputs that came before it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Execution<Format> {
    pub elf_name: PathBuf,
    pub stdin_format: Option<Format>,
    pub max_cycles: u64,
    pub max_shards: u64,
    /// Whether the guest may verify other proofs.
    pub allows_proofs: bool,
    /// How many of the first shards come without their checkpoints.
    pub skip: u64,
}

impl<Format> Execution<Format> {
    /// One that skips more shards than there can be does not, and gets a profile instead.
    pub fn leads_to_proof(&self) -> bool {
        self.skip <= self.max_shards
    }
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
    /// The cycles by function. It comes after the last shard.
    Profile {
        cycles: BTreeMap<String, u64>,
    },
    /// With the output. The kinds of shards are in the verifier's order.
    Halted {
        cycles: u64,
        calls: BTreeMap<String, u64>,
        kinds: Vec<String>,
        has_output: bool,
    },
    /// With the trace file.
    Trace {
        header_digest: String,
    },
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

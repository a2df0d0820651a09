//! The headers of the Spark job's requests, and of the answers that only this bridge has.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shardspark_bridge::serve::Execution;

use crate::{guest::Format, snark::Snark};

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
    Execute(Execution<Format>),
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
pub enum OwnAnswer {
    /// With the bincode of an `SP1RecursionProof` that the guest must verify, before it starts.
    Given {
        name: String,
        digest_after: [u32; 8],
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
    /// With a recursion program.
    Compiled,
    /// With the key's path, or with nothing if the key is not allowed.
    Located,
}

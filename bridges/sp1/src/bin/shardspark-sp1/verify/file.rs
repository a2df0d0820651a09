//! A final proof file of any kind, and what it shows once it is accepted.

use std::{
    fmt::{self, Display},
    path::Path,
};

use shardspark_bridge::{
    failure::{attempt, Failure, Result},
    files,
    proofs::hex,
};
use sp1_sdk::{LightProver, SP1ProofWithPublicValues};
use sp1_verifier::{compressed::SP1CompressedVerifier, ProofFromNetwork};
use tokio::runtime::Runtime;

use super::{ending::OutputDigest, program_key::ProgramKey, sdk_file, wrap};
use crate::sp1::F;

/// A wrap proof starts with its key's first address, which is 0. In one of the SDK's files, those
/// bytes would announce a core proof of no shards.
const START_OF_WRAP: [u8; 12] = [0; 12];

/// A run of a program that ended with the exit code 0.
pub struct Accepted {
    pub kind: String,
    pub program_key: String,
    pub output: Shown,
    /// Only a compressed proof shows it.
    pub deferred_digest: Option<[F; 8]>,
}

pub enum Shown {
    Bytes(Vec<u8>),
    Digest(OutputDigest),
}

pub struct Judge {
    sdk: LightProver,
    compressed: SP1CompressedVerifier,
}

impl Judge {
    pub fn new() -> Result<Self> {
        let runtime = Runtime::new()
            .map_err(|cause| Failure::System(format!("Cannot start SP1's SDK: {cause}.")))?;
        let sdk = runtime.block_on(LightProver::new());
        Ok(Self { sdk, compressed: SP1CompressedVerifier::new() })
    }

    /// The inner result is the verdict. A malformed proof can make SP1 panic.
    pub fn file(
        &self,
        path: &Path,
        key: &ProgramKey,
    ) -> Result<std::result::Result<Accepted, String>> {
        let bytes = files::read_small(path)?;
        Ok(attempt(|| match bytes.starts_with(&START_OF_WRAP) {
            true => wrap::judge(&bytes, key),
            false => sdk_file::judge(load(path, &bytes)?, key, &self.sdk, &self.compressed),
        }))
    }
}

/// `load` allocates whatever length a string claims, so the lengths are first held to the bytes.
fn load(path: &Path, bytes: &[u8]) -> anyhow::Result<SP1ProofWithPublicValues> {
    attempt(|| {
        bincode::deserialize::<ProofFromNetwork>(bytes)?;
        SP1ProofWithPublicValues::load(path)
    })
    .map_err(|cause| anyhow::anyhow!("SP1's SDK cannot load it: {cause}"))
}

impl Display for Accepted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "SP1 accepts a {} proof\n  program key  {}", self.kind, self.program_key)?;
        match &self.output {
            Shown::Bytes(bytes) if bytes.is_empty() => writeln!(out, "  output       empty"),
            Shown::Bytes(bytes) => writeln!(out, "  output       {}", hex(bytes)),
            Shown::Digest(OutputDigest(digest)) => writeln!(
                out,
                "  output       absent: the file has none; the program committed to the digest {}",
                hex(digest)
            ),
        }
    }
}

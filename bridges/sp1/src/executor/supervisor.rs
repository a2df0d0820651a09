//! What limits a run, and who hears of it.

use std::env;

use shardspark_bridge::guest::{Fault, Log, Profile, DEFAULT_MAX_CYCLES};

use super::claims::GivenProof;

/// A hundred times what an Ethereum block uses. The host needs twice as much to run the guest.
const DEFAULT_MEMORY_BYTES: u64 = 4 << 30;

pub(super) type Step<T = ()> = Result<T, Fault>;

pub struct Supervisor {
    /// Bounds the proved cycles, and apart from them those of all unconstrained blocks.
    pub max_cycles: u64,
    /// Of core shards.
    pub max_shards: u64,
    pub max_memory_bytes: u64,
    /// Those that the guest must verify, in order. With None, it may make no such claim.
    pub proofs: Option<Vec<GivenProof>>,
    pub log: Log,
    pub profile: Profile,
    /// Is told the cycles so far, every few million and at each system call, which may be slow.
    pub progress: Box<dyn FnMut(u64) + Send>,
}

impl Default for Supervisor {
    fn default() -> Self {
        Self {
            max_cycles: DEFAULT_MAX_CYCLES,
            max_shards: u64::MAX,
            max_memory_bytes: memory_limit(),
            proofs: None,
            log: Log::to_standard_error(),
            profile: Profile::new(false),
            progress: Box::new(|_| {}),
        }
    }
}

/// In bytes. The variable is SP1's own.
pub fn memory_limit() -> u64 {
    let chosen = env::var("MEMORY_LIMIT").ok().and_then(|bytes| bytes.parse().ok());
    chosen.unwrap_or(DEFAULT_MEMORY_BYTES)
}

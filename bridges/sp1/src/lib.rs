//! Execution and sharding, apart from the commands, so that other programs get the same shards.

mod base;
mod checkpoint;
mod cutter;
mod executor;
mod replay;
mod stop;
#[cfg(test)]
mod tests;

pub use base::{Machine, F};
pub use checkpoint::{ensure_within_limits, Checkpoint, Kind};
pub use cutter::{execute, Run};
pub use executor::{deferred_digests, memory_limit, Claim, Code, GivenProof, Supervisor};
pub use replay::{record, record_for};
pub use stop::Stop;

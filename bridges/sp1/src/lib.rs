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
pub use executor::{memory_limit, Code, Supervisor};
pub use replay::{record, record_for};
pub use stop::Stop;

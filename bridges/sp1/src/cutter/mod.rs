//! Cuts a run into shards as it goes, where SP1 would, and hands each over as a checkpoint.

mod deferred;
mod execute;
mod memory;
mod tally;

#[cfg(test)]
pub(crate) use execute::Cutter;
pub use execute::{execute, Run};

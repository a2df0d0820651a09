//! Runs a guest as SP1's own executor would, and counts what its shards will hold.
//!
//! That executor cannot be interrupted or limited, and it runs on past much that SP1's chips
//! cannot prove. Here every such step is a fault at its instruction.

mod arithmetic;
mod calls;
mod claims;
mod code;
mod commitment;
mod endless;
mod pages;
mod precompiles;
mod processor;
mod ram;
mod secp256k1;
mod state;
mod streams;
mod supervisor;

pub(crate) use calls::{Precompiled, CALL_CLOCKS};
pub use claims::{deferred_digests, Claim, GivenProof};
pub use code::Code;
pub(crate) use commitment::COMMIT_RULE;
pub(crate) use processor::{Processor, ERA};
pub(crate) use state::Executor;
pub use supervisor::{memory_limit, Supervisor};
#[cfg(test)]
pub(crate) use {state::ROUND, streams::MAX_OUTPUT_BYTES};

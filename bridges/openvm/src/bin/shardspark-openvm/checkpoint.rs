//! All that one segment is built from, besides the program.

use openvm_circuit::arch::execution_mode::Segment;
use serde::{Deserialize, Serialize};
use shardspark_bridge::{failure::attempt, serve::unreadable};
use shardspark_openvm::{Digest, Result};

use crate::memory::Pages;

/// It lasts only for one run, so any release may change its bytes.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub number: usize,
    pub segment: Segment,
    pub pc: u32,
    /// Those that the segment touches, as they are at its start, and their way to the root.
    pub pages: Pages,
    pub siblings: Vec<Digest>,
    /// What the segment reads of inputs, random words and other hints, in its order. So nothing
    /// that makes a hint runs again.
    pub hints: Vec<u8>,
}

impl Checkpoint {
    pub fn encode(&self) -> Vec<u8> {
        bitcode::serialize(self).expect("it holds only numbers and lists")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        attempt(|| bitcode::deserialize(bytes)).map_err(|_| unreadable("it has no checkpoint"))
    }
}

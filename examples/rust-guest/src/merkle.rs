//! Work that is mostly SHA-256: a Merkle tree over a chain of hashed records.

use alloc::vec::Vec;

use crate::sha256::{digest, Digest};

/// A record is 32 copies of the leaf before it, and so 1 KiB. The leaf before the first is zero.
pub fn run(records: u32) -> Digest {
    let mut leaf = Digest::default();
    let leaves = (0..records).map(|_| {
        leaf = digest([leaf; 32].as_flattened());
        leaf
    });
    root(leaves.collect())
}

/// A node without a sibling is hashed alone. The root of no leaves is zero.
pub fn root(mut level: Vec<Digest>) -> Digest {
    while level.len() > 1 {
        level = level.chunks(2).map(|pair| digest(pair.as_flattened())).collect();
    }
    level.pop().unwrap_or_default()
}

//! The levels of a sparse tree, hashed in vectors.

use std::array;

use openvm_circuit::system::memory::CHUNK;
use openvm_stark_backend::{
    p3_field::{Field, PackedValue, PrimeCharacteristicRing},
    p3_maybe_rayon::prelude::*,
    p3_symmetric::Permutation,
};
use openvm_stark_sdk::config::baby_bear_poseidon2::poseidon2_perm;
use shardspark_openvm::{Digest, F};

type Vector = <F as Field>::Packing;

const PAIRS_A_TASK: usize = 1024;

/// What is hashed: a node's children, or a leaf's cells and zeros.
pub type Pair = [Digest; 2];

/// With its place in its level. Lists of them ascend.
pub type Node = (u32, Digest);

pub fn leaf_pair(bytes: &[u8; CHUNK]) -> Pair {
    [bytes.map(F::from_u8), [F::ZERO; CHUNK]]
}

pub fn compress(pairs: &[Pair]) -> Vec<Digest> {
    let mut digests = Vec::with_capacity(pairs.len());
    for group in pairs.chunks(Vector::WIDTH) {
        let cell = |lane: usize, at: usize| group[lane.min(group.len() - 1)].as_flattened()[at];
        let mut state: [Vector; 2 * CHUNK] =
            array::from_fn(|at| Vector::from_fn(|lane| cell(lane, at)));
        poseidon2_perm().permute_mut(&mut state);
        digests
            .extend((0..group.len()).map(|lane| array::from_fn(|at| state[at].as_slice()[lane])));
    }
    digests
}

pub fn nodes(places: Vec<u32>, pairs: &[Pair]) -> Vec<Node> {
    // Most levels are short, and waking another thread would take longer.
    let digests = match pairs.len() {
        ..=PAIRS_A_TASK => vec![compress(pairs)],
        _ => pairs.par_chunks(PAIRS_A_TASK).map(compress).collect(),
    };
    places.into_iter().zip(digests.into_iter().flatten()).collect()
}

/// The places of the level's parents, and their children. `absent` gives each sibling that the level
/// lacks, in order.
pub fn families(level: &[Node], mut absent: impl FnMut(u32) -> Digest) -> (Vec<u32>, Vec<Pair>) {
    let family = |known: &[Node]| {
        let (place, digest) = known[0];
        let sibling = known.get(1).map_or_else(|| absent(place ^ 1), |right| right.1);
        (place / 2, if place % 2 == 0 { [digest, sibling] } else { [sibling, digest] })
    };
    level.chunk_by(|left, right| left.0 / 2 == right.0 / 2).map(family).unzip()
}

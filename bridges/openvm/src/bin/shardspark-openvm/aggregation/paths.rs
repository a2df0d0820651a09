//! The table of the Merkle paths that a node's children open, with a task for each path. A path has
//! a row for each compression in the tree over its coset, and then one for each level above that.

use std::{borrow::BorrowMut, iter};

use openvm_recursion_circuit::transcript::merkle_verify::MerkleVerifyCols;
use openvm_stark_backend::{
    p3_field::{PrimeCharacteristicRing, PrimeField32},
    p3_matrix::dense::RowMajorMatrix,
    p3_maybe_rayon::prelude::*,
};
use openvm_stark_sdk::config::baby_bear_poseidon2::poseidon2_compress_with_capacity;
use shardspark_openvm::{Digest, F};

use super::{circuit::Children, hashes::State};

struct Path<'a> {
    child: usize,
    /// Of WHIR.
    round: usize,
    /// Only the first round has several.
    commitment: usize,
    /// The query's sample, whose low bits are the coset's place.
    sample: F,
    leaves: Vec<Digest>,
    siblings: &'a [Digest],
    root: Digest,
}

/// With the input of each row's compression.
pub fn fill(children: &Children) -> (RowMajorMatrix<F>, Vec<State>) {
    let paths = Vec::from_iter((0..children.proofs.len()).flat_map(|at| paths_of(children, at)));
    let (width, rows) = (MerkleVerifyCols::<F>::width(), paths.iter().map(Path::rows).sum());
    let mut cells = F::zero_vec(usize::next_power_of_two(rows) * width);
    let mut rest = &mut cells[..];
    let pieces = paths.iter().map(|path| rest.split_off_mut(..path.rows() * width));
    let pieces: Vec<_> = pieces.collect::<Option<_>>().expect("the rows were counted");
    let inputs: Vec<_> = paths.par_iter().zip(pieces).map(|(path, own)| path.fill(own)).collect();
    (RowMajorMatrix::new(cells, width), inputs.concat())
}

fn paths_of<'a>(&Children { key, proofs, replays }: &Children<'a>, child: usize) -> Vec<Path<'a>> {
    let (proof, replay) = (&proofs[child], &replays[child]);
    let fixed_roots = replay.proof_shape.sorted_trace_vdata.iter().flat_map(|(chip, table)| {
        let preprocessed = key.inner.per_air[*chip].preprocessed_data.iter();
        preprocessed.map(|data| data.commit).chain(table.cached_commitments.iter().copied())
    });
    let first_roots = Vec::from_iter(iter::once(proof.common_main_commit).chain(fixed_roots));
    let digest = |state: &State| -> Digest { std::array::from_fn(|lane| state[lane]) };
    let rounds = key.inner.params.whir.rounds.iter().enumerate();
    let queries = rounds.flat_map(|(round, it)| (0..it.num_queries).map(move |at| (round, at)));
    let (whir, mut paths) = (&proof.whir_proof, Vec::new());
    for ((round, query), &sample) in queries.zip(&replay.whir.queries) {
        let mut add = |commitment, leaves, siblings, root| {
            paths.push(Path { child, round, commitment, sample, leaves, siblings, root });
        };
        if let Some(fold) = round.checked_sub(1) {
            let leaves = replay.codeword_states[fold][query].iter().map(digest).collect();
            add(0, leaves, &whir.codeword_merkle_proofs[fold][query], whir.codeword_commits[fold]);
        } else {
            for (at, &root) in first_roots.iter().enumerate() {
                let rows = replay.initial_row_states[at][query].iter();
                let leaves = rows.filter_map(|states| states.last()).map(digest).collect();
                add(at, leaves, &whir.initial_round_merkle_proofs[at][query], root);
            }
        }
    }
    paths
}

impl Path<'_> {
    /// The last row meets the root in place of a sibling.
    fn rows(&self) -> usize {
        self.leaves.len() + self.siblings.len()
    }

    fn fill(&self, cells: &mut [F]) -> Vec<State> {
        let levels_in_coset = self.leaves.len().ilog2() as usize;
        let mut rows = cells.chunks_mut(MerkleVerifyCols::<F>::width());
        let mut inputs = Vec::with_capacity(self.rows());
        let mut compress = |level: usize, left: Digest, right: Digest| {
            let row: &mut MerkleVerifyCols<F> = rows.next().expect("it was counted").borrow_mut();
            row.is_valid = F::ONE;
            [row.proof_idx, row.commit_major, row.commit_minor, row.height] =
                [self.child, self.round, self.commitment, level].map(F::from_usize);
            row.total_depth = F::from_usize(levels_in_coset + self.siblings.len() + 1);
            (row.merkle_idx_bit_src, row.current_idx_bit_src) = (self.sample, self.sample);
            (row.left, row.right) = (left, right);
            row.compression_output = poseidon2_compress_with_capacity(left, right).0;
            inputs.push(std::array::from_fn(|lane| [left, right].as_flattened()[lane]));
            row
        };

        let mut nodes = self.leaves.clone();
        for level in 0..levels_in_coset {
            let parents = nodes.chunks(2).enumerate().map(|(place, pair)| {
                let row = compress(level, pair[0], pair[1]);
                (row.is_combining_leaves, row.recv_flag) = (F::ONE, F::TWO);
                row.is_last_leaf = F::from_bool(level + 1 == levels_in_coset);
                row.leaf_sub_idx = F::from_usize(place);
                row.compression_output
            });
            nodes = parents.collect();
        }

        let (mut node, place) = (nodes[0], self.sample.as_canonical_u32());
        for (above, &sibling) in self.siblings.iter().chain([&self.root]).enumerate() {
            let is_right = (place >> above) & 1 == 1;
            let (left, right) = if is_right { (sibling, node) } else { (node, sibling) };
            let row = compress(levels_in_coset + above, left, right);
            row.recv_flag = F::from_bool(is_right);
            row.current_idx_bit_src = F::from_u32(place >> (above + 1));
            row.is_last_merkle = F::from_bool(above == self.siblings.len());
            node = row.compression_output;
        }
        inputs
    }
}

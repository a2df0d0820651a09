//! A node's transcripts and Merkle paths, and the permutations that they look up. OpenVM's module
//! takes the children one after another and fills Poseidon2's table, which we leave to the device.

use std::{borrow::BorrowMut, mem, slice};

use openvm_recursion_circuit::{
    system::{BusInventory, Preflight},
    transcript::{
        merkle_verify::{self, MerkleVerifyCols},
        poseidon2::{Poseidon2Cols, POSEIDON2_WIDTH},
        TranscriptModule,
    },
};
use openvm_stark_backend::{
    p3_field::{PrimeCharacteristicRing, PrimeField32},
    p3_matrix::dense::RowMajorMatrix,
    p3_maybe_rayon::prelude::*,
    SystemParams,
};
use shardspark_openvm::F;

use super::circuit::{Children, Filled};

type State = [F; POSEIDON2_WIDTH];

/// The input of a row of Poseidon2's table, and how often each of its two buses looks it up.
pub type Permutation = [u32; POSEIDON2_WIDTH + 2];

/// Those of the children's opened values. An input may be there more than once.
pub struct Uses(Vec<Permutation>);

impl Uses {
    pub fn take_from(replays: &mut [Preflight]) -> Self {
        let mut uses = Self(Vec::new());
        for replay in replays {
            uses.add(&mem::take(&mut replay.poseidon2_perm_inputs), 1, 0);
            uses.add(&mem::take(&mut replay.poseidon2_compress_inputs), 0, 1);
        }
        uses
    }

    fn add(&mut self, inputs: &[State], permutes: u32, compresses: u32) {
        self.0.extend(inputs.iter().map(|input| {
            let mut record = [0; POSEIDON2_WIDTH + 2];
            record[..POSEIDON2_WIDTH].copy_from_slice(&input.map(|cell| cell.as_canonical_u32()));
            record[POSEIDON2_WIDTH..].copy_from_slice(&[permutes, compresses]);
            record
        }));
    }

    fn merged(mut self) -> Vec<Permutation> {
        self.0.par_sort_unstable();
        self.0.dedup_by(|[later @ .., more_permutes, more_compresses], kept| {
            let [kept @ .., permutes, compresses] = kept;
            let is_same = later == kept;
            if is_same {
                *permutes += *more_permutes;
                *compresses += *more_compresses;
            }
            is_same
        });
        self.0
    }
}

/// OpenVM's module for children that have no queries, which therefore fills only the transcripts.
pub struct Hashes(TranscriptModule);

impl Hashes {
    pub fn new(buses: BusInventory, params: &SystemParams) -> Self {
        let mut params = params.clone();
        params.whir.rounds.iter_mut().for_each(|round| round.num_queries = 0);
        Self(TranscriptModule::new(buses, params, false))
    }

    /// The tables of the transcripts and of the paths, and the records of the one between.
    pub fn fill(&self, children: &Children, mut uses: Uses) -> (Vec<Filled>, Vec<Permutation>) {
        let none = Vec::new();
        let (paths, mut tables): (Vec<_>, _) = join(
            || (0..children.proofs.len()).into_par_iter().map(|at| paths(children, at)).collect(),
            || children.fill(&self.0, &(&none, &none)),
        );
        let of_transcripts = &mut tables[1].common_main;
        for row in of_transcripts.values.chunks_mut(of_transcripts.width) {
            let row: &mut Poseidon2Cols<F, 1> = row.borrow_mut();
            if row.permute_mult != F::ZERO {
                uses.add(&[row.inner.inputs], row.permute_mult.as_canonical_u32(), 0);
            }
        }
        paths.iter().for_each(|(_, inputs)| uses.add(inputs, 0, 1));
        let width = MerkleVerifyCols::<F>::width();
        let mut cells = Vec::from_iter(paths.iter().map(|(rows, _)| &rows[..])).concat();
        cells.resize((cells.len() / width).next_power_of_two() * width, F::ZERO);
        tables.truncate(1);
        tables.push(Filled::simple_no_pis(RowMajorMatrix::new(cells, width)));
        (tables, uses.merged())
    }
}

/// One child's rows, each with the input of its compression.
fn paths(&Children { key, proofs, replays }: &Children, child: usize) -> (Vec<F>, Vec<State>) {
    let (proof, replay) = (slice::from_ref(&proofs[child]), slice::from_ref(&replays[child]));
    let (mut rows, inputs) =
        merkle_verify::generate_trace(key, proof, replay, &key.inner.params, None)
            .expect("no height is required");
    let width = MerkleVerifyCols::<F>::width();
    rows.truncate(inputs.len() * width);
    for row in rows.chunks_mut(width) {
        let row: &mut MerkleVerifyCols<F> = row.borrow_mut();
        row.proof_idx = F::from_usize(child);
    }
    (rows, inputs)
}

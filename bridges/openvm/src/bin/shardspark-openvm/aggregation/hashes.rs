//! A node's transcripts, and the permutations that its tables look up. OpenVM's module hashes on one
//! thread and fills Poseidon2's table, which we leave to the device.

use std::borrow::BorrowMut;

use openvm_recursion_circuit::{
    system::{BusInventory, Preflight},
    transcript::{
        poseidon2::{Poseidon2Cols, POSEIDON2_WIDTH},
        TranscriptModule,
    },
    utils::poseidon2_hash_slice_with_states,
};
use openvm_stark_backend::{
    p3_field::{BasedVectorSpace, PrimeCharacteristicRing, PrimeField32},
    p3_maybe_rayon::prelude::*,
    SystemParams,
};
use shardspark_openvm::{Proof, F};

use super::{
    circuit::{Children, Filled},
    paths,
};

pub type State = [F; POSEIDON2_WIDTH];

/// The input of a row of Poseidon2's table, and how often each of its two buses looks it up.
pub type Permutation = [u32; POSEIDON2_WIDTH + 2];

/// An input may be there more than once.
#[derive(Default)]
pub struct Uses(Vec<Permutation>);

/// The states after each permutation that hashes an opened row or value, by query, and their inputs.
pub struct OpenedLeaves {
    of_rows: Vec<Vec<Vec<Vec<State>>>>,
    of_values: Vec<Vec<Vec<State>>>,
    uses: Uses,
}

impl OpenedLeaves {
    pub fn hash(Proof { whir_proof, .. }: &Proof) -> Self {
        let mut uses = Uses::default();
        let of_rows = whir_proof.initial_round_opened_rows.iter().map(|queries| {
            let (inputs, states) = hash_cosets(queries, Vec::as_slice);
            uses.add(&inputs, 1, 0);
            states
        });
        let of_rows = of_rows.collect();
        let of_values = whir_proof.codeword_opened_values.iter().map(|queries| {
            let (inputs, states) =
                hash_cosets(queries, |value| value.as_basis_coefficients_slice());
            uses.add(&inputs, 0, 1);
            states.iter().map(|coset| coset.concat()).collect()
        });
        Self { of_rows, of_values: of_values.collect(), uses }
    }

    pub fn complete(self, mut replay: Preflight, uses: &mut Uses) -> Preflight {
        (replay.initial_row_states, replay.codeword_states) = (self.of_rows, self.of_values);
        uses.0.extend(self.uses.0);
        replay
    }
}

/// All inputs, and the states by query and leaf.
fn hash_cosets<Leaf: Sync>(
    queries: &[Vec<Leaf>],
    cells: fn(&Leaf) -> &[F],
) -> (Vec<State>, Vec<Vec<Vec<State>>>) {
    let by_query = queries.par_iter().map(|coset| {
        let hashes = coset.iter().map(|leaf| poseidon2_hash_slice_with_states(cells(leaf)));
        let (inputs, states): (Vec<_>, Vec<_>) = hashes.map(|(_, from, to)| (from, to)).unzip();
        (inputs.concat(), states)
    });
    let (inputs, states): (Vec<_>, _) = by_query.unzip();
    (inputs.concat(), states)
}

impl Uses {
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
        let ((paths, inputs), mut tables) =
            join(|| paths::fill(children), || children.fill(&self.0, &(&none, &none)));
        let of_transcripts = &mut tables[1].common_main;
        for row in of_transcripts.values.chunks_mut(of_transcripts.width) {
            let row: &mut Poseidon2Cols<F, 1> = row.borrow_mut();
            if row.permute_mult != F::ZERO {
                uses.add(&[row.inner.inputs], row.permute_mult.as_canonical_u32(), 0);
            }
        }
        uses.add(&inputs, 0, 1);
        tables.truncate(1);
        tables.push(Filled::simple_no_pis(paths));
        (tables, uses.merged())
    }
}

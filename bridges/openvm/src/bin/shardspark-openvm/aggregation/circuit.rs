//! From a node's children to its tables, with OpenVM's own fillers. Two of those order their rows
//! by chance, and are sorted here, so that a node has the same proof on every run.

use std::{borrow::Borrow, cmp::Reverse, sync::Arc};

use openvm_continuations::circuit::inner::{InnerTraceGen, InnerTraceGenImpl, ProofsType};
use openvm_cpu_backend::CpuBackend;
use openvm_recursion_circuit::{
    batch_constraint::BatchConstraintModule,
    gkr::GkrModule,
    primitives::{exp_bits_len::ExpBitsLenCpuTraceGenerator, pow::PowerCheckerCpuTraceGenerator},
    proof_shape::ProofShapeModule,
    stacking::{eq_bits::EqBitsCols, StackingModule},
    system::{
        AggregationSubCircuit, BusIndexManager, GlobalCtxCpu, Preflight, TraceGenModule,
        VerifierConfig, VerifierSubCircuit,
    },
    whir::WhirModule,
};
use openvm_stark_backend::{
    p3_field::PrimeField32, p3_matrix::dense::RowMajorMatrix, p3_maybe_rayon::prelude::*,
    prover::AirProvingContext, TranscriptHistory,
};
use openvm_stark_sdk::config::baby_bear_poseidon2::default_duplex_sponge_recorder;
use shardspark_bridge::{serve::unreadable, table::Table, trace::Trace};
use shardspark_openvm::{Config, Failure, Proof, Result, VerifyingKey, F};

use super::{
    final_queries,
    hashes::{Hashes, OpenedLeaves, Permutation, Uses},
    layers::Layer,
};
use crate::recording::{Recording, Records};

pub type Filled = AirProvingContext<CpuBackend<Config>>;

/// These two would be most of a node's cells, so the job gets only their records.
const POSEIDON2: &str = "Poseidon2";
const FINAL_QUERIES: &str = "FinalPolyQueryEval";

pub struct Circuit {
    layer: Layer,
    constraints: BatchConstraintModule,
    hashes: Hashes,
    shape: ProofShapeModule,
    gkr: GkrModule,
    stacking: StackingModule,
    whir: WhirModule,
}

/// What OpenVM's modules read.
pub struct Children<'a> {
    pub key: &'a VerifyingKey,
    pub proofs: &'a [Proof],
    pub replays: &'a [Preflight],
}

impl Children<'_> {
    pub fn fill<M>(&self, module: &M, context: &M::ModuleSpecificCtx<'_>) -> Vec<Filled>
    where
        M: TraceGenModule<GlobalCtxCpu, CpuBackend<Config>>,
    {
        let tables =
            module.generate_proving_ctxs(self.key, self.proofs, self.replays, context, None);
        tables.expect("no height is required")
    }
}

impl Circuit {
    /// No table depends on the numbers of the buses.
    pub fn new(layer: Layer) -> Self {
        let options = VerifierConfig { continuations_enabled: true, ..Default::default() };
        let verifier = VerifierSubCircuit::<1>::new_with_options(layer.key.clone(), options);
        let (key, numbers) = (&*layer.key, &mut BusIndexManager::new());
        let buses = || verifier.bus_inventory().clone();
        Self {
            constraints: BatchConstraintModule::new(key, numbers, buses(), layer.arity, true),
            hashes: Hashes::new(buses(), &key.inner.params),
            shape: ProofShapeModule::new(&key.into(), numbers, buses(), true),
            gkr: GkrModule::new(key, numbers, buses()),
            stacking: StackingModule::new(key, numbers, buses()),
            whir: WhirModule::new(key, numbers, buses()),
            layer,
        }
    }

    /// Nothing checks the children, but a node over a false one has no proof that verifies.
    pub fn fill(&self, proofs: &[Proof]) -> Result<Recording> {
        let Layer { key, arity, chips, .. } = &self.layer;
        if !(1..=*arity).contains(&proofs.len()) {
            return Err(unreadable(format!("a node has from 1 to {arity} children")));
        }
        let halves = |proof| join(|| self.replay(proof), || OpenedLeaves::hash(proof));
        let halves: Vec<_> = proofs.par_iter().map(halves).collect();
        let mut uses = Uses::default();
        let replays = halves.into_iter().map(|(replay, leaves)| leaves.complete(replay, &mut uses));
        let replays = Vec::from_iter(replays);
        let (filled, permutations) =
            self.tables(&Children { key, proofs, replays: &replays }, uses);

        let names = chips.iter().filter(|name| *name != POSEIDON2);
        let (queries, others): (Vec<_>, Vec<_>) =
            names.zip(&filled).partition(|(name, _)| *name == FINAL_QUERIES);
        let pack = |(name, chip): (&String, &Filled)| {
            let RowMajorMatrix { values, width, .. } = &chip.common_main;
            Table::pack(name, values, *width, F::as_canonical_u32)
        };
        let ((runs, steps), tables) = join(
            || final_queries::record(&queries[0].1.common_main.values),
            || others.into_par_iter().map(pack).collect(),
        );
        let public_values = filled.iter().flat_map(|chip| &chip.public_values);
        let trace = Trace::new(public_values.map(F::as_canonical_u32).collect(), tables);
        let id = |chip| chips.iter().position(|name| name == chip).expect("every layer has it");
        let (program, rows, halves) = (FINAL_QUERIES.into(), steps.len(), steps.into_flattened());
        let recorded = vec![
            Records::of_poseidon2(id(POSEIDON2), permutations),
            Records { chip: id(FINAL_QUERIES), program, rows, halves },
        ];
        Recording::unchecked(chips, runs.into_flattened(), recorded, trace).map_err(|cause| {
            Failure::Input(format!(
                "Its tables are too large: {cause}. Prove the program again, with a greater \
                 stacking height or smaller shards."
            ))
        })
    }

    /// A child's verification, without its Merkle trees.
    fn replay(&self, proof: &Proof) -> Preflight {
        let (key, mut replay) = (&self.layer.key, Preflight::default());
        let mut transcript = default_duplex_sponge_recorder();
        self.shape.run_preflight(key, proof, &mut replay, &mut transcript);
        self.gkr.run_preflight(proof, &mut replay, &mut transcript);
        self.constraints.run_preflight(key, proof, &mut replay, &mut transcript);
        self.stacking.run_preflight(proof, &mut replay, &mut transcript);
        self.whir.run_preflight(proof, &mut replay, &mut transcript);
        Preflight { transcript: transcript.into_log(), ..replay }
    }

    fn tables(&self, children: &Children, uses: Uses) -> (Vec<Filled>, Vec<Permutation>) {
        let Layer { commitment, has_segments, .. } = self.layer;
        let statement = InnerTraceGenImpl { deferral_enabled: false }
            .generate_pre_verifier_subcircuit_ctxs(
                children.proofs,
                ProofsType::Vm,
                None,
                has_segments,
                commitment,
                &(),
            );
        let powers = Arc::new(PowerCheckerCpuTraceGenerator::default());
        let exponents = ExpBitsLenCpuTraceGenerator::default();
        let ranges = &statement.range_check_inputs[..];
        let modules: [&(dyn Fn() -> Vec<Filled> + Sync); 5] = [
            &|| children.fill(&self.constraints, &(None, powers.clone())),
            &|| children.fill(&self.shape, &(powers.clone(), ranges)),
            &|| children.fill(&self.gkr, &exponents),
            &|| with_sorted_eq_bits(children.fill(&self.stacking, &())),
            &|| children.fill(&self.whir, &exponents),
        ];
        let ((of_hashes, permutations), mut by_module) = join(
            || self.hashes.fill(children, uses),
            || modules.par_iter().map(|fill| fill()).collect::<Vec<_>>(),
        );
        by_module.insert(1, of_hashes);
        let counted = [powers.generate_trace_row_major(), sorted_exponents(exponents)];
        let mut filled = statement.air_proving_ctxs;
        filled.extend(by_module.into_iter().flatten().chain(counted.map(Filled::simple_no_pis)));
        (filled, permutations)
    }
}

/// The module's last table comes from a hash map. Its constraints need only that a child's rows
/// are together, after their first.
fn with_sorted_eq_bits(mut tables: Vec<Filled>) -> Vec<Filled> {
    let table = &mut tables.last_mut().expect("the module has six").common_main;
    let mut rows: Vec<_> = table.values.chunks(table.width).collect();
    rows.par_sort_unstable_by_key(|&row| {
        let columns: &EqBitsCols<F> = row.borrow();
        (columns.proof_idx, Reverse(columns.is_first), row)
    });
    table.values = rows.concat();
    tables
}

/// Threads have added the requests, whose rows do not depend on each other.
fn sorted_exponents(exponents: ExpBitsLenCpuTraceGenerator) -> RowMajorMatrix<F> {
    let requests = exponents.requests.into_inner().expect("no filler has panicked");
    let mut requests = Vec::from_iter(requests.into_iter().map(|each| {
        (each.base, each.bit_src, each.num_bits.into(), each.shift_bits.into(), each.shift_mult)
    }));
    requests.sort_unstable();
    let sorted = ExpBitsLenCpuTraceGenerator::default();
    sorted.add_requests_with_shift(requests);
    sorted.generate_trace_row_major(None).expect("no height is required")
}

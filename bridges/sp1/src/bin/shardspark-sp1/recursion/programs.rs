//! SP1's recursion programs, from SP1's compiler. Each depends only on the shape of what it verifies.

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

use serde::Deserialize;
use shardspark_bridge::failure::{Failure, Result};
use sp1_core_machine::riscv::RiscvAir;
use sp1_hypercube::{
    air::MachineAir, prover::CoreProofShape, MachineVerifier, SP1PcsProofInner, SP1VerifyingKey,
};
use sp1_primitives::SP1GlobalContext;
use sp1_prover::{
    recursion::{compose_program_from_input, recursive_verifier, shrink_program_from_input},
    shapes::{SP1RecursionProofShape, DEFAULT_ARITY},
    worker::get_normalize_program,
    CpuSP1ProverComponents as Sp1, RecursionSC, SP1ProverComponents, CORE_LOG_STACKING_HEIGHT,
};
use sp1_recursion_circuit::{
    dummy::dummy_vk,
    machine::{
        PublicValuesOutputDigest, SP1CompressRootVerifierWithVKey,
        SP1CompressWithVKeyWitnessValues, SP1DeferredVerifier, SP1DeferredWitnessValues,
    },
    witness::Witnessable,
    WrapConfig,
};
use sp1_recursion_compiler::{
    circuit::AsmCompiler,
    config::InnerConfig,
    ir::{Builder, DslIrProgram},
};
use sp1_recursion_executor::{shape::RecursionShape, RecursionProgram};

use crate::sp1::{Machine, F};

pub type Program = RecursionProgram<F>;
type Verifier = MachineVerifier<SP1GlobalContext, RecursionSC>;

/// Of the tree of allowed keys.
const KEY_TREE_HEIGHT: usize = 18;

/// Without this, a program would take any key for its children.
const CHECKS_KEYS: bool = true;

static RISCV: LazyLock<Machine> = LazyLock::new(RiscvAir::machine);

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub enum Kind {
    /// Verifies a shard of these chips, with so many preprocessed and main stacked columns.
    Normalize {
        chips: Vec<String>,
        sizes: [usize; 2],
    },
    /// Joins so many nodes.
    Compose {
        sizes: [usize; 1],
    },
    Deferred,
    Shrink,
    Wrap,
}

impl Kind {
    pub fn compile(&self) -> Result<Program> {
        match self {
            Self::Normalize { chips, sizes } => normalize(chips, *sizes),
            Self::Compose { sizes: [children] } => Ok(as_node(compose(*children))),
            Self::Deferred => Ok(as_node(deferred())),
            Self::Shrink => Ok(shrink()),
            Self::Wrap => Ok(wrap()),
        }
    }
}

fn normalize(chips: &[String], [preprocessed, main]: [usize; 2]) -> Result<Program> {
    let cluster = (RISCV.shape().chip_clusters.iter())
        .find(|cluster| cluster.iter().map(|chip| chip.name()).eq(chips))
        .ok_or_else(|| Failure::Input(format!("No shard of SP1's has the chips {chips:?}.")))?;
    // The zeros that fill up a stacked column are fewer than a table's most rows.
    let shape = CoreProofShape {
        shard_chips: cluster.clone(),
        preprocessed_area: preprocessed << CORE_LOG_STACKING_HEIGHT,
        main_area: main << CORE_LOG_STACKING_HEIGHT,
        preprocessed_padding_cols: 1,
        main_padding_cols: 1,
    };
    let (core, key) = (Sp1::core_verifier(RISCV.clone()), SP1VerifyingKey { vk: dummy_vk() });
    let circuit = recursive_verifier(core.shard_verifier());
    let program = get_normalize_program(key, &core, &circuit, &shape, &node_shape(), None);
    Ok(Arc::unwrap_or_clone(program))
}

fn compose(children: usize) -> Program {
    let verifier = Sp1::compress_verifier();
    let input = blank_input(&verifier, &node_shape(), children);
    compose_program_from_input(&recursive_verifier(verifier.shard_verifier()), CHECKS_KEYS, &input)
}

fn deferred() -> Program {
    let verifier = Sp1::compress_verifier();
    let child = blank_input(&verifier, &node_shape(), 1);
    let input = SP1DeferredWitnessValues {
        vks_and_proofs: child.compress_val.vks_and_proofs,
        vk_merkle_data: child.merkle_val,
        start_reconstruct_deferred_digest: Default::default(),
        sp1_vk_digest: Default::default(),
        end_pc: Default::default(),
        proof_nonce: Default::default(),
        deferred_proof_index: Default::default(),
    };
    let mut builder = Builder::<InnerConfig>::default();
    let (circuit, input) =
        (recursive_verifier(verifier.shard_verifier()), input.read(&mut builder));
    SP1DeferredVerifier::verify(&mut builder, &circuit, input, CHECKS_KEYS);
    // SAFETY: the block is the whole of what SP1's circuit has built.
    AsmCompiler::default()
        .compile(unsafe { DslIrProgram::new_unchecked(builder.into_root_block()) })
}

fn shrink() -> Program {
    let verifier = Sp1::compress_verifier();
    let input = blank_input(&verifier, &node_shape(), 1);
    shrink_program_from_input(&recursive_verifier(verifier.shard_verifier()), CHECKS_KEYS, &input)
}

/// Shrink's tables are as tall as its program needs, so that must be compiled first.
fn wrap() -> Program {
    let (verifier, shrink) = (Sp1::shrink_verifier(), shrink());
    let heights = (verifier.machine().chips().iter())
        .filter_map(|chip| Some((chip.name().to_owned(), chip.preprocessed_num_rows(&shrink)?)));
    let shape = SP1RecursionProofShape { shape: RecursionShape::new(heights.collect()) };
    let mut builder = Builder::<WrapConfig>::default();
    let input = blank_input(&verifier, &shape, 1).read(&mut builder);
    SP1CompressRootVerifierWithVKey::<WrapConfig, _>::verify(
        &mut builder,
        &recursive_verifier(verifier.shard_verifier()),
        input,
        CHECKS_KEYS,
        PublicValuesOutputDigest::Root,
    );
    // SAFETY: as in `deferred`.
    AsmCompiler::default()
        .compile(unsafe { DslIrProgram::new_unchecked(builder.into_root_block()) })
}

/// All nodes of the tree have the same heights, so that any can be the child of any.
fn node_shape() -> SP1RecursionProofShape {
    SP1RecursionProofShape::retrieve_or_compute_reduce_shape(RISCV.clone(), DEFAULT_ARITY)
}

fn as_node(mut program: Program) -> Program {
    program.shape = Some(node_shape().shape);
    program
}

fn blank_input(
    verifier: &Verifier,
    shape: &SP1RecursionProofShape,
    children: usize,
) -> SP1CompressWithVKeyWitnessValues<SP1PcsProofInner> {
    shape.dummy_input(
        children,
        KEY_TREE_HEIGHT,
        BTreeSet::from_iter(verifier.machine().chips().iter().cloned()),
        verifier.max_log_row_count(),
        *verifier.fri_config(),
        verifier.log_stacking_height() as usize,
    )
}

//! Between OpenVM's keys and traces and Shardspark's batches.
//!
//! [`Exporter`] writes a batch for any AIRs that OpenVM can make a key for, [`Batch`] reads one
//! back for any of OpenVM's provers, and [`ProofFolder`] gives proofs to OpenVM's verifier.

mod batch;
mod chip;
mod exporter;
mod key;
mod machine;
mod node;
mod parameters;
mod proof_folder;
mod setup;

use openvm_stark_backend::{
    keygen::types::{MultiStarkProvingKey, MultiStarkVerifyingKey},
    p3_field::{PrimeCharacteristicRing, PrimeField32},
};
use openvm_stark_sdk::config::baby_bear_poseidon2 as config;

pub use batch::{Batch, Cached, Shard};
pub use chip::Names;
pub use exporter::{Draft, Exporter};
pub use key::{digest, words, Commitment, Key, Start, Words};
pub use machine::Machine;
pub use proof_folder::ProofFolder;
pub use setup::Setup;
pub use shardspark_bridge::failure::{Failure, Result};

pub type F = config::F;
pub type Digest = config::Digest;
pub type Config = config::BabyBearPoseidon2Config;
pub type CpuEngine = config::BabyBearPoseidon2CpuEngine;
pub type Context =
    openvm_stark_backend::prover::ProvingContext<openvm_cpu_backend::CpuBackend<Config>>;
pub type Proof = openvm_stark_backend::proof::Proof<Config>;
pub type ProvingKey = MultiStarkProvingKey<Config>;
pub type VerifyingKey = MultiStarkVerifyingKey<Config>;

fn element(word: u32) -> anyhow::Result<F> {
    anyhow::ensure!(word < F::ORDER_U32, "{word} is outside the field");
    Ok(F::from_u32(word))
}

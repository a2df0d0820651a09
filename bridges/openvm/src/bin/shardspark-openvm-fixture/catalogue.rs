//! The fixtures by name. Most are OpenVM's own, at its insecure parameters for tests.

use std::{
    fmt::{self, Display},
    sync::Arc,
};

use clap::ValueEnum;
use openvm_stark_backend::{
    prover::{AirProvingContext, DeviceDataTransporter},
    test_utils::{
        default_test_params_small, test_system_params_small, CachedFixture11, FibFixture,
        InteractionsFixture11, MixtureFixture, PreprocessedAndCachedFixture,
        PreprocessedFibFixture, SelfInteractionFixture, TestFixture,
    },
    AirRef, StarkEngine, SystemParams,
};
use openvm_stark_sdk::config::{
    app_params_with_100_bits_security, leaf_params_with_100_bits_security,
    WHIR_MAX_LOG_FINAL_POLY_LEN,
};
use shardspark_openvm::{Config, Context, CpuEngine};

use crate::{keccak::KeccakAir, quartic::QuarticAir};

/// The presets have no WHIR round below this.
const LEAST_LOG_STACKING_HEIGHT: usize = WHIR_MAX_LOG_FINAL_POLY_LEN + 1;

#[derive(Clone, Copy, ValueEnum)]
pub enum Name {
    /// Public values, selectors and the next row, with no lookup
    Fibonacci,
    /// The same in one row
    FibonacciOneRow,
    /// One sender and one receiver
    Interactions,
    /// The same with cached tuples
    Cached,
    /// Fibonacci under a preprocessed selector
    Preprocessed,
    /// One chip with preprocessed columns and two cached parts
    PreprocessedCached,
    /// Chips whose lookups cancel their own
    SelfInteraction,
    /// Most of the above in one shard
    Mixture,
    /// With tables of two rows, below the skip domain
    MixtureShort,
    /// With tables of one row
    MixtureOneRow,
    /// With a skip domain of one point
    MixtureNoSkip,
    /// With a skip domain of 64 points, above every table
    MixtureWideSkip,
    /// Two shards that each lack chips, and cached chips that neither has
    Absent,
    /// At the app preset, stacked to 2^11 rows
    MixtureApp,
    /// At the leaf preset cut down to 2^11 rows, with a chip of degree 4
    MixtureLeaf,
    /// The same at the leaf preset's own 2^21 rows
    MixtureLeafFull,
    /// Plonky3's Keccak AIR at the app preset, stacked to 2^21 rows
    Keccak,
}

pub struct Fixture {
    pub params: SystemParams,
    pub airs: Vec<AirRef<Config>>,
    pub shards: Vec<Context>,
}

impl Name {
    pub fn fixture(self, permutations: usize) -> Fixture {
        let toy = default_test_params_small();
        let config = Config::default_from_params(toy.clone());
        let selectors = (0..32).map(|row| row % 3 != 0).collect();
        match self {
            Self::Fibonacci => upstream(toy, FibFixture::new(0, 1, 32)),
            Self::FibonacciOneRow => upstream(toy, FibFixture::new(0, 1, 1)),
            Self::Interactions => upstream(toy, InteractionsFixture11),
            Self::Cached => upstream(toy, CachedFixture11::new(config)),
            Self::Preprocessed => upstream(toy, PreprocessedFibFixture::new(0, 1, selectors)),
            Self::PreprocessedCached => {
                upstream(toy, PreprocessedAndCachedFixture::new(selectors, config, 2))
            }
            Self::SelfInteraction => {
                upstream(toy, SelfInteractionFixture::new(vec![4, 7, 100], 4, 4))
            }
            Self::Mixture => mixture(toy, 5),
            Self::MixtureShort => mixture(toy, 1),
            Self::MixtureOneRow => mixture(toy, 0),
            Self::MixtureNoSkip => mixture(test_system_params_small(0, 8, 3), 5),
            Self::MixtureWideSkip => mixture(test_system_params_small(6, 7, 3), 5),
            Self::Absent => absent(toy),
            Self::MixtureApp => {
                mixture(app_params_with_100_bits_security(LEAST_LOG_STACKING_HEIGHT), 6)
            }
            Self::MixtureLeaf => with_quartic(mixture(small_leaf_params(), 6)),
            Self::MixtureLeafFull => with_quartic(mixture(leaf_params_with_100_bits_security(), 6)),
            Self::Keccak => {
                let main = AirProvingContext::simple_no_pis(KeccakAir::trace(permutations));
                Fixture {
                    params: app_params_with_100_bits_security(21),
                    airs: vec![Arc::new(KeccakAir)],
                    shards: vec![Context::new(vec![(0, main)])],
                }
            }
        }
    }
}

impl Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().expect("no name is hidden").get_name().fmt(formatter)
    }
}

fn upstream(params: SystemParams, fixture: impl TestFixture<Config>) -> Fixture {
    let engine = CpuEngine::new(params.clone());
    let shard = engine.device().transport_proving_ctx_to_device(&fixture.generate_proving_ctx());
    Fixture { params, airs: fixture.airs(), shards: vec![shard] }
}

fn mixture(params: SystemParams, log_height: usize) -> Fixture {
    let config = Config::default_from_params(params.clone());
    upstream(params, MixtureFixture::standard(log_height, config))
}

/// The mixture's chips are Fibonacci (0), a pair with lookups (1, 2), a cached pair (3, 4), a
/// preprocessed one (5), and then those whose lookups cancel their own.
fn absent(params: SystemParams) -> Fixture {
    let shard = |present: &[usize]| {
        let mut context = mixture(params.clone(), 5).shards.remove(0);
        context.per_trace.retain(|(id, _)| present.contains(id));
        context
    };
    let shards = vec![shard(&[1, 2, 5, 7, 9]), shard(&[0, 6])];
    Fixture { shards, ..mixture(params, 5) }
}

/// WHIR's first round does not depend on the height, and it is the only one left.
fn small_leaf_params() -> SystemParams {
    let mut params = leaf_params_with_100_bits_security();
    params.n_stack = LEAST_LOG_STACKING_HEIGHT - params.l_skip;
    params.whir.rounds.truncate(1);
    params
}

fn with_quartic(mut fixture: Fixture) -> Fixture {
    let main = AirProvingContext::simple_no_pis(QuarticAir::trace(128));
    fixture.shards[0].per_trace.push((fixture.airs.len(), main));
    fixture.airs.push(Arc::new(QuarticAir));
    fixture
}

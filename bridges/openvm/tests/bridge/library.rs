use std::sync::Arc;

use openvm_stark_backend::{
    p3_field::PrimeCharacteristicRing,
    prover::{DeviceDataTransporter, TraceCommitter},
    test_utils::{default_test_params_small, CachedFixture11, FibFixture, TestFixture},
    StarkEngine,
};
use shardspark_openvm::{Config, Context, CpuEngine, Exporter, F};

use crate::scratch::Scratch;

fn engine() -> CpuEngine {
    CpuEngine::new(default_test_params_small())
}

fn exporter(scratch: &Scratch, fixture: &impl TestFixture<Config>) -> Exporter {
    Exporter::create(&scratch.path("batch"), "test", &fixture.keygen(&engine()).0, None).unwrap()
}

fn context(fixture: &impl TestFixture<Config>) -> Context {
    engine().device().transport_proving_ctx_to_device(&fixture.generate_proving_ctx())
}

#[test]
fn refuses_shards_whose_cached_traces_differ_and_leaves_no_file() {
    let (scratch, fixture) =
        (Scratch::new("differ"), CachedFixture11::new(engine().config().clone()));
    let mut exporter = exporter(&scratch, &fixture);
    exporter.add(context(&fixture)).unwrap();
    exporter.add(context(&fixture)).unwrap();

    let mut other = context(&fixture);
    let cached = &mut other.per_trace[0].1.cached_mains[0];
    cached.trace.values[0] += F::ONE;
    let (root, data) = engine().device().commit(&[&cached.trace]).unwrap();
    (cached.commitment, cached.data) = (root, Arc::new(data));
    assert!(exporter.add(other).unwrap_err().to_string().contains("differ from an earlier"));
    drop(exporter);
    assert_eq!(scratch.path("batch").read_dir().unwrap().count(), 0);
}

#[test]
fn refuses_a_table_that_cannot_be_stacked() {
    let (scratch, fixture) = (Scratch::new("tall"), FibFixture::new(0, 1, 1 << 11));
    let failure = exporter(&scratch, &fixture).add(context(&fixture)).unwrap_err();
    assert!(failure.to_string().contains("2048 rows, and needs a power of two up to 2^10"));
}

#[test]
fn a_broken_constraint_gives_no_proof() {
    let (scratch, fixture) = (Scratch::new("broken"), FibFixture::new(0, 1, 32));
    let (mut exporter, mut context) = (exporter(&scratch, &fixture), context(&fixture));
    context.per_trace[0].1.common_main.values[9] += F::ONE;
    exporter.add(context).unwrap();
    exporter.finish().unwrap();
    scratch.bridge("prove batch --out proofs", 1, "shard-00000.trace are invalid");
    assert!(!scratch.path("proofs/manifest.json").exists());
}

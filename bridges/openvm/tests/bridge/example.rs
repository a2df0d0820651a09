//! The committed example is what an export writes.

use std::{fs, path::Path};

use openvm_stark_backend::p3_field::PrimeField32;
use shardspark_bridge::{
    batch::{shard_path, Index},
    table::{Shape, Table},
    trace::{Rules, Trace},
};
use shardspark_openvm::F;

use crate::{assembly::export, scratch::Scratch};

struct AnyShapes;

impl Rules for AnyShapes {
    const MODULUS: u32 = F::ORDER_U32;

    fn admit(&self, _: &[Shape]) -> anyhow::Result<()> {
        Ok(())
    }
}

pub fn traces(batch: &Path) -> Vec<Trace> {
    let digests = Index::load(batch).unwrap().shards.into_iter().enumerate();
    digests
        .map(|(shard, digest)| Trace::load(&shard_path(batch, shard), &digest, &AnyShapes).unwrap())
        .collect()
}

/// The example has Poseidon2's rows as OpenVM left them, in an order that was left to chance.
fn rows(table: &Table) -> Vec<Vec<u32>> {
    let cells = table.unpack_rows(|cell| cell);
    let mut rows: Vec<_> = cells.chunks(table.shape().width()).map(<[u32]>::to_vec).collect();
    if table.shape().name == "Poseidon2Periphery" {
        rows.sort();
    }
    rows
}

#[test]
fn exports_the_committed_example() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/openvm");
    let scratch = Scratch::new("committed");
    scratch.write("guest.elf", fs::read(example.join("guest.elf")).unwrap());
    scratch.write("input", "20\n");
    assert!(export(&scratch, "--stdin input").results.ends_with("instructions: 3946\n"));

    let [(ours, our_trace), (stored, stored_trace)] =
        [scratch.path("batch"), example].map(|batch| {
            let Index { setup, shards, .. } = Index::load(&batch).unwrap();
            let output =
                ["output.bin", "output-path.json"].map(|name| fs::read(batch.join(name)).unwrap());
            (
                (setup.machine, setup.key, setup.preprocessed, shards.len(), output),
                traces(&batch).remove(0),
            )
        });
    assert_eq!(ours, stored);
    assert_eq!(our_trace.public_values(), stored_trace.public_values());
    assert!(our_trace.shapes().eq(stored_trace.shapes()));
    for (ours, stored) in our_trace.tables().iter().zip(stored_trace.tables()) {
        assert!(ours == stored || rows(ours) == rows(stored), "{}", ours.shape().name);
    }
}

//! Core shards end where SP1's own executor and `SplicingVM` end them.

use std::sync::Arc;

use shardspark_bridge::guest::Profile;
use sp1_core_executor::{
    CompressedMemory, CompressedPages, MinimalExecutor, Program, SP1CoreOpts, SplicingVM,
    SupervisorMode,
};
use sp1_jit::TraceChunk;

use super::{
    guest::{chunks, options, quiet, run_with, shards, Guest, CODE},
    random,
};
use crate::{
    base::NONCE,
    executor::{Supervisor, ERA},
};

/// The last clock of each shard.
pub fn sp1s_cuts(program: &Arc<Program>, options: &SP1CoreOpts) -> Vec<u64> {
    let threshold = options.minimal_trace_chunk_threshold;
    let mut executor = MinimalExecutor::<SupervisorMode>::tracing(program.clone(), threshold);
    let (mut addresses, mut pages) = (CompressedMemory::new(), CompressedPages::new());
    let mut cuts = Vec::new();
    while let Some(chunk) = executor.execute_chunk().map(TraceChunk::from) {
        let (program, options) = (program.clone(), options.clone());
        let mut vm = SplicingVM::<SupervisorMode>::new(
            &chunk,
            program,
            &mut addresses,
            &mut pages,
            NONCE,
            options,
        );
        while vm.core.clk() != chunk.clk_end {
            vm.execute().unwrap();
            cuts.push(vm.core.clk());
        }
    }
    cuts
}

/// Returns them.
fn assert_same_cuts(program: &Arc<Program>, options: &SP1CoreOpts) -> Vec<u64> {
    let ours: Vec<_> = chunks(&shards(program, options)).iter().map(|c| c.clk_end).collect();
    assert_eq!(ours, sp1s_cuts(program, options));
    ours
}

#[test]
fn by_area_by_height_and_by_the_oracles_length() {
    for seed in 0..3 {
        let program = random::program(seed, 400, 0);
        for options in [
            options(4_000_000, 1 << 22, 1 << 20),
            options(1 << 28, 2048, 1 << 20),
            options(5_000_000, 4096, 9000),
        ] {
            assert!(assert_same_cuts(&program, &options).len() > 1);
        }
    }
}

#[test]
fn across_eras() {
    for seed in 0..3 {
        let program = random::program(seed, 2000, 60 + seed as usize);
        let cuts = assert_same_cuts(&program, &options(12_000_000, 1 << 22, 1 << 20));
        assert!(cuts.len() > 2 && cuts[cuts.len() - 2] > ERA);
    }
}

/// The end of an era adds a few cells, which a cut shows only if the threshold falls among them.
#[test]
fn to_the_cell_at_the_end_of_an_era() {
    for shift in 0..3 {
        let program = Guest::near_end_of_era().idle(20).halt().program_at(CODE + 4 * shift);
        let first_cut =
            |cells| chunks(&shards(&program, &options(cells, 1 << 22, 1 << 20)))[0].clk_end;
        for clock in [ERA - 7, ERA + 1] {
            let (mut low, mut high) = (5_000_000, 9_000_000);
            while high - low > 1 {
                let middle = (low + high) / 2;
                *(if first_cut(middle) > clock { &mut high } else { &mut low }) = middle;
            }
            for cells in [low, high] {
                assert_same_cuts(&program, &options(cells, 1 << 22, 1 << 20));
            }
        }
    }
}

#[test]
fn a_profile_changes_no_shard() {
    let (program, options) = (random::program(0, 400, 0), options(5_000_000, 4096, 9000));
    let sampling = Supervisor { profile: Profile::new(true), ..quiet() };
    let (_, sampled) = run_with(&program, &[], (&options, sampling), |_| {}, |_| {}).unwrap();
    assert!(sampled == shards(&program, &options));
}

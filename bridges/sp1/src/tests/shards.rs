//! What a checkpoint says of its shard is what SP1's chips find in the shard's events.

use std::{
    iter::once,
    sync::{Arc, LazyLock},
};

use slop_air::BaseAir;
use slop_algebra::PrimeField32;
use sp1_core_executor::{
    events::MemoryInitializeFinalizeEvent as Word, rv64im_costs, ExecutionRecord, Opcode::*,
    Program, RiscvAirId, SP1CoreOpts, SplitOpts, SyscallCode::*,
};
use sp1_core_machine::{executor::trace_chunk, riscv::RiscvAir};
use sp1_hypercube::air::MachineAir;

use super::{
    guest::{chunks, options, quiet, run_with, shards, Guest, CODE, DATA, FRESH},
    random,
};
use crate::{
    base::{empty_record, Machine, F, NONCE},
    checkpoint::{Checkpoint, Kind},
    cutter::Cutter,
    replay::{record, record_for},
};

static MACHINE: LazyLock<Machine> = LazyLock::new(RiscvAir::machine);

pub fn copy(shard: &Checkpoint) -> Checkpoint {
    Checkpoint::decode(&shard.encode().concat()).unwrap()
}

/// SP1's tracing of whole core shards, with the calls that they would defer.
fn trace_whole(program: &Arc<Program>, shards: &[Checkpoint]) -> Vec<ExecutionRecord> {
    let trace = |chunk| {
        trace_chunk::<F>(
            program.clone(),
            SP1CoreOpts::default(),
            chunk,
            NONCE,
            empty_record(program),
        )
    };
    chunks(shards).into_iter().map(|chunk| trace(chunk).unwrap().1).collect()
}

pub fn assert_exact(program: &Arc<Program>, shards: &[Checkpoint]) {
    use RiscvAirId::*;
    let senders = [SyscallCore, SyscallPrecompile, MemoryGlobalInit, MemoryGlobalFinalize];
    let of_global = senders.into_iter().chain([MemoryLocal, Global]);
    let of_global: Vec<_> = of_global.map(|chip| chip.as_str().to_owned()).collect();
    for shard in shards {
        let mut events = record(program, copy(shard)).unwrap();
        events.global_dependencies_opt = true;
        MACHINE.generate_dependencies(once(&mut events), Some(&of_global));

        let mut used: Vec<_> = MACHINE.chips().iter().filter(|c| c.included(&events)).collect();
        used.sort_by_key(|chip| chip.name());
        let heights = used.iter().map(|chip| (chip.name(), chip.num_rows(&events).unwrap()));
        let ours = shard.tables.heights().map(|(chip, height)| (chip.as_str(), height));
        assert_eq!(Vec::from_iter(ours), Vec::from_iter(heights.clone()));
        let cells = heights.zip(&used).map(|((_, height), chip)| height * chip.width());
        assert_eq!(shard.cells(), cells.sum::<usize>());
        // Padding would hide a small error in these.
        for (chip, rows) in [
            (MemoryBump, events.bump_memory_events.len()),
            (StateBump, events.bump_state_events.len()),
            (MemoryLocal, events.get_local_mem_events().count()),
            (Global, events.global_interaction_events.len()),
            (SyscallInstrs, events.syscall_events.len()),
            (AluX0, events.alu_x0_events.len()),
            (LoadX0, events.memory_load_x0_events.len()),
        ] {
            assert_eq!(shard.tables.rows(chip), rows as u64, "{chip:?}");
        }
        let values = events.public_values.to_vec::<F>();
        let values: Vec<u64> = values.iter().map(|value| value.as_canonical_u32().into()).collect();
        assert_eq!(shard.public_values, values);
    }
}

#[test]
fn rows_cells_and_public_values_are_exact() {
    for seed in 0..8 {
        let program = random::program(seed, 150, 0);
        assert_exact(&program, &shards(&program, &options(4_000_000, 1 << 22, 1 << 20)));
    }
    for seed in 8..10 {
        let program = random::program(seed, 300, 500);
        assert_exact(&program, &shards(&program, &options(12_000_000, 1 << 22, 1 << 20)));
    }
}

#[test]
fn bumps_are_exact_at_the_end_of_an_era() {
    let start = Guest::near_end_of_era;
    let wide = |guest: Guest| guest.call(UINT256_ADD_CARRY, &[DATA; 5]);
    let load = |guest: Guest| guest.op(LD, 2, 0, DATA as i64);
    for guest in [
        start().idle(20).halt(),
        wide(wide(start()).set(13, DATA).call(UINT256_MUL_CARRY, &[])).halt(),
        load(start().idle(9)).idle(3).halt(),
        start().idle(6).halt(),
    ] {
        for shift in [0, 1] {
            let program = guest.program_at(CODE + 4 * shift);
            assert_exact(&program, &shards(&program, &options(1 << 28, 1 << 22, 1)));
        }
    }
}

#[test]
fn a_halt_does_not_carry() {
    let guest = Guest::default().halt();
    let program = guest.program_at(2 * CODE - 4 * guest.code.len() as u64);
    assert_exact(&program, &shards(&program, &SP1CoreOpts::default()));
}

#[test]
fn precompile_shards_are_those_that_sp1_splits_off() {
    let options = options(4_000_000, 1 << 22, 1 << 20);
    for seed in 0..4 {
        let program = random::program(seed, 100, 0);
        let (run, shards) = run_with(&program, &[], (&options, quiet()), |_| {}, |_| {}).unwrap();
        let mut deferred = empty_record(&program);
        for mut core in trace_whole(&program, &shards) {
            let events = core.defer(&options.retained_events_presets).precompile_events;
            for (code, calls) in events.events {
                deferred.precompile_events.events.entry(code).or_default().extend(calls);
            }
        }
        let limits = SplitOpts::new(&options, program.instructions.len(), false);
        let mut theirs: Vec<_> = deferred.precompile_events.events.iter().collect();
        theirs.retain(|(_, calls)| !calls.is_empty());
        theirs.sort_by_key(|(&code, _)| code);
        let theirs = theirs.into_iter().flat_map(|(&code, calls)| {
            calls.chunks(limits.syscall_threshold[code]).map(move |calls| (code, calls))
        });

        let mut number = run.numbering();
        let mut ours: Vec<_> = shards.iter().map(|shard| (number(shard), shard)).collect();
        ours.sort_by_key(|&(number, _)| number);
        assert!(ours.iter().map(|&(number, _)| number).eq(0..shards.len()));
        let mut ours = ours.into_iter().map(|(_, shard)| shard);
        for ((code, calls), shard) in theirs.zip(&mut ours) {
            assert_eq!(shard.kind(), Kind::Precompile(code));
            let events = record(&program, copy(shard)).unwrap();
            let mut expected = empty_record(&program);
            expected.precompile_events.events.insert(code, calls.to_vec());
            crate::replay::sort_accesses(&mut expected);
            let bytes = |record: &ExecutionRecord| {
                let events = (record.get_precompile_events(code), &record.cpu_local_memory_access);
                bincode::serialize(&events).unwrap()
            };
            assert!(bytes(&events) == bytes(&expected));
        }
        assert_eq!(ours.next().unwrap().kind(), Kind::Core);
    }
}

#[test]
fn retained_calls_alone_have_the_events_that_they_have_in_their_shard() {
    let program = random::program(0, 3, 0);
    let guest = Guest::with_data(&[3; 16]).call(BN254_FP_MUL, &[DATA, DATA + 32]).set(12, DATA);
    let guest = guest.call(UINT256_MUL_CARRY, &[DATA; 5]).call(SHA_EXTEND, &[FRESH, 0]);
    let guest = guest.call(KECCAK_PERMUTE, &[DATA, 0]).call(UINT256_ADD_CARRY, &[DATA; 5]);
    let names = ["Bn254FpOpAssign", "ShaExtendControl", "Uint256Ops"].map(String::from);
    for program in [program, guest.halt().program()] {
        let core = &shards(&program, &SP1CoreOpts::default())[0];
        let whole = record(&program, copy(core)).unwrap();
        let alone = record_for(&program, copy(core), &names).unwrap();
        assert!(!alone.contains_cpu());
        for code in [BN254_FP_ADD, SHA_EXTEND, UINT256_ADD_CARRY, UINT256_MUL_CARRY] {
            let bytes = |of: &ExecutionRecord| bincode::serialize(of.get_precompile_events(code));
            assert!(bytes(&alone).unwrap() == bytes(&whole).unwrap(), "{code}");
        }
    }
}

#[test]
fn memory_is_split_as_sp1_splits_it() {
    let guest = Guest::with_data(&[1; 600]).call(KECCAK_PERMUTE, &[DATA + 8 * 590, 0]);
    let program = guest.set(20, 1).call(HINT_READ, &[FRESH, 900]).halt().program();
    let options = SP1CoreOpts::default();
    let limits = SplitOpts { memory: 32, ..SplitOpts::new(&options, 32, false) };
    let small = |cutter: &mut Cutter| cutter.limits = limits;
    let (_, shards) =
        run_with(&program, &[vec![2; 900]], (&options, quiet()), small, |_| {}).unwrap();
    let chunk = chunks(&shards).remove(0);
    let (_, mut last, registers) =
        trace_chunk::<F>(program.clone(), options, chunk, NONCE, empty_record(&program)).unwrap();
    let ours: Vec<_> = shards[2..].iter().map(|s| record(&program, copy(s)).unwrap()).collect();

    let mut all = empty_record(&program);
    for part in &ours {
        all.global_memory_initialize_events.extend(&part.global_memory_initialize_events);
        all.global_memory_finalize_events.extend(&part.global_memory_finalize_events);
    }
    let used = (0..).zip(registers).filter(|(_, register)| register.timestamp > 0);
    let used: Vec<_> = used.map(|(at, end)| Word::finalize(at, end.value, end.timestamp)).collect();
    let encode = |words: &[Word]| bincode::serialize(words).unwrap();
    assert_eq!(encode(&all.global_memory_finalize_events[..used.len()]), encode(&used));
    let (beyond_image, input) = (15, 113);
    assert_eq!(all.global_memory_initialize_events.len(), used.len() + beyond_image + input);
    assert_eq!(all.global_memory_finalize_events.len(), used.len() + 600 + beyond_image + input);

    let bytes = |record: &ExecutionRecord| {
        let ends = [&record.global_memory_initialize_events, &record.global_memory_finalize_events];
        bincode::serialize(&(record.public_values, ends)).unwrap()
    };
    let theirs = all.split(true, &mut last, false, &limits);
    assert!(theirs.len() > 10);
    assert!(ours.iter().map(bytes).eq(theirs.iter().map(bytes)));
}

#[test]
fn memory_joins_the_last_shard_exactly_while_that_is_small_enough() {
    let guest = Guest::with_data(&[1; 9]).call(SHA_EXTEND, &[DATA, 0]).op(SD, 1, 0, FRESH as i64);
    let program = guest.halt().program();
    let options = SP1CoreOpts::default();
    let merged = shards(&program, &options);
    assert_exact(&program, &merged);
    let last = &trace_whole(&program, &merged)[0];
    let used = MACHINE.chips().iter().filter(|chip| chip.included(last));
    let cells: u64 = used.map(|chip| chip.num_rows(last).unwrap() as u64 * chip.cost()).sum();
    let global_rows = 2 * last.get_local_mem_events().count() + last.syscall_events.len();
    let cells = cells + (global_rows * rv64im_costs()[&RiscvAirId::Global]) as u64;
    let words = merged[0].memory.as_ref().unwrap().last.len();

    let count = |cells, words| {
        let adjust = |cutter: &mut Cutter| {
            cutter.limits.pack_trace_threshold = cells;
            cutter.limits.combine_memory_threshold = words;
        };
        run_with(&program, &[], (&options, quiet()), adjust, |_| {}).unwrap().1.len()
    };
    assert_eq!([count(cells, words), count(cells - 1, words), count(cells, words - 1)], [1, 2, 2]);
}

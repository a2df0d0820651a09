//! Each way in which a guest can go wrong.

use std::sync::mpsc;

use shardspark_bridge::guest::MAX_BULK_BYTES;
use sp1_core_executor::{
    Opcode::*, SP1CoreOpts, ShardingThreshold, SyscallCode, SyscallCode::*, FD_ECRECOVER_HOOK,
    FD_HINT, FD_PUBLIC_VALUES,
};

use super::guest::{quiet, run_with, Guest, CODE, DATA, FRESH};
use crate::{
    cutter::Cutter,
    executor::{Supervisor, MAX_OUTPUT_BYTES, ROUND},
};

/// The cycles, or the message. The guest's one input is 8 bytes.
fn run(guest: &Guest, supervisor: Supervisor) -> Result<u64, String> {
    run_under(guest, &SP1CoreOpts::default(), supervisor, |_| {})
}

fn run_under(
    guest: &Guest,
    options: &SP1CoreOpts,
    supervisor: Supervisor,
    adjust: impl FnOnce(&mut Cutter),
) -> Result<u64, String> {
    let run = run_with(&guest.program(), &[vec![7; 8]], (options, supervisor), adjust, |_| {});
    run.map(|(run, _)| run.cycles).map_err(|stop| stop.to_string())
}

#[track_caller]
fn assert_stops(guest: Guest, supervisor: Supervisor, cause: &str) -> String {
    let message = run(&guest, supervisor).unwrap_err();
    assert!(message.contains(cause), "{message}");
    message
}

/// The guest's last instruction is at fault.
#[track_caller]
fn assert_faults(guest: Guest, cause: &str) {
    let place = format!("at pc {:#x}:", CODE + 4 * (guest.code.len() as u64 - 1));
    let message = assert_stops(guest, quiet(), cause);
    assert!(message.contains(&place), "{message}");
}

fn new() -> Guest {
    Guest::default()
}

fn call(code: SyscallCode, arguments: &[u64]) -> Guest {
    new().call(code, arguments)
}

fn enter() -> Guest {
    call(ENTER_UNCONSTRAINED, &[])
}

#[test]
fn instructions_that_cannot_be_proved() {
    assert_faults(new().op(UNIMP, 0, 0, 0), "trapped, with unimp");
    assert_faults(new().op(EBREAK, 0, 0, 0), "trapped, with ebreak");
    assert_faults(new().set(1, 0), "past the end of its code");
    for target in [0, CODE - 4, CODE + 2, DATA] {
        assert_faults(new().set(1, target).op(JALR, 0, 1, 0), &format!("jumped to {target:#x}"));
    }
    for opcode in [LH, LHU, LW, LWU, LD, SH, SW, SD] {
        assert_faults(new().op(opcode, 1, 0, DATA as i64 + 1), "misaligned");
    }
    for opcode in [LB, SD] {
        assert_faults(new().op(opcode, 1, 0, 8), "address 0x8, as through a null pointer");
        assert_faults(new().op(opcode, 1, 0, 0xfff8), "starts at 0x10000");
        assert_faults(new().op(opcode, 1, 0, 1 << 40), "ends at 0x10000000000");
        assert_faults(new().op(opcode, 1, 0, -8), "address 0xfffffffffffffff8");
    }
    let edges = new().op(SD, 1, 0, 1 << 16).op(SD, 1, 0, (1 << 40) - 8);
    assert!(run(&edges.halt(), quiet()).is_ok());
}

#[test]
fn calls_that_cannot_be_proved() {
    assert_faults(new().call_number(93, &[]), "system call 0x5d");
    assert_faults(new().call_number(1 << 32, &[]), "system call 0x100000000");
    assert_faults(call(SECP256K1_DECOMPRESS, &[]), "no longer has");
    assert_faults(call(MPROTECT, &[]), "neither calls mprotect");
    assert_faults(call(EXIT_UNCONSTRAINED, &[]), "outside an unconstrained block");
    assert_faults(enter().call(HINT_LEN, &[]), "HINT_LEN in an unconstrained block");
    assert_faults(call(WRITE, &[1, DATA, u64::MAX]), "in one call");
    assert_faults(call(WRITE, &[1, u64::MAX, 2]), "memory ends at");
    assert_faults(call(WRITE, &[FD_ECRECOVER_HOOK.into(), DATA, 3]), "hook on descriptor 15");
}

#[test]
fn bad_ends() {
    assert_faults(call(HALT, &[7]), "it exited with code 7. Check the program");
    assert_faults(call(HALT, &[1 << 32]), "exited with code 4294967296");
    let complaint =
        Guest::with_data(&[u64::from_le_bytes(*b"panicked")]).call(WRITE, &[2, DATA, 8]);
    assert_faults(complaint.call(HALT, &[1]), "it panicked");
    assert_faults(call(COMMIT, &[0, 0]).call(HALT, &[0]), "did not call COMMIT");
    assert_faults(call(COMMIT_DEFERRED_PROOFS, &[0, 0]).call(HALT, &[0]), "did not call COMMIT");
    assert_faults(call(COMMIT, &[8, 0]), "word 8");
    assert_faults(call(COMMIT, &[0, u64::MAX]), "more than 32 bits");
    assert_faults(call(COMMIT, &[3, 1]).call(COMMIT, &[3, 2]), "two values as word 3");
    let dawdler = call(COMMIT, &[0, 0]).op(ADDI, 1, 1, 1).op(BNE, 1, 0, -4).halt();
    assert_stops(dawdler, quiet(), "first COMMIT to its HALT in one shard");
}

#[test]
fn bad_reads_of_input() {
    let read = |guest: Guest, address| guest.call(HINT_READ, &[address, 8]);
    assert_faults(read(read(new(), FRESH), FRESH + 8), "more input than it was given");
    assert_faults(read(new(), FRESH).call(HINT_LEN, &[]).call(HALT, &[1]), "Check --stdin");
    assert_faults(call(HINT_READ, &[FRESH, 9]), "9 bytes from an input of 8");
    assert_faults(read(new(), FRESH + 4), "misaligned");
    assert_faults(read(new(), 8), "null pointer");
    assert_faults(read(Guest::with_data(&[0]), DATA), "not fresh memory");
    assert_faults(read(new().op(LB, 1, 0, FRESH as i64), FRESH), "not fresh memory");
}

#[test]
fn bad_operands_of_precompiles() {
    for code in [KECCAK_PERMUTE, SHA_EXTEND, POSEIDON2, BN254_DOUBLE] {
        assert_faults(call(code, &[DATA, 1]), "second argument that is not 0");
    }
    for code in [KECCAK_PERMUTE, SHA_EXTEND, POSEIDON2, ED_DECOMPRESS, UINT256_ADD_CARRY] {
        assert_faults(call(code, &[0xfff8, 0]), "null pointer");
        assert_faults(call(code, &[DATA + 4, 0]), "misaligned");
        assert_faults(call(code, &[(1 << 40) - 8, 0]), "memory ends at");
    }
    let on = |data: &[u64], code, second| Guest::with_data(data).call(code, &[DATA, second]);
    let (large, small) = ([u64::MAX; 24], [2, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 2]);
    for code in [BN254_FP_SUB, BN254_FP_MUL, BLS12381_FP2_MUL, BN254_ADD, ED_ADD] {
        assert_faults(on(&large, code, DATA + 96), "not below the modulus");
    }
    assert_faults(on(&large, BN254_FP_MUL, 0), "null pointer");
    assert_faults(on(&large[..9], UINT256_MUL, DATA + 32), "not below the modulus");
    assert_faults(on(&large, POSEIDON2, 0), "not below the modulus");
    assert_faults(on(&large, ED_DECOMPRESS, 0), "not below the modulus");
    assert_faults(on(&large, SHA_EXTEND, 0), "more than 32 bits");
    assert_faults(on(&large, SHA_COMPRESS, FRESH), "more than 32 bits");
    assert_faults(on(&small, SECP256R1_ADD, DATA), "the same x");
    assert_faults(on(&small[..1], BN254_DOUBLE, 0), "y is 0");
    assert_faults(on(&small, SECP256K1_ADD, DATA + 64), "not on the curve");
    assert_faults(on(&[2, 0, 0, 0, 1], ED_ADD, DATA), "not on the curve");
    assert_faults(on(&small, ED_DECOMPRESS, 0), "not on the curve");
    assert_faults(on(&small, ED_DECOMPRESS, 2), "neither 0 nor 1");
}

#[test]
fn the_limit_on_cycles_is_exact_and_needs_no_access_to_memory() {
    let within = |max_cycles| Supervisor { max_cycles, ..quiet() };
    let cycles = run(&new().halt(), quiet()).unwrap();
    assert_eq!(run(&new().halt(), within(cycles)), Ok(cycles));
    assert_stops(new().halt(), within(cycles - 1), "raise --max-cycles");
    assert_stops(new().jump_back(0), within(1000), "not halted after 1000 cycles");
    assert_stops(enter().jump_back(0), within(1000), "1000 cycles in unconstrained blocks");
}

#[test]
fn a_guest_that_can_never_halt_is_stopped_under_any_limit() {
    let count = |guest: Guest| {
        guest.op(LD, 1, 0, DATA as i64).op(ADDI, 1, 1, 1).op(SD, 1, 0, DATA as i64).set(1, 0)
    };
    assert_faults(new().jump_back(0), "no way out");
    assert_stops(count(new()).jump_back(4), quiet(), "no way out");
    assert_stops(count(enter()).jump_back(4), quiet(), "no way out");
    assert_stops(call(WRITE, &[1, DATA, 1]).jump_back(5), quiet(), "same state");
    let wait = new().op(LD, 1, 0, DATA as i64).op(SD, 1, 0, DATA as i64).op(BEQ, 1, 0, -8);
    assert_stops(wait.halt(), quiet(), "same state");
    let cycle = new().op(ADDI, 1, 1, 1).op(AND, 1, 1, 7).op(BEQ, 2, 0, -8);
    assert_stops(cycle.halt(), quiet(), "same state");

    // The look falls on the last of the loop's 8 instructions, where only memory tells turns apart.
    let patient = (0..8).fold(new(), |guest, _| guest.set(2, ROUND / 8 + 10));
    let patient = count(patient).op(LD, 3, 0, DATA as i64);
    let patient = patient.op(BEQ, 3, 2, 12).set(3, 0).jump_back(7);
    assert!(run(&patient.halt(), quiet()).unwrap() > ROUND);
}

#[test]
fn memory_and_output_are_bounded() {
    let small = || Supervisor { max_memory_bytes: 1 << 20, ..quiet() };
    for start in [new(), enter()] {
        for stride in [8, 1 << 24] {
            let hog = start.clone().op(SD, 0, 1, FRESH as i64).op(ADDI, 1, 1, stride).jump_back(2);
            assert_stops(hog, small(), "more than 1 MiB of memory");
        }
    }
    for length in [0, 1000] {
        let hints = call(WRITE, &[FD_HINT.into(), DATA, length]).jump_back(5);
        assert_stops(hints, small(), "more than 1 MiB of memory");
    }
    let output = |guest: Guest, length| guest.call(WRITE, &[FD_PUBLIC_VALUES.into(), DATA, length]);
    assert_faults(output(output(new(), MAX_OUTPUT_BYTES as u64), 1), "output is over 64 MiB");
}

#[test]
fn a_loop_that_touches_no_memory_meets_the_limit_on_shards() {
    let counter = new().op(ADDI, 1, 1, 1).op(BNE, 1, 0, -4).halt();
    let supervisor = Supervisor { max_shards: 1, ..quiet() };
    assert_stops(counter, supervisor, "has not halted within 1 core shard.");
}

#[test]
fn the_limit_on_core_shards_is_exact() {
    let guest = call(HINT_LEN, &[]).call(HINT_LEN, &[]).halt();
    let options = &SP1CoreOpts { minimal_trace_chunk_threshold: 1, ..Default::default() };
    let within =
        |max_shards| run_under(&guest, options, Supervisor { max_shards, ..quiet() }, |_| {});
    assert!(within(3).is_ok());
    let message = within(2).unwrap_err();
    assert!(message.contains("at pc 0x10010: it has not halted within 2 core shards"), "{message}");
}

#[test]
fn shards_that_are_too_large_or_too_small() {
    let count = |guest: Guest, to| guest.set(2, to).op(ADDI, 1, 1, 1).op(BNE, 1, 2, -4).halt();
    let message =
        assert_stops(count(call(COMMIT, &[0, 0]), 1 << 22), quiet(), "too large (Addi has");
    assert!(message.contains("at pc 0x10000") && message.contains("first COMMIT"), "{message}");

    let refusal = |guest, element_threshold, height_threshold| {
        let sharding_threshold = ShardingThreshold { element_threshold, height_threshold };
        let options = SP1CoreOpts { sharding_threshold, ..Default::default() };
        run_under(&guest, &options, quiet(), |_| {}).unwrap_err()
    };
    assert!(refusal(count(new(), 0), 1 << 50, 1 << 50).ends_with("Make smaller shards."));
    assert!(refusal(new().halt(), 1 << 20, 1 << 22).contains("too small for the program"));
    let keccak = call(KECCAK_PERMUTE, &[DATA, 0]).halt();
    assert!(refusal(keccak, 1 << 21, 1 << 22).contains("too small for calls of KECCAK_PERMUTE"));
}

#[test]
fn slow_calls_are_reported_and_bounded_however_few_their_cycles() {
    let flood = call(WRITE, &[1, DATA, 1 << 20]).jump_back(5);
    assert_stops(flood, Supervisor { max_cycles: 100, ..quiet() }, "same state");

    let (sender, reports) = mpsc::channel();
    let progress = Box::new(move |cycles| sender.send(cycles).unwrap());
    let supervisor = Supervisor { progress, ..quiet() };
    let guest = call(KECCAK_PERMUTE, &[DATA, 0]).call(WRITE, &[99, DATA, 2]).halt();
    let near_limit = |cutter: &mut Cutter| cutter.executor.written_bytes = MAX_BULK_BYTES - 1;
    let message = run_under(&guest, &SP1CoreOpts::default(), supervisor, near_limit).unwrap_err();
    assert!(message.contains("wrote more than 16 GiB"), "{message}");
    assert_eq!(Vec::from_iter(reports.try_iter()), [4, 9]);
}

//! SP1's executor is the reference for every guest that it can prove.

use std::{iter::from_fn, sync::Arc};

use fastrand::Rng;
use sp1_core_executor::{
    MinimalExecutor, Opcode::*, Program, SP1CoreOpts, SupervisorMode, SyscallCode::*, FD_FP_INV,
    FD_HINT, FD_PUBLIC_VALUES,
};
use sp1_curves::{
    edwards::ed25519::Ed25519,
    weierstrass::{bls12_381::Bls12381, bn254::Bn254, secp256k1::Secp256k1, secp256r1::Secp256r1},
    EllipticCurve,
};
use sp1_jit::TraceChunk;

use super::guest::{chunks, quiet, run_with, Guest, ARITHMETIC, BRANCHES, DATA, FRESH};
use crate::{cutter::Cutter, executor::Supervisor};

fn assert_same_run(guest: Guest, inputs: &[Vec<u8>]) {
    for threshold in [1, 50, 1 << 16] {
        assert_same_stretches(guest.clone(), inputs, threshold);
    }
}

fn assert_same_stretches(guest: Guest, inputs: &[Vec<u8>], threshold: u64) {
    assert_same_under(&guest.halt().program(), inputs, threshold, quiet());
}

pub fn assert_same_under(
    program: &Arc<Program>,
    inputs: &[Vec<u8>],
    threshold: u64,
    supervisor: Supervisor,
) {
    let mut theirs = MinimalExecutor::<SupervisorMode>::tracing(program.clone(), threshold);
    inputs.iter().for_each(|input| theirs.with_input(input));
    let options = SP1CoreOpts { minimal_trace_chunk_threshold: threshold, ..Default::default() };
    let stretches = Vec::from_iter(from_fn(|| theirs.execute_chunk().map(TraceChunk::from)));
    let compare = |ours: &Cutter| {
        let ours = &ours.executor;
        assert_eq!(*ours.processor.registers(), theirs.registers());
        assert_eq!(&ours.streams.output, theirs.public_values_stream());
        for (address, word) in ours.ram.words() {
            assert_eq!(word, theirs.get_memory_value(address), "at {address:#x}");
        }
    };

    let (run, shards) = run_with(program, inputs, (&options, supervisor), |_| {}, compare).unwrap();

    assert_eq!(chunks(&shards), stretches);
    assert_eq!(run.cycles, theirs.global_clk());
}

fn words(random: &mut Rng, count: usize, bits: u32) -> Vec<u64> {
    (0..count).map(|_| random.u64(..) >> (64 - bits)).collect()
}

/// Loads and stores of every width, at 16 words that straddle a page's edge.
fn shuffle_memory(guest: Guest, random: &mut Rng) -> Guest {
    let accesses = [LB, LBU, SB, LH, LHU, SH, LW, LWU, SW, LD, SD].into_iter();
    let accesses: Vec<_> = accesses.zip([1, 1, 1, 2, 2, 2, 4, 4, 4, 8, 8]).collect();
    (0..300).fold(guest.set(31, DATA), |guest, _| {
        let (opcode, bytes) = accesses[random.usize(..accesses.len())];
        let guest = guest.op(opcode, random.u8(..8), 31, random.i64(-64..64) & -bytes);
        guest.on_registers(SUB, random.u8(..8), random.u64(..8), random.u64(..8))
    })
}

#[test]
fn arithmetic_and_branches_at_the_edges_of_their_operands() {
    let edges = [0, 1, 31, 32, 63, 1 << 31, 1 << 32, 1 << 63, 0x89ab_cdef_8123_4567];
    let operands = edges.map(|edge: u64| [edge, !edge]).concat();
    let pairs = || operands.iter().flat_map(|&b| operands.iter().map(move |&c| (b, c)));
    // The second store shows the oracle what the first one wrote.
    let show = |guest: Guest| guest.op(SD, 3, 0, DATA as i64).op(SD, 0, 0, DATA as i64);
    let each = |step: &dyn Fn(Guest) -> Guest| {
        pairs().fold(Guest::default(), |guest, (b, c)| show(step(guest.set(1, b).set(2, c))))
    };
    let mut guest = Guest::default();
    for opcode in ARITHMETIC {
        guest.code.extend(each(&|guest| guest.on_registers(opcode, 3, 1, 2)).code);
    }
    for opcode in BRANCHES {
        guest.code.extend(each(&|guest| guest.set(3, 0).op(opcode, 1, 2, 8).set(3, 1)).code);
    }
    let guest = show(guest.op(AUIPC, 3, -4096i64 as u64, -4096));
    let guest = show(guest.op(LUI, 3, -4096i64 as u64, -4096));
    let guest = show(guest.op(JAL, 3, 4, 0));
    assert_same_stretches(show(guest.op(JALR, 3, 3, 13)), &[], 1 << 16);
}

#[test]
fn loads_stores_and_unconstrained_blocks() {
    for seed in 0..4 {
        let random = &mut Rng::with_seed(seed);
        let guest = shuffle_memory(Guest::with_data(&words(random, 8, 64)), random);
        let block = shuffle_memory(Guest::default(), random)
            .op(SD, 31, 0, 8)
            .call(WRITE, &[FD_HINT.into(), DATA - 13, 30])
            .call(EXIT_UNCONSTRAINED, &[]);
        let skip = 4 * (block.code.len() as i64 + 1);
        let mut guest = guest.call(ENTER_UNCONSTRAINED, &[]).op(BEQ, 5, 0, skip);
        guest.code.extend(block.code);
        let guest = guest.call(HINT_READ, &[FRESH, 30]).op(LD, 1, 0, FRESH as i64 + 24);
        assert_same_run(shuffle_memory(guest, random), &[]);
    }
}

#[test]
fn inputs_hooks_and_output() {
    let inverse_of_3_modulo_7 = u64::from_le_bytes([0, 0, 0, 1, 3, 7, 0, 0]);
    let mut guest = Guest::with_data(&[inverse_of_3_modulo_7])
        .call(WRITE, &[FD_FP_INV.into(), DATA, 6])
        .call(WRITE, &[99, DATA, 8]);
    for (at, length) in [(0, 1), (8, 16), (24, 0), (24, 3)] {
        guest = guest.call(HINT_LEN, &[]).call(HINT_READ, &[FRESH + at, length]);
    }
    let guest = guest.call(HINT_LEN, &[]).call(WRITE, &[FD_PUBLIC_VALUES.into(), FRESH, 29]);
    assert_same_run(guest, &[vec![1; 16], vec![], vec![2; 3]]);
}

#[test]
fn hashes_and_fields() {
    let random = &mut Rng::with_seed(0);
    let (x, y) = (DATA, DATA + 8 * 64);
    let run = |data: &[u64], code, arguments: &[u64]| {
        assert_same_run(Guest::with_data(data).call(code, arguments).call(code, arguments), &[]);
    };
    run(&words(random, 25, 64), KECCAK_PERMUTE, &[x, 0]);
    run(&words(random, 16, 32), SHA_EXTEND, &[x, 0]);
    run(&words(random, 72, 32), SHA_COMPRESS, &[x, y]);
    let elements = words(random, 8, 64).into_iter().map(|word| word & 0x3fff_ffff_3fff_ffff);
    run(&elements.collect::<Vec<_>>(), POSEIDON2, &[x, 0]);
    run(&words(random, 68, 64), UINT256_MUL, &[x, y]);
    for code in [UINT256_ADD_CARRY, UINT256_MUL_CARRY] {
        run(&words(random, 72, 64), code, &[x, y, y + 32, x, x + 32]);
    }
    run(&words(random, 72, 60), UINT256_MUL, &[x, y]);
    let bn254 = [BN254_FP_ADD, BN254_FP_SUB, BN254_FP_MUL];
    let bn254_squared = [BN254_FP2_ADD, BN254_FP2_SUB, BN254_FP2_MUL];
    let bls = [BLS12381_FP_ADD, BLS12381_FP_SUB, BLS12381_FP_MUL];
    let bls_squared = [BLS12381_FP2_ADD, BLS12381_FP2_SUB, BLS12381_FP2_MUL];
    for code in [bn254, bn254_squared, bls, bls_squared].concat() {
        run(&words(random, 76, 60), code, &[x, y]);
        run(&words(random, 12, 60), code, &[x, x]);
    }
    let unreduced = [u64::MAX, u64::MAX, u64::MAX, u64::MAX, 5];
    run(&unreduced, BN254_FP_ADD, &[x, x + 32]);
    run(&unreduced, BN254_FP_MUL, &[x, x + 32]);
}

#[test]
fn curves() {
    fn twice<E: EllipticCurve>() -> Vec<u64> {
        E::ec_generator().to_words_le().repeat(2)
    }
    for (points, double, add) in [
        (twice::<Secp256k1>(), SECP256K1_DOUBLE, SECP256K1_ADD),
        (twice::<Secp256r1>(), SECP256R1_DOUBLE, SECP256R1_ADD),
        (twice::<Bn254>(), BN254_DOUBLE, BN254_ADD),
        (twice::<Bls12381>(), BLS12381_DOUBLE, BLS12381_ADD),
    ] {
        let second = DATA + 4 * points.len() as u64;
        let guest = Guest::with_data(&points).call(double, &[DATA, 0]).call(add, &[DATA, second]);
        assert_same_run(guest, &[]);
    }
    for sign in [0, 1] {
        let guest = Guest::with_data(&twice::<Ed25519>())
            .call(ED_ADD, &[DATA, DATA])
            .call(ED_DECOMPRESS, &[DATA, sign])
            .call(ED_ADD, &[DATA, DATA + 64]);
        assert_same_run(guest, &[]);
    }
}

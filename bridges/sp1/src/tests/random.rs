//! Seeded guests that use every instruction chip, and precompiles of both sorts.

use std::sync::Arc;

use fastrand::Rng;
use sp1_core_executor::{Opcode::*, Program, SyscallCode::*};

use super::guest::{Guest, ARITHMETIC, BRANCHES, CODE, DATA, FRESH};

/// Those whose operands are bounded have words that nothing else writes.
const SHA: u64 = FRESH + (1 << 24);
const FIELD: u64 = SHA + 4096;

const TURNS: u8 = 30;
const CURSOR: u8 = 31;

/// A loop whose body straddles a multiple of 2^16 in the pc, so that it carries. Each turn also
/// makes `idle_calls` calls that do nothing but pass 264 clocks.
pub fn program(seed: u64, turns: u64, idle_calls: usize) -> Arc<Program> {
    let random = &mut Rng::with_seed(seed);
    let data: Vec<_> = (0..64).map(|_| random.u64(..)).collect();
    let start = Guest::with_data(&data).set(TURNS, turns).set(CURSOR, DATA);
    let body = (0..120).fold(start.clone(), |guest, _| step(guest, random));
    let body = body.set(5, HINT_MPROTECT_FLUSH as u64);
    let body = (0..idle_calls).fold(body, |guest, _| guest.on_registers(ECALL, 5, 10, 11));
    let body = body.op(ADDI, CURSOR, CURSOR.into(), 8 * random.i64(0..8));
    let body = body.op(ADDI, TURNS, TURNS.into(), -1);
    let back = -4 * (body.code.len() - start.code.len()) as i64;
    let guest = body.op(BNE, TURNS, 0, back).call(COMMIT, &[2, random.u32(..).into()]).halt();
    guest.program_at(2 * CODE - 4 * random.u64(1..guest.code.len() as u64))
}

fn step(guest: Guest, random: &mut Rng) -> Guest {
    let (a, b, c) = (random.u8(..16), random.u64(..16), random.u64(..16));
    let accesses = [LB, LBU, LH, LHU, LW, LWU, LD, SB, SH, SW, SD];
    match random.u8(..40) {
        0..14 => guest.on_registers(pick(random, &ARITHMETIC), a, b, c),
        14..16 => guest.op(ADDI, a, b, random.i64(-2048..2048)),
        16..24 => guest.op(pick(random, &accesses), a, 0, near(random) as i64),
        24..29 => guest.op(pick(random, &accesses), a, CURSOR.into(), 8 * random.i64(0..16)),
        29..33 => guest.op(pick(random, &BRANCHES), a, b, 8).set(a, random.u64(..)),
        33 => guest.op(LUI, a, 4096, 4096),
        34 => guest.op(JAL, a, 4, 0),
        35 => guest.op(AUIPC, 1, 0, 0).op(JALR, a, 1, 8),
        _ => call(guest, random),
    }
}

fn call(guest: Guest, random: &mut Rng) -> Guest {
    let words: [u64; 5] = std::array::from_fn(|_| near(random));
    let mut field = || FIELD + 8 * random.u64(..8);
    let fields = [field(), field()];
    match random.u8(..12) {
        0..3 => guest.call(KECCAK_PERMUTE, &[words[0], 0]),
        3 => guest.call(pick(random, &[BN254_FP2_ADD, BN254_FP2_SUB]), &fields),
        4 => guest.call(UINT256_MUL, &fields),
        5 => guest.call(pick(random, &[BN254_FP_MUL, BLS12381_FP_SUB]), &fields),
        6 => guest.call(SHA_EXTEND, &[SHA, 0]).call(SHA_COMPRESS, &[SHA, SHA + 1024]),
        7 => guest.call(POSEIDON2, &[SHA + 2048, 0]),
        8 => guest.call(HINT_LEN, &[]),
        9 => {
            let block = guest.call(ENTER_UNCONSTRAINED, &[]).op(BEQ, 5, 0, 16);
            block.op(SD, 5, 0, words[0] as i64).call(EXIT_UNCONSTRAINED, &[])
        }
        _ => guest.call(pick(random, &[UINT256_ADD_CARRY, UINT256_MUL_CARRY]), &words),
    }
}

/// One of a few words, which instructions and calls therefore share.
fn near(random: &mut Rng) -> u64 {
    DATA + 8 * random.u64(..48)
}

fn pick<T: Copy>(random: &mut Rng, among: &[T]) -> T {
    among[random.usize(..among.len())]
}

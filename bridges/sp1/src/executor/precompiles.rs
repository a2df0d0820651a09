//! The words that each precompile reads and writes, in the order and at the clocks of its chip.

use shardspark_bridge::guest::Fault;
use slop_algebra::{AbstractField, PrimeField32};
use slop_symmetric::Permutation;
use sp1_core_executor::SyscallCode;
use sp1_core_machine::syscall::precompiles::sha256::SHA_COMPRESS_K;
use sp1_curves::weierstrass::{
    bls12_381::{Bls12381, Bls12381BaseField},
    bn254::{Bn254, Bn254BaseField},
    secp256r1::Secp256r1,
};

use super::{
    arithmetic::{self, require, Outcome},
    ram::{span, Ram},
    secp256k1,
    supervisor::Step,
};
use crate::base::F;

pub(super) fn run(code: SyscallCode, arguments: [u64; 5], ram: &mut Ram, clock: u64) -> Step {
    use arithmetic::*;
    use SyscallCode::*;
    let mut call = Call { code, arguments, ram, clock };
    match code {
        SECP256K1_ADD => call.combine(8, 8, secp256k1::add),
        SECP256R1_ADD => call.combine(8, 8, add_points::<Secp256r1>),
        BN254_ADD => call.combine(8, 8, add_points::<Bn254>),
        BLS12381_ADD => call.combine(12, 12, add_points::<Bls12381>),
        ED_ADD => call.combine(8, 8, add_edwards_points),
        SECP256K1_DOUBLE => call.transform(8, secp256k1::double),
        SECP256R1_DOUBLE => call.transform(8, double_point::<Secp256r1>),
        BN254_DOUBLE => call.transform(8, double_point::<Bn254>),
        BLS12381_DOUBLE => call.transform(12, double_point::<Bls12381>),
        BN254_FP_ADD | BN254_FP_SUB | BN254_FP_MUL => {
            call.combine(4, 4, |x, y| in_field::<Bn254BaseField>(code.fp_op_map(), x, y))
        }
        BN254_FP2_ADD | BN254_FP2_SUB | BN254_FP2_MUL => {
            call.combine(8, 8, |x, y| in_extension::<Bn254BaseField>(code.fp_op_map(), x, y))
        }
        BLS12381_FP_ADD | BLS12381_FP_SUB | BLS12381_FP_MUL => {
            call.combine(6, 6, |x, y| in_field::<Bls12381BaseField>(code.fp_op_map(), x, y))
        }
        BLS12381_FP2_ADD | BLS12381_FP2_SUB | BLS12381_FP2_MUL => {
            call.combine(12, 12, |x, y| in_extension::<Bls12381BaseField>(code.fp_op_map(), x, y))
        }
        UINT256_MUL => call.combine(4, 8, multiply_modulo),
        UINT256_ADD_CARRY => call.with_carry(|a, b, c| a + b + c),
        UINT256_MUL_CARRY => call.with_carry(|a, b, c| a * b + c),
        POSEIDON2 => call.transform(8, poseidon2),
        ED_DECOMPRESS => call.decompress(),
        KECCAK_PERMUTE => call.keccak(),
        SHA_EXTEND => call.sha_extend(),
        SHA_COMPRESS => call.sha_compress(),
        _ => Err(Fault::new(format!("it called {code}, which SP1 no longer has"))
            .remedy("Build it with the crates and patches for SP1 6.10.")),
    }
}

struct Call<'a, 'b> {
    code: SyscallCode,
    arguments: [u64; 5],
    ram: &'a mut Ram<'b>,
    clock: u64,
}

impl Call<'_, '_> {
    /// x ← f(x, y), where x is at a0 and y at a1.
    fn combine(
        &mut self,
        x_words: usize,
        y_words: usize,
        f: impl Fn(&[u64], &[u64]) -> Outcome,
    ) -> Step {
        let x = self.ram.peek_words(self.arguments[0], x_words)?;
        let y = self.ram.read_words(self.arguments[1], y_words, self.clock)?;
        let result = self.judge(f(&x, &y))?;
        self.ram.write_words(self.arguments[0], &result, self.clock + 1)
    }

    /// x ← f(x).
    fn transform(&mut self, words: usize, f: impl Fn(&[u64]) -> Outcome) -> Step {
        let start = self.sole_argument()?;
        let x = self.ram.peek_words(start, words)?;
        let result = self.judge(f(&x))?;
        self.ram.write_words(start, &result, self.clock)
    }

    /// Three numbers of 256 bits give a low half at a3 and a high half at a4.
    fn with_carry(&mut self, f: arithmetic::Ternary) -> Step {
        let [a, b, c, low, high] = self.arguments;
        let a = self.ram.read_words(a, 4, self.clock)?;
        let b = self.ram.read_words(b, 4, self.clock + 1)?;
        let c = self.ram.read_words(c, 4, self.clock + 2)?;
        let result = arithmetic::widely(f, [&a, &b, &c]);
        self.ram.write_words(low, &result[..4], self.clock + 3)?;
        self.ram.write_words(high, &result[4..], self.clock + 4)
    }

    /// The point at a0 gets its x from its y and the sign in a1.
    fn decompress(&mut self) -> Step {
        let [point, sign, ..] = self.arguments;
        _ = span(point, 8)?;
        let y = self.ram.read_words(point + 32, 4, self.clock)?;
        let x = self.judge(arithmetic::edwards_x(&y, sign))?;
        self.ram.write_words(point, &x, self.clock + 1)
    }

    fn keccak(&mut self) -> Step {
        let start = self.sole_argument()?;
        let mut state = self.ram.read_words(start, 25, self.clock)?;
        tiny_keccak::keccakf(state.first_chunk_mut().expect("25 words were read"));
        self.ram.write_words(start, &state, self.clock + 1)
    }

    /// The message schedule of FIPS 180-4, section 6.2.2, at one clock a word.
    fn sha_extend(&mut self) -> Step {
        let start = self.sole_argument()?;
        let sigma = |x: u32, a, b, shift: u32| x.rotate_right(a) ^ x.rotate_right(b) ^ x >> shift;
        for (address, clock) in span(start, 64)?.skip(16).zip(self.clock + 1..) {
            let mut back = |words: u64| self.sha_word(address - 8 * words, clock);
            let terms =
                [sigma(back(15)?, 7, 18, 3), sigma(back(2)?, 17, 19, 10), back(16)?, back(7)?];
            self.ram.write_words(address, &[sum(terms).into()], clock)?;
        }
        Ok(())
    }

    /// The rounds of the same section, on the schedule at a0 and the state at a1.
    fn sha_compress(&mut self) -> Step {
        let [schedule, hash, ..] = self.arguments;
        let sigma = |x: u32, turns: [u32; 3]| turns.iter().fold(0, |s, &n| s ^ x.rotate_right(n));
        let mut before = [0; 8];
        for (word, address) in before.iter_mut().zip(span(hash, 8)?) {
            *word = self.sha_word(address, self.clock)?;
        }
        let mut state = before;
        for (address, constant) in span(schedule, 64)?.zip(SHA_COMPRESS_K) {
            let [a, b, c, d, e, f, g, h] = state;
            let word = self.sha_word(address, self.clock + 1)?;
            let t1 = sum([h, sigma(e, [6, 11, 25]), (e & f) ^ (!e & g), constant, word]);
            let t2 = sum([sigma(a, [2, 13, 22]), (a & b) ^ (a & c) ^ (b & c)]);
            state = [sum([t1, t2]), a, b, c, sum([d, t1]), e, f, g];
        }
        let after: [u64; 8] = std::array::from_fn(|i| sum([before[i], state[i]]).into());
        self.ram.write_words(hash, &after, self.clock + 2)
    }

    fn sha_word(&mut self, address: u64, clock: u64) -> Step<u32> {
        let word = self.ram.read(address, clock)?;
        self.judge(word.try_into().map_err(|_| "a word of more than 32 bits"))
    }

    fn sole_argument(&self) -> Step<u64> {
        self.judge(require(self.arguments[1] == 0, "a second argument that is not 0"))?;
        Ok(self.arguments[0])
    }

    fn judge<T>(&self, outcome: Outcome<T>) -> Step<T> {
        outcome.map_err(|flaw| Fault::new(format!("it called {} with {flaw}", self.code)))
    }
}

fn sum<const N: usize>(terms: [u32; N]) -> u32 {
    terms.into_iter().fold(0, u32::wrapping_add)
}

/// Each word holds two elements.
fn poseidon2(words: &[u64]) -> Outcome {
    let halves: [u32; 16] = std::array::from_fn(|i| (words[i / 2] >> (32 * (i % 2))) as u32);
    require(halves.iter().all(|&half| half < F::ORDER_U32), arithmetic::UNREDUCED)?;
    let state = sp1_hypercube::inner_perm().permute(halves.map(F::from_canonical_u32));
    let half = |element: F| u64::from(element.as_canonical_u32());
    Ok(state.chunks(2).map(|pair| half(pair[0]) | half(pair[1]) << 32).collect())
}

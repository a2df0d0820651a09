//! The program that a final proof must be of.

use std::{array, path::Path};

use anyhow::ensure;
use shardspark_bridge::failure::Result;
use slop_algebra::{AbstractField, PrimeField32};
use sp1_core_machine::riscv::RiscvAir;
use sp1_hypercube::HashableKey;
use sp1_prover::SP1VerifyingKey;

use crate::{
    guest::load_program,
    sp1::{self, Key, F},
};

const DIGITS: usize = 64;
const WORD_BITS: usize = 31;

#[derive(Clone)]
pub struct ProgramKey {
    /// SP1's `bytes32`: 0x and 64 digits.
    pub packed: String,
    /// The SDK's verifier needs it, and only an ELF file gives it.
    pub whole: Option<SP1VerifyingKey>,
}

impl ProgramKey {
    pub fn new(key: Key) -> Self {
        Self { packed: key.bytes32(), whole: Some(SP1VerifyingKey { vk: key }) }
    }

    pub fn derive(elf: &Path) -> Result<Self> {
        let program = load_program(elf)?;
        Ok(Self::new(sp1::setup(&RiscvAir::machine(), &program).1))
    }

    pub fn parse(text: &str) -> std::result::Result<Self, &'static str> {
        let is_number = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        match text.strip_prefix("0x") {
            Some(digits) if digits.len() == DIGITS && is_number(digits) => {
                Ok(Self { packed: text.to_ascii_lowercase(), whole: None })
            }
            _ => Err("a program's key is 0x and 64 hexadecimal digits"),
        }
    }

    /// The packed key is Σ digest[i]·2^(31·(7 − i)).
    pub fn digest(&self) -> anyhow::Result<[F; 8]> {
        let digits = self.packed.chars().rev().take(DIGITS).filter_map(|digit| digit.to_digit(16));
        let digits: Vec<_> = digits.collect();
        let bit = |index: usize| (digits[index / 4] >> (index % 4)) & 1;
        let words: [u32; 8] = array::from_fn(|word| {
            (0..WORD_BITS).map(|place| bit(WORD_BITS * (7 - word) + place) << place).sum()
        });
        ensure!(
            self.packed.starts_with("0x00") && words.iter().all(|&word| word < F::ORDER_U32),
            "no program has the key {}",
            self.packed
        );
        Ok(words.map(F::from_canonical_u32))
    }
}

#[cfg(test)]
mod tests {
    use slop_algebra::PrimeField;
    use sp1_hypercube::koalabears_to_bn254;

    use super::*;

    #[test]
    fn unpacks_what_sp1_packs_and_nothing_else() {
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..100 {
            let digest = array::from_fn(|_| F::from_canonical_u32(random.u32(..F::ORDER_U32)));
            let text = format!("0x{:064X}", koalabears_to_bn254(&digest).as_canonical_biguint());
            assert_eq!(ProgramKey::parse(&text).unwrap().digest().unwrap(), digest);
        }
        for of_no_program in [format!("0x{:064x}", F::ORDER_U32), format!("0x01{:062}", 0)] {
            assert!(ProgramKey::parse(&of_no_program).unwrap().digest().is_err());
        }
        for malformed in ["0".repeat(66), format!("0x{:063}", 0), format!("0x{:062}é", 0)] {
            assert!(ProgramKey::parse(&malformed).is_err());
        }
    }
}

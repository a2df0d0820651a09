//! The moduli that a configuration lists, for integers, for Fp2 and for curves.

use anyhow::ensure;
use num_bigint::BigUint;
use openvm_sdk_config::SdkVmConfig;

/// An instruction has four bits for a modulus's place in its list.
const MAX_MODULI: usize = 16;

/// OpenVM holds a number in the first of these that fits its modulus.
const NUMBER_BYTES: [u64; 2] = [32, 48];

const EULER_BASES: u32 = 128;

pub fn of_integers(vm: &SdkVmConfig) -> Vec<&BigUint> {
    vm.modular.iter().flat_map(|table| &table.supported_moduli).collect()
}

pub fn of_fp2(vm: &SdkVmConfig) -> Vec<&BigUint> {
    vm.fp2.iter().flat_map(|table| &table.supported_moduli).map(|(_, modulus)| modulus).collect()
}

pub fn of_curves(vm: &SdkVmConfig) -> Vec<&BigUint> {
    vm.ecc.iter().flat_map(|table| &table.supported_curves).map(|curve| &curve.modulus).collect()
}

/// None if the modulus is too large for OpenVM.
pub fn number_bytes(modulus: &BigUint) -> Option<u32> {
    NUMBER_BYTES.into_iter().find(|bytes| modulus.bits() <= 8 * bytes).map(|bytes| bytes as u32)
}

/// Refuses those with which OpenVM would panic or hang. An error is a clause and a sentence.
pub fn check(vm: &SdkVmConfig) -> anyhow::Result<()> {
    let lists = [("modular", of_integers(vm)), ("fp2", of_fp2(vm)), ("ecc", of_curves(vm))];
    for (table, moduli) in lists {
        ensure!(
            moduli.len() <= MAX_MODULI,
            "its table {table} has {} moduli, and a program can use {MAX_MODULI}. Remove some.",
            moduli.len()
        );
        for (modulus, number) in moduli.into_iter().zip(1..) {
            let it = format!("modulus {number} of its table {table}");
            ensure!(
                number_bytes(modulus).is_some(),
                "{it} has {} bits, and OpenVM takes up to {}. Correct it.",
                modulus.bits(),
                8 * NUMBER_BYTES[1]
            );
            ensure!(
                modulus.bit(0) && modulus.bits() > 1 && (table != "modular" || loads(modulus)),
                "{it}, {modulus}, is no odd prime, and OpenVM cannot work with it. Correct it."
            );
        }
    }
    for curve in vm.ecc.iter().flat_map(|table| &table.supported_curves) {
        ensure!(
            curve.a < curve.modulus,
            "the coefficient a of its curve {} is not below the modulus. Reduce it.",
            curve.struct_name
        );
    }
    Ok(())
}

/// For a modulus of 1 mod 8, OpenVM draws numbers until Euler's criterion finds one that is no
/// square. That may never end unless the modulus is prime.
fn loads(modulus: &BigUint) -> bool {
    let minus_one = modulus - 1u32;
    if minus_one.trailing_zeros() < Some(3) {
        return true;
    }
    let bases = (2..EULER_BASES).map(BigUint::from).take_while(|base| base < modulus);
    let symbols = Vec::from_iter(bases.map(|base| base.modpow(&(modulus >> 1), modulus)));
    symbols.contains(&minus_one) && symbols.iter().all(|x| *x == minus_one || x.bits() == 1)
}

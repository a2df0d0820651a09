//! secp256k1 on SP1's precompiles, which take affine points in little-endian words.

use crypto_bigint::{Encoding, U256};

use crate::runtime::system_call;

const SECP256K1_ADD: usize = 0x0001_010a;
const SECP256K1_DOUBLE: usize = 0x0000_010b;
const UINT256_MUL: usize = 0x0001_011d;

pub const ORDER: U256 =
    U256::from_be_hex("fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141");
pub const GENERATOR: Point = Point {
    x: U256::from_be_hex("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798")
        .to_words(),
    y: U256::from_be_hex("483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8")
        .to_words(),
};

/// `None` stands for the point at infinity, which the precompiles do not know.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Point {
    x: [u64; 4],
    y: [u64; 4],
}

impl Point {
    pub fn x_bytes(&self) -> [u8; 32] {
        U256::from_words(self.x).to_be_bytes()
    }

    pub fn has_even_y(&self) -> bool {
        self.y[0].is_multiple_of(2)
    }

    fn double(&mut self) {
        unsafe { system_call(SECP256K1_DOUBLE, &raw mut *self as usize, 0, 0) };
    }
}

pub fn add(sum: &mut Option<Point>, term: &Point) {
    match sum {
        None => *sum = Some(*term),
        Some(point) if differ(&point.x, &term.x) => unsafe {
            system_call(SECP256K1_ADD, &raw mut *point as usize, &raw const *term as usize, 0);
        },
        Some(point) if differ(&point.y, &term.y) => *sum = None,
        Some(point) => point.double(),
    }
}

/// `!=` would call `memcmp`, which goes byte by byte here.
fn differ(left: &[u64; 4], right: &[u64; 4]) -> bool {
    left.iter().zip(right).any(|(a, b)| a != b)
}

/// Σ scalar·point, with the doublings shared.
pub fn combine<const N: usize>(terms: [(U256, &Point); N]) -> Option<Point> {
    let mut sum: Option<Point> = None;
    for bit in (0..U256::BITS).rev() {
        if let Some(point) = &mut sum {
            point.double();
        }
        for (scalar, point) in &terms {
            if scalar.bit_vartime(bit) {
                add(&mut sum, point);
            }
        }
    }
    sum
}

/// Modulo the order. The precompile finds the modulus behind its second factor.
pub fn multiply(left: &U256, right: &U256) -> U256 {
    let mut product = left.to_words();
    let rest = [right.to_words(), ORDER.to_words()];
    unsafe { system_call(UINT256_MUL, product.as_mut_ptr() as usize, rest.as_ptr() as usize, 0) };
    U256::from_words(product)
}

//! The curve that every Ethereum transaction uses, in fixed-width arithmetic.
//!
//! Results and refusals are those of `arithmetic`, whose conversions take longer than the sums.

use std::sync::LazyLock;

use dashu::integer::{fast_div::ConstDivisor, UBig};
use sp1_curves::{
    k256::FieldElement, params::FieldParameters, weierstrass::secp256k1::Secp256k1BaseField,
};

use super::arithmetic::{require, Outcome, OFF_CURVE, SAME_X, UNREDUCED, ZERO_Y};

type Point = [FieldElement; 2];

pub(super) fn add(p: &[u64], q: &[u64]) -> Outcome {
    let (p, q) = (point(p)?, point(q)?);
    require(p[0] != q[0], SAME_X)?;
    require(is_on_curve(p) && is_on_curve(q), OFF_CURVE)?;
    Ok(third_point(p, q[0], quotient(q[1] - p[1], q[0] - p[0])))
}

pub(super) fn double(p: &[u64]) -> Outcome {
    let p @ [x, y] = point(p)?;
    require(y != FieldElement::ZERO, ZERO_Y)?;
    require(is_on_curve(p), OFF_CURVE)?;
    Ok(third_point(p, x, quotient(x.square().mul_single(3), y + y)))
}

/// y² = x³ + 7.
fn is_on_curve([x, y]: Point) -> bool {
    (x.square() * x + FieldElement::from_u64(7) - y.square()).normalizes_to_zero().into()
}

/// The mirror image of where the line through `p` meets the curve, besides there and at `other_x`.
fn third_point(p: Point, other_x: FieldElement, slope: FieldElement) -> Vec<u64> {
    // k256 subtracts only a number that is reduced, or a product.
    let x = (slope.square() - p[0] - other_x).normalize();
    [words(x), words(slope * (p[0] - x) - p[1])].concat()
}

/// Euclid's algorithm is several times as fast as k256's inverse, which takes constant time.
fn quotient(dividend: FieldElement, divisor: FieldElement) -> FieldElement {
    static MODULUS: LazyLock<ConstDivisor> =
        LazyLock::new(|| ConstDivisor::new(UBig::from_le_bytes(Secp256k1BaseField::MODULUS)));
    let inverse = MODULUS.reduce(UBig::from_words(&words(divisor))).inv().expect("it is not 0");
    dividend * element(inverse.residue().as_words()).expect("a residue is reduced")
}

fn point(words: &[u64]) -> Outcome<Point> {
    Ok([element(&words[..4])?, element(&words[4..])?])
}

/// From up to four words.
fn element(words: &[u64]) -> Outcome<FieldElement> {
    let mut bytes = [[0; 8]; 4];
    bytes.iter_mut().rev().zip(words).for_each(|(bytes, word)| *bytes = word.to_be_bytes());
    Option::from(FieldElement::from_bytes(bytes.as_flattened().into())).ok_or(UNREDUCED)
}

fn words(element: FieldElement) -> [u64; 4] {
    let bytes = element.to_bytes();
    std::array::from_fn(|index| u64::from_be_bytes(bytes.as_chunks().0[3 - index]))
}

#[cfg(test)]
mod tests {
    use sp1_curves::{weierstrass::secp256k1::Secp256k1, EllipticCurve};

    use super::*;
    use crate::executor::arithmetic::{add_points, double_point};

    #[test]
    fn agrees_with_sp1s_arithmetic_on_the_curve_and_off_it() {
        let mut random = fastrand::Rng::with_seed(0);
        let mut points = vec![Secp256k1::ec_generator().to_words_le()];
        for _ in 0..2000 {
            let [mut p, q] = [(); 2].map(|()| points[random.usize(..points.len())].clone());
            let first = random.usize(..2) * 4;
            match random.u8(..12) {
                0 => p[first..][..4].fill(0),
                1 => p[first..][..4].fill(u64::MAX),
                2 => p[random.usize(..8)] ^= 1,
                _ => {}
            }
            assert_eq!(double(&p), double_point::<Secp256k1>(&p));
            assert_eq!(add(&p, &q), add_points::<Secp256k1>(&p, &q));
            assert_eq!(add(&q, &p), add_points::<Secp256k1>(&q, &p));
            points.extend(add(&p, &q).or_else(|_| double(&p)));
        }
        assert!(points.len() > 1000);
    }
}

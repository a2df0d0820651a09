//! The precompiles on large numbers, for the operands that their chips can prove.
//!
//! A number is little-endian words. A point is x and then y.

use shardspark_bridge::failure::guard;
use sp1_core_executor::events::FieldOperation::{self, Add, Mul, Sub};
use sp1_curves::{
    curve25519_dalek::CompressedEdwardsY,
    edwards::{
        ed25519::{decompress, Ed25519, Ed25519BaseField},
        EdwardsParameters,
    },
    params::FieldParameters,
    AffinePoint, BigUint, EllipticCurve, Integer, One, Zero,
};

/// The error completes "it called the precompile with".
pub(super) type Outcome<T = Vec<u64>> = Result<T, &'static str>;
pub(super) type Ternary = fn(BigUint, BigUint, BigUint) -> BigUint;

pub(super) const UNREDUCED: &str = "a number that is not below the modulus";
pub(super) const OFF_CURVE: &str = "a point that is not on the curve";
pub(super) const SAME_X: &str = "two points that have the same x";
pub(super) const ZERO_Y: &str = "a point whose y is 0";

pub(super) fn require(condition: bool, flaw: &'static str) -> Outcome<()> {
    condition.then_some(()).ok_or(flaw)
}

pub(super) fn in_field<P: FieldParameters>(op: FieldOperation, x: &[u64], y: &[u64]) -> Outcome {
    let result = Modulus::of::<P>().apply(op, &number(x), &number(y))?;
    Ok(words(&result, x.len()))
}

/// In the field's extension by i² = −1.
pub(super) fn in_extension<P: FieldParameters>(
    op: FieldOperation,
    x: &[u64],
    y: &[u64],
) -> Outcome {
    let (modulus, [a, b], [c, d]) = (Modulus::of::<P>(), halves(x), halves(y));
    let product = |left, right| modulus.apply(Mul, left, right);
    let parts = match op {
        Mul => [
            modulus.apply(Sub, &product(&a, &c)?, &product(&b, &d)?)?,
            modulus.apply(Add, &product(&a, &d)?, &product(&b, &c)?)?,
        ],
        _ => [modulus.apply(op, &a, &c)?, modulus.apply(op, &b, &d)?],
    };
    Ok(parts.map(|part| words(&part, x.len() / 2)).concat())
}

/// The modulus follows y, and 0 stands for 2^256.
pub(super) fn multiply_modulo(x: &[u64], y_and_modulus: &[u64]) -> Outcome {
    let [y, modulus] = halves(y_and_modulus);
    let value = if modulus.is_zero() { BigUint::one() << 256 } else { modulus };
    Ok(words(&Modulus { value, bits: 256 }.apply(Mul, &number(x), &y)?, 4))
}

/// Gives all 512 bits.
pub(super) fn widely(f: Ternary, operands: [&[u64]; 3]) -> Vec<u64> {
    let [a, b, c] = operands.map(number);
    words(&f(a, b, c), 8)
}

pub(super) fn add_points<E: EllipticCurve>(p: &[u64], q: &[u64]) -> Outcome {
    let (p, q) = (point::<E>(p)?, point::<E>(q)?);
    require(p.x != q.x, SAME_X)?;
    on_curve(|| E::ec_add(&p, &q))
}

pub(super) fn double_point<E: EllipticCurve>(p: &[u64]) -> Outcome {
    let p = point::<E>(p)?;
    require(!p.y.is_zero(), ZERO_Y)?;
    on_curve(|| E::ec_double(&p))
}

/// SP1 reads only the sign of x when it adds, so its sum is right only if y² = 1 + x² + d·x²·y².
pub(super) fn add_edwards_points(p: &[u64], q: &[u64]) -> Outcome {
    let (p, q) = (point::<Ed25519>(p)?, point::<Ed25519>(q)?);
    let modulus = Modulus::of::<Ed25519BaseField>().value;
    for AffinePoint { x, y, .. } in [&p, &q] {
        let (xx, yy) = (x * x, y * y);
        let right = Ed25519::d_biguint() * &xx * &yy + xx + 1u32;
        require(yy % &modulus == right % &modulus, OFF_CURVE)?;
    }
    on_curve(|| p + q)
}

pub(super) fn edwards_x(y: &[u64], sign: u64) -> Outcome {
    require(sign <= 1, "a sign that is neither 0 nor 1")?;
    require(number(y) < Modulus::of::<Ed25519BaseField>().value, UNREDUCED)?;
    let mut compressed: [u8; 32] = std::array::from_fn(|i| y[i / 8].to_le_bytes()[i % 8]);
    compressed[31] |= (sign as u8) << 7;
    Ok(words(&decompress(&CompressedEdwardsY(compressed)).ok_or(OFF_CURVE)?.x, 4))
}

struct Modulus {
    value: BigUint,
    /// The width of an operand.
    bits: u64,
}

impl Modulus {
    fn of<P: FieldParameters>() -> Self {
        Self { value: BigUint::from_bytes_le(P::MODULUS), bits: P::nb_bits() as u64 }
    }

    /// A chip holds a product's quotient in an operand's width, and proves a − b = c as the sum
    /// c + b, whose remainder a must be. Otherwise it takes operands that are not reduced.
    fn apply(&self, op: FieldOperation, a: &BigUint, b: &BigUint) -> Outcome<BigUint> {
        match op {
            Mul => {
                let (quotient, remainder) = (a * b).div_rem(&self.value);
                require(quotient.bits() <= self.bits, UNREDUCED).map(|()| remainder)
            }
            Sub => {
                let raised = a + &self.value;
                require(*a < self.value && *b <= raised, UNREDUCED)?;
                Ok((raised - b) % &self.value)
            }
            _ => Ok((a + b) % &self.value),
        }
    }
}

fn point<E: EllipticCurve>(words: &[u64]) -> Outcome<AffinePoint<E>> {
    let ([x, y], modulus) = (halves(words), Modulus::of::<E::BaseField>().value);
    require(x < modulus && y < modulus, UNREDUCED)?;
    Ok(AffinePoint::new(x, y))
}

/// SP1's arithmetic on some curves panics at a point that is not on them.
fn on_curve<E: EllipticCurve>(operation: impl FnOnce() -> AffinePoint<E>) -> Outcome {
    guard(operation).map(|point| point.to_words_le()).map_err(|_| OFF_CURVE)
}

fn number(words: &[u64]) -> BigUint {
    BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}

fn halves(words: &[u64]) -> [BigUint; 2] {
    let (low, high) = words.split_at(words.len() / 2);
    [number(low), number(high)]
}

fn words(number: &BigUint, count: usize) -> Vec<u64> {
    number.iter_u64_digits().chain(std::iter::repeat(0)).take(count).collect()
}

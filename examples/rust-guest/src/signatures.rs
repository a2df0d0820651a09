//! Work that is mostly on the curve: verifying Schnorr signatures as BIP 340 defines them.

use alloc::vec::Vec;

use crypto_bigint::{Encoding, U256};

use crate::{
    curve::{self, Point, GENERATOR, ORDER},
    merkle,
    sha256::{digest, Digest},
};

/// One signature in so many is offered for another message, and must be refused.
const FORGED_EVERY: u32 = 16;

struct Signature {
    nonce_x: [u8; 32],
    response: U256,
}

/// A scalar, and its multiple of the generator.
#[derive(Clone, Copy)]
struct Pair {
    secret: U256,
    public: Point,
}

impl Pair {
    fn from_seed(seed: &[u8]) -> Self {
        let secret = scalar(&digest(seed));
        Self { secret, public: curve::combine([(secret, &GENERATOR)]).expect("it is not zero") }
    }

    fn next(&self) -> Self {
        let mut public = Some(self.public);
        curve::add(&mut public, &GENERATOR);
        Self {
            secret: self.secret.add_mod(&U256::ONE, &ORDER),
            public: public.expect("it is not zero"),
        }
    }

    /// The secret of the point that has this x and an even y.
    fn even_secret(&self) -> U256 {
        if self.public.has_even_y() {
            self.secret
        } else {
            self.secret.neg_mod(&ORDER)
        }
    }
}

/// Keys and nonces count up. That gives the secrets away, but signing then costs next to nothing.
/// The result is the Merkle root of the accepted signatures' responses.
pub fn run(count: u32) -> Digest {
    let (mut key, mut nonce) = (Pair::from_seed(b"key"), Pair::from_seed(b"nonce"));
    let mut accepted = Vec::new();
    for index in 1..=count {
        (key, nonce) = (key.next(), nonce.next());
        let message = digest(&index.to_le_bytes());
        let signature = sign(&key, &nonce, &message);
        let offered = if index.is_multiple_of(FORGED_EVERY) { digest(&message) } else { message };
        if verify(&key.public, &offered, &signature) {
            accepted.push(signature.response.to_be_bytes());
        }
    }
    merkle::root(accepted)
}

/// s = k + e·d
fn sign(key: &Pair, nonce: &Pair, message: &Digest) -> Signature {
    let nonce_x = nonce.public.x_bytes();
    let product = curve::multiply(&challenge(&nonce_x, &key.public, message), &key.even_secret());
    Signature { nonce_x, response: nonce.even_secret().add_mod(&product, &ORDER) }
}

/// s·G − e·P must be the nonce's point, where P is the key or its negative, whichever has an even y.
fn verify(key: &Point, message: &Digest, signature: &Signature) -> bool {
    let challenge = challenge(&signature.nonce_x, key, message);
    let weight = if key.has_even_y() { challenge.neg_mod(&ORDER) } else { challenge };
    signature.response < ORDER
        && curve::combine([(signature.response, &GENERATOR), (weight, key)])
            .is_some_and(|nonce| nonce.has_even_y() && nonce.x_bytes() == signature.nonce_x)
}

fn challenge(nonce_x: &[u8; 32], key: &Point, message: &Digest) -> U256 {
    let tag = digest(b"BIP0340/challenge");
    scalar(&digest([tag, tag, *nonce_x, key.x_bytes(), *message].as_flattened()))
}

fn scalar(digest: &Digest) -> U256 {
    curve::multiply(&U256::from_be_slice(digest), &U256::ONE)
}

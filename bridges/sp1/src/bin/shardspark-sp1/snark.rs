//! The two systems in which gnark proves a wrap proof.

use std::fmt::{self, Display};

use serde::Deserialize;
use sp1_sdk::SP1Proof;
use sp1_verifier::{GROTH16_VK_BYTES, PLONK_VK_BYTES};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Snark {
    Groth16,
    Plonk,
}

impl Snark {
    /// Returns a proof's system, and the SHA-256 of its circuit's key.
    pub fn of(proof: &SP1Proof) -> Option<(Self, [u8; 32])> {
        match proof {
            SP1Proof::Groth16(proof) => Some((Self::Groth16, proof.groth16_vkey_hash)),
            SP1Proof::Plonk(proof) => Some((Self::Plonk, proof.plonk_vkey_hash)),
            SP1Proof::Core(_) | SP1Proof::Compressed(_) => None,
        }
    }

    /// The circuit's key that SP1's contracts have.
    pub fn published_key(self) -> &'static [u8] {
        match self {
            Self::Groth16 => *GROTH16_VK_BYTES,
            Self::Plonk => *PLONK_VK_BYTES,
        }
    }
}

impl Display for Snark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Groth16 => "Groth16",
            Self::Plonk => "Plonk",
        })
    }
}

//! A guest's claims to have verified other proofs, held against the proofs that it is given.
//!
//! To SP1, VERIFY_SP1_PROOF does nothing. The guest itself hashes each claim into its deferred
//! digest, and only the root of the recursion compares that with the proofs.

use dashu::integer::UBig;
use shardspark_bridge::guest::Fault;
use slop_algebra::{AbstractField, PrimeField32};
use sp1_primitives::hash_deferred_proof;

use super::supervisor::Step;
use crate::base::F;

const IN_ORDER: &str = "Give it one --proof for each proof that it verifies, in that order.";

/// That a program has run to its end with some output.
#[derive(Clone, Copy, PartialEq)]
pub struct Claim {
    /// The digest of its key.
    pub program: [F; 8],
    /// The digest of its output, with a byte in each element.
    pub output: [F; 32],
}

#[derive(Clone)]
pub struct GivenProof {
    /// What messages call it.
    pub name: String,
    pub claim: Claim,
}

pub(crate) struct Claims {
    given: Option<Vec<GivenProof>>,
    made: usize,
}

/// The deferred digest of a guest after each of these claims.
pub fn deferred_digests(proofs: &[GivenProof]) -> impl Iterator<Item = [u32; 8]> + '_ {
    proofs.iter().scan([F::zero(); 8], |digest, GivenProof { claim, .. }| {
        *digest = hash_deferred_proof(digest, &claim.program, &claim.output);
        Some(digest.map(|word| word.as_canonical_u32()))
    })
}

impl Claim {
    /// From the 32 bytes behind each of the call's arguments. SP1's runtime reduces the key's words.
    pub(super) fn of_arguments(key: &[u8], output: &[u8]) -> Self {
        let words = key.as_chunks().0;
        Self {
            program: std::array::from_fn(|i| F::from_wrapped_u32(u32::from_le_bytes(words[i]))),
            output: std::array::from_fn(|i| F::from_canonical_u8(output[i])),
        }
    }

    /// SP1's `vk.bytes32()` has the words as its digits in base 2^31.
    fn program_key(&self) -> String {
        let digits = self.program.iter().map(|word| UBig::from(word.as_canonical_u32()));
        let key = digits.fold(UBig::ZERO, |high, digit| (high << 31) + digit);
        format!("0x{:0>64}", format!("{key:x}"))
    }

    fn output_digest(&self) -> String {
        self.output.iter().map(|byte| format!("{:02x}", byte.as_canonical_u32())).collect()
    }
}

impl Claims {
    pub(super) fn new(given: Option<Vec<GivenProof>>) -> Self {
        Self { given, made: 0 }
    }

    /// Refuses a run that is to have core proofs alone. `how` is the sign of its claim.
    pub(super) fn allowed(&self, how: &str) -> Step<&[GivenProof]> {
        self.given.as_deref().ok_or_else(|| {
            Fault::new(format!("it claims to have verified another proof, with {how}")).remedy(
                "No core proof backs such a claim. Run shardspark prove --elf with --mode \
                 compressed, and with one --proof for each proof that the program verifies.",
            )
        })
    }

    pub(super) fn make(&mut self, read: impl FnOnce() -> Step<Claim>) -> Step {
        let (given, claim) = (self.allowed("VERIFY_SP1_PROOF")?, read()?);
        let (used, unused) = given.split_at(self.made);
        if unused.first().is_some_and(|next| next.claim == claim) {
            self.made += 1;
            return Ok(());
        }
        let fitting = |among: &[GivenProof]| {
            among.iter().find(|proof| proof.claim == claim).map(|proof| proof.name.clone())
        };
        let remedy = match (fitting(unused), fitting(used)) {
            (Some(later), _) => format!("The order is wrong: {later} would fit here. {IN_ORDER}"),
            (_, Some(earlier)) => {
                format!("Give {earlier} once for each time that the program verifies it.")
            }
            _ if unused.is_empty() => IN_ORDER.to_owned(),
            _ => "Check that the proofs are those that the program's input describes.".to_owned(),
        };
        Err(Fault::new(misfit(self.made + 1, &claim, unused.first())).remedy(remedy))
    }

    /// The digest alone decides, as it does in SP1, so a guest may hash a claim without the call.
    pub(super) fn ensure_backed(&self, committed: [u32; 8]) -> Step {
        let given = self.given.as_deref().unwrap_or_default();
        if committed == deferred_digests(given).last().unwrap_or_default() {
            return Ok(());
        }
        Err(match given.get(self.made) {
            Some(GivenProof { name, .. }) => Fault::new(format!(
                "it has verified {} of the {} that it was given, and not {name}",
                self.made,
                proofs(given.len())
            ))
            .remedy(IN_ORDER),
            None => Fault::new(format!(
                "the deferred digest that it committed is not that of the {} that it was given",
                proofs(given.len())
            ))
            .remedy(format!(
                "{IN_ORDER} It must hash each claim as sp1-zkvm does with the feature verify."
            )),
        })
    }
}

fn misfit(number: usize, claim: &Claim, next: Option<&GivenProof>) -> String {
    let (key, output) = (claim.program_key(), claim.output_digest());
    match next {
        None => format!(
            "proof {number} is missing, which must be of the program {key} and of an output with \
             the digest {output}"
        ),
        Some(GivenProof { name, claim: given }) if given.program != claim.program => format!(
            "proof {number} must be of the program {key}, but {name} is of the program {}",
            given.program_key()
        ),
        Some(GivenProof { name, claim: given }) => format!(
            "proof {number} must be of an output with the digest {output}, but that of {name} has \
             the digest {}",
            given.output_digest()
        ),
    }
}

fn proofs(count: usize) -> String {
    format!("{count} proof{}", if count == 1 { "" } else { "s" })
}

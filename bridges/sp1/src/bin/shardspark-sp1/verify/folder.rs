//! What every verification reads of a proof folder, and says of it.

use std::path::Path;

use shardspark_bridge::{
    failure::{Failure, Result},
    files,
    proofs::{self, Claim, Manifest, Statement},
};

use crate::{
    machine::Parameters,
    sp1::{self, Key, Proof},
};

pub fn statement(shards: usize, key: &Key, parameters: &Parameters, claim: Claim) -> Statement {
    let key_digest = files::digest(&sp1::encode(key));
    Statement {
        system: "SP1",
        shards,
        key_digest,
        security_bits: parameters.security_bits(),
        claim,
    }
}

/// The folder's key must be the verifier's own, which came from the file `subject`.
pub fn ensure_key(folder: &Path, manifest: &Manifest, key: &Key, subject: &Path) -> Result<()> {
    if proofs::read_listed(&folder.join(files::KEY), &manifest.key)? != sp1::encode(key) {
        return Err(proofs::other_key(folder, subject.display()));
    }
    Ok(())
}

pub fn read_proof(folder: &Path, manifest: &Manifest, shard: usize) -> Result<Proof> {
    let path = proofs::shard_path(folder, shard);
    let proof: Proof = sp1::decode(&proofs::read_listed(&path, &manifest.shards[shard].proof)?)
        .map_err(|cause| Failure::rejected(&path, cause))?;
    // SP1 rejects this too, but quotes the prover's name for the chip.
    let in_lookups = proof.logup_gkr_proof.logup_evaluations.chip_openings.keys();
    if in_lookups.ne(proof.opened_values.chips.keys()) {
        return Err(Failure::rejected(&path, "its lookups are of other chips than its columns"));
    }
    Ok(proof)
}

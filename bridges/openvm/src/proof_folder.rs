//! A proof folder, decoded for OpenVM's verifier.

use std::path::{Path, PathBuf};

use openvm_stark_backend::codec::Decode;
use shardspark_bridge::{
    failure::attempt,
    files, own,
    proofs::{self, Claim, Manifest, PublicValues, Statement},
};

use crate::{chip::fixed_widths, Failure, Key, Machine, Proof, Result};

pub struct ProofFolder {
    /// The verifier's own. The folder's equals it.
    pub key: Key,
    pub proofs: Vec<Proof>,
    pub machine_name: String,
    key_digest: String,
    shown: Vec<PublicValues>,
    path: PathBuf,
}

impl ProofFolder {
    /// The folder must be for this machine and this key, and meet the machine's links.
    pub fn load(path: &Path, machine: &Machine, key: Key, other_key: Failure) -> Result<Self> {
        let manifest = Manifest::load_for(path, &machine.file)?;
        if !key.is_in(&proofs::read_listed(&path.join(files::KEY), &manifest.key)?) {
            return Err(other_key);
        }
        if key.start.is_none() {
            proofs::ensure_no_output(path)?;
        }
        let proofs = manifest.shards.iter().enumerate().map(|(shard, entry)| {
            let path = proofs::shard_path(path, shard);
            let bytes = proofs::read_listed(&path, &entry.proof)?;
            attempt(|| Proof::decode_from_bytes(&bytes))
                .map_err(|why| Failure::rejected(&path, why))
        });
        let proofs = proofs.collect::<Result<Vec<_>>>()?;
        let shown = machine.public_values(&proofs).map_err(|why| Failure::rejected(path, why))?;
        let machine_name = machine.name.clone();
        Ok(Self {
            key,
            proofs,
            machine_name,
            key_digest: manifest.key,
            shown,
            path: path.to_owned(),
        })
    }

    /// The same for a machine file that the user trusts, with their key or with none.
    pub fn load_trusting(path: &Path, file: &Path, key_file: Option<&Path>) -> Result<Self> {
        let machine = Machine::trusted(file, path)?;
        let Some(key_file) = key_file else {
            return Self::load_without_key(path, &machine, file);
        };
        let key = Key::decode(&files::read_small(key_file)?, &machine)
            .map_err(|cause| Failure::unreadable(key_file, cause))?;
        if machine.lowered && !key.binds(&machine) {
            return Err(own::unbound_machine(path, key_file));
        }
        Self::load(path, &machine, key, proofs::other_key(path, key_file.display()))
    }

    /// Only a key of `import` follows from its machine. OpenVM's own pre-hash covers the degrees that
    /// expressions had before they were simplified, which no machine file keeps.
    fn load_without_key(path: &Path, machine: &Machine, file: &Path) -> Result<Self> {
        let (name, key) = (file.display(), files::KEY);
        if machine.chained {
            return Err(Failure::Input(format!(
                "{name} is the machine of any program. Name the program with --elf instead, or add \
                 --key with the {key} of a batch that you exported."
            )));
        }
        if machine.upstream.per_air.iter().any(|air| fixed_widths(&air.params.width).count() > 0) {
            return Err(own::key_needed(file));
        }
        let other_key = if machine.lowered {
            proofs::other_key(path, name)
        } else {
            Failure::Input(format!(
                "The key in {} does not follow from {name} alone. Add --key with the {key} of a \
                 batch that you exported.",
                path.display()
            ))
        };
        Self::load(path, machine, Key::of_own(machine), other_key)
    }

    /// Verifies each shard on its own.
    pub fn verify(&self) -> Result<()> {
        self.proofs.iter().enumerate().try_for_each(|(shard, proof)| {
            (self.key.verify(proof))
                .map_err(|cause| Failure::rejected(&proofs::shard_path(&self.path, shard), cause))
        })
    }

    /// What the shards show, if they are not those of a program.
    pub fn public_values(&self) -> Claim {
        Claim::Shards(self.shown.clone())
    }

    pub fn statement(&self, claim: Claim) -> Statement {
        Statement {
            system: "OpenVM",
            shards: self.proofs.len(),
            key_digest: self.key_digest.clone(),
            security_bits: self.key.security_bits(),
            claim,
        }
    }
}

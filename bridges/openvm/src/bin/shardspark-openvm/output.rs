//! What a program has revealed: 32 bytes of its last memory, with their Merkle path.

use std::path::Path;

use openvm_circuit::{
    arch::{
        hasher::{poseidon2::vm_poseidon2_hasher, Hasher},
        SystemConfig, VmState,
    },
    system::memory::{
        merkle::public_values::{extract_public_values, UserPublicValuesProof},
        CHUNK,
    },
};
use openvm_stark_backend::p3_field::PrimeField32;
use serde::{Deserialize, Serialize};
use shardspark_bridge::{
    files::{self, Versioned},
    proofs,
};
use shardspark_openvm::{digest, words, Digest, Failure, Result, Words, F};

use crate::program::elements;

pub const PATH_FILE: &str = "output-path.json";
const FORMAT: &str = "shardspark-openvm-output-path";

#[derive(Serialize, Deserialize)]
struct Description {
    /// From the lowest up.
    siblings: Vec<Words>,
}

pub struct Revealed(pub UserPublicValuesProof<CHUNK, F>);

pub fn bytes(last: &VmState<F>, system: &SystemConfig) -> Vec<u8> {
    extract_public_values(system.num_public_values, &last.memory.memory)
}

impl Revealed {
    /// `siblings` go from the lowest up.
    pub fn new(bytes: &[u8], siblings: Vec<Digest>) -> Self {
        let public_values = elements(bytes);
        let public_values_commit = vm_poseidon2_hasher().merkle_root(&public_values);
        Self(UserPublicValuesProof { proof: siblings, public_values, public_values_commit })
    }

    /// That of a batch or a proof folder, if it has an output. It is yet to be verified.
    pub fn load(folder: &Path) -> Result<Option<Self>> {
        let Some(output) = proofs::read_output(folder)? else { return Ok(None) };
        let (file, path) = (folder.join(files::OUTPUT), folder.join(PATH_FILE));
        if !path.exists() {
            return Err(Failure::Invalid(format!(
                "{} is backed by no proof, since {PATH_FILE} is missing. Restore that, or remove it.",
                file.display()
            )));
        }
        let expected = SystemConfig::default().num_public_values;
        if output.len() != expected {
            let cause = format!("it has {} bytes, not {expected}", output.len());
            return Err(Failure::rejected(&file, cause));
        }
        let proof = files::parse_versioned(&files::read_small(&path)?, FORMAT)
            .and_then(|path: Description| path.siblings.iter().map(digest).collect())
            .map_err(|cause| Failure::rejected(&path, cause))?;
        Ok(Some(Self::new(&output, proof)))
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        files::write(&folder.join(PATH_FILE), &self.path_file())?;
        files::write(&folder.join(files::OUTPUT), &self.bytes())
    }

    pub fn path_file(&self) -> Vec<u8> {
        let path = Description { siblings: self.0.proof.iter().map(words).collect() };
        let json = serde_json::to_string(&Versioned::new(FORMAT, path));
        (json.expect("every key is a string") + "\n").into_bytes()
    }

    /// Of one that is verified, or computed here.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.public_values.iter().map(|value| value.as_canonical_u32() as u8).collect()
    }

    /// With OpenVM's own check, in the memory of its default machine.
    pub fn verify(&self, last_root: Digest) -> anyhow::Result<()> {
        let (system, values) = (SystemConfig::default(), &self.0.public_values);
        let dimensions = system.memory_config.memory_dimensions();
        anyhow::ensure!(
            values.len() == system.num_public_values
                && *values == elements(&self.bytes())
                && self.0.verify(&vm_poseidon2_hasher(), dimensions, last_root).is_ok(),
            "its output is not the one that the program revealed"
        );
        Ok(())
    }
}

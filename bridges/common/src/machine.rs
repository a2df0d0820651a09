//! The machine file, apart from what each proof system says in it.

use std::{
    io::{Read, Write},
    path::Path,
};

use anyhow::ensure;
use flate2::{read::GzDecoder, write::GzEncoder, Compression};
use serde::{de::DeserializeOwned, Deserialize, Serialize};

use crate::{
    failure::{Failure, Result},
    files::{self, Versioned},
};

const FORMAT: &str = "shardspark-machine";
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const MAX_JSON_BYTES: u64 = 512 << 20;

pub struct MachineFile {
    json: Vec<u8>,
}

impl MachineFile {
    pub fn new(description: &impl Serialize) -> Self {
        let json = serde_json::to_vec(&Versioned::new(FORMAT, description));
        Self { json: json.expect("every key is a string") }
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::decode(files::read(path)?).map_err(|cause| Failure::unreadable(path, cause))
    }

    /// Takes plain JSON too, which is how a person writes a machine.
    pub fn decode(bytes: Vec<u8>) -> anyhow::Result<Self> {
        if !bytes.starts_with(&GZIP_MAGIC) {
            return Ok(Self { json: bytes });
        }
        let mut json = Vec::new();
        GzDecoder::new(&bytes[..]).take(MAX_JSON_BYTES + 1).read_to_end(&mut json)?;
        let limit = MAX_JSON_BYTES >> 20;
        ensure!(json.len() as u64 <= MAX_JSON_BYTES, "it expands to more than {limit} MiB");
        Ok(Self { json })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        files::parse_up_to(files::LINKED_VERSION, &self.json, FORMAT)
    }

    pub fn parse_for<T: DeserializeOwned>(&self, wanted: &str) -> anyhow::Result<T> {
        // Another system has other members, so it is judged first.
        #[derive(Deserialize)]
        struct Heading {
            system: String,
        }
        let Heading { system } = self.parse()?;
        ensure!(system == wanted, "its system is {system:?}, not {wanted:?}");
        self.parse()
    }

    pub(crate) fn json(&self) -> &[u8] {
        &self.json
    }

    pub fn digest(&self) -> String {
        files::digest(&self.json)
    }

    pub fn compressed(&self) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let compressed = encoder.write_all(&self.json).and_then(|()| encoder.finish());
        compressed.expect("writing to memory cannot fail")
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        files::write(&folder.join(files::MACHINE), &self.compressed())
    }
}

//! What batches and proof folders share: names, digests and versioned JSON indexes.

use std::{
    fs::{self, File},
    io::{Read, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use anyhow::ensure;
use serde::{de::DeserializeOwned, Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    claim::{self, Claim},
    disk,
    failure::{Failure, Result},
};

pub const VERSION: u32 = 1;
/// That of a machine with links. Readers that would not check them refuse it.
pub const LINKED_VERSION: u32 = 2;
pub const KEY: &str = "verifying.key";
pub const MACHINE: &str = "machine.json.gz";
pub const OUTPUT: &str = "output.bin";

/// A proof is under 3 MB. An index takes under 100 bytes a shard, so this allows 600,000 shards.
const MAX_SMALL_FILE_BYTES: u64 = 64 << 20;

/// The members that open every JSON file.
#[derive(Serialize, Deserialize)]
pub struct Versioned<T> {
    format: String,
    version: u32,
    #[serde(flatten)]
    content: T,
}

impl<T> Versioned<T> {
    pub fn new(format: &str, content: T) -> Self {
        Self { format: format.to_owned(), version: VERSION, content }
    }
}

pub fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub fn ensure_version(version: u32) -> anyhow::Result<()> {
    ensure_version_up_to(VERSION, version)
}

pub(crate) fn ensure_version_up_to(newest: u32, version: u32) -> anyhow::Result<()> {
    let known = (VERSION..=newest).contains(&version);
    ensure!(known, "it has version {version}, and this build reads up to version {newest}");
    Ok(())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Failure::unreadable(path, cause))
}

pub fn read_small(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_SMALL_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Failure::unreadable(path, cause))?;
    if bytes.len() as u64 > MAX_SMALL_FILE_BYTES {
        let cause = format!("it is larger than {} MiB", MAX_SMALL_FILE_BYTES >> 20);
        return Err(Failure::unreadable(path, cause));
    }
    Ok(bytes)
}

/// Without the byte order mark that some editors put first.
pub fn unmarked(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// For the file that `--out` names.
pub fn ensure_absent(out: &Path) -> Result<()> {
    if out.exists() {
        let out = out.display();
        return Err(Failure::Input(format!("{out} exists. Remove it, or choose another --out.")));
    }
    Ok(())
}

/// Who may read a new file.
#[derive(Clone, Copy)]
pub enum Readers {
    /// Whoever the umask allows.
    Umask,
    /// For a witness, which holds a guest's input.
    Owner,
}

/// Opens a file for about `bytes` bytes, if its disk has room for them.
pub fn create(path: &Path, bytes: usize, readers: Readers) -> Result<File> {
    disk::ensure_room(path.parent().unwrap_or(path), bytes as u64)?;
    let mut options = File::options();
    match readers {
        Readers::Umask => options.create(true).truncate(true),
        Readers::Owner => {
            // An earlier file would keep its mode and its readers.
            fs::remove_file(path).ok();
            options.create_new(true).mode(0o600)
        }
    };
    options.write(true).open(path).map_err(|cause| Failure::unwritable(path, cause))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = create(path, bytes.len(), Readers::Umask)?;
    file.write_all(bytes).map_err(|cause| Failure::unwritable(path, cause))
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|cause| Failure::unwritable(to, cause))
}

/// Of runs that ask for one folder, exactly one gets it. The others change nothing.
pub fn create_empty_folder(path: &Path) -> Result<Claim> {
    Claim::new(path)
}

/// Empties a folder after a failure, or clears it of working files.
pub fn remove_files(folder: &Path, chosen: impl Fn(&str) -> bool) {
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        if file.file_name() != claim::LOCK && chosen(&file.file_name().to_string_lossy()) {
            fs::remove_file(file.path()).ok();
        }
    }
}

pub fn read_index<T: DeserializeOwned>(path: &Path, format: &str) -> Result<T> {
    parse_versioned(&read_small(path)?, format).map_err(|cause| Failure::unreadable(path, cause))
}

pub fn parse_versioned<T: DeserializeOwned>(json: &[u8], format: &str) -> anyhow::Result<T> {
    parse_up_to(VERSION, json, format)
}

pub(crate) fn parse_up_to<T: DeserializeOwned>(
    newest: u32,
    json: &[u8],
    format: &str,
) -> anyhow::Result<T> {
    // Another format or version may have other members, so these two are judged first.
    let index: Versioned<serde_json::Value> = serde_json::from_slice(json)?;
    ensure!(index.format == format, "its format is {:?}, not {format:?}", index.format);
    ensure_version_up_to(newest, index.version)?;
    Ok(serde_json::from_value(index.content)?)
}

/// An index marks its folder as complete, so it appears whole or not at all.
pub fn write_index(path: &Path, format: &str, content: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(&Versioned::new(format, content))
        .map_err(|cause| Failure::unwritable(path, cause))?;
    let partial = path.with_extension("partial");
    write(&partial, (json + "\n").as_bytes())?;
    rename(&partial, path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    struct Index {
        shards: u32,
    }

    fn parse(json: &str) -> anyhow::Result<Index> {
        parse_versioned(json.as_bytes(), "ours")
    }

    #[test]
    fn ignores_unknown_members() {
        let index = parse(r#"{"format": "ours", "version": 1, "shards": 3, "more": []}"#);
        assert_eq!(index.unwrap().shards, 3);
    }

    #[test]
    fn names_a_foreign_format_and_a_newer_version() {
        let foreign = parse(r#"{"format": "theirs", "version": 1}"#).unwrap_err();
        assert!(foreign.to_string().contains("theirs"));
        let newer = parse(r#"{"format": "ours", "version": 2}"#).unwrap_err();
        assert!(newer.to_string().contains("version 2"));
    }
}

//! A program's inputs, as the command line or the Spark job gives them.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context};
use clap::{Args, ValueEnum};
use serde::Deserialize;
use shardspark_bridge::{files, guest::one_line};
use shardspark_openvm::{Failure, Result};

#[derive(Args)]
pub struct Inputs {
    /// The bytes of one input. Repeat it for more
    #[arg(long, value_name = "FILE")]
    stdin: Vec<PathBuf>,
    /// What --stdin holds [default: bytes, but an input file of `cargo openvm` needs this option]
    #[arg(long, value_enum, value_name = "FORMAT")]
    stdin_format: Option<Format>,
    /// As for `cargo openvm`: one input in hexadecimal, or a JSON file that lists them
    #[arg(long, value_name = "HEX|FILE", conflicts_with_all = ["stdin", "stdin_format"])]
    input: Option<PathBuf>,
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Each file is one input
    Bytes,
    /// Each file holds what --input takes
    Openvm,
}

/// An input file of `cargo openvm`.
#[derive(Deserialize)]
struct Listing {
    input: Vec<String>,
}

impl Inputs {
    pub fn read(&self) -> Result<Vec<Vec<u8>>> {
        let Some(argument) = &self.input else {
            let named = self.stdin.iter().map(|path| Ok((path.clone(), files::read(path)?)));
            return decode_files(named.collect::<Result<_>>()?, self.stdin_format);
        };
        // As in `cargo openvm`, what can be decoded is never taken for a path.
        let text = argument.to_string_lossy();
        if decode(&text).is_ok() || is_meant_as_digits(&text) && !argument.exists() {
            return decode_file(Path::new("--input"), text.as_bytes());
        }
        decode_file(argument, &files::read(argument)?)
    }
}

/// Takes the files' names and bytes.
pub fn decode_files(
    files: Vec<(PathBuf, Vec<u8>)>,
    format: Option<Format>,
) -> Result<Vec<Vec<u8>>> {
    let mut inputs = Vec::new();
    for (name, bytes) in files {
        match format {
            Some(Format::Openvm) => inputs.extend(decode_file(&name, &bytes)?),
            None if listed(&bytes).is_ok_and(|items| items.iter().all(|item| is_hex(item))) => {
                return Err(Failure::Input(format!(
                    "{} is an input file of `cargo openvm`. Add --stdin-format openvm for the \
                     inputs that it lists, or --stdin-format bytes for its text as one input.",
                    name.display()
                )));
            }
            _ => inputs.push(bytes),
        }
    }
    Ok(inputs)
}

/// A listing, or the digits of one input.
fn decode_file(name: &Path, bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
    let name = name.display();
    match str::from_utf8(bare(bytes)) {
        Ok(text) if is_meant_as_digits(text) => {
            decode(text).map(|one| vec![one]).map_err(|cause| {
                Failure::Input(format!(
                "{name} is no input of `cargo openvm`: {cause}. Write 0x01 and then the bytes in \
                 hexadecimal."
            ))
            })
        }
        _ => decode_listing(bytes).map_err(|cause| {
            Failure::Input(format!(
                "{name} is not an input file of `cargo openvm`: {}. Write it as \
                 {{\"input\": [\"0x01...\"]}}, or give its bytes with --stdin.",
                one_line(format!("{cause:#}"))
            ))
        }),
    }
}

/// Without what an editor adds to a text.
fn bare(bytes: &[u8]) -> &[u8] {
    files::unmarked(bytes).trim_ascii()
}

fn listed(json: &[u8]) -> anyhow::Result<Vec<String>> {
    // Serde would also take an array for a struct.
    ensure!(bare(json).starts_with(b"{"), "it is no JSON object");
    Ok(serde_json::from_slice::<Listing>(bare(json))?.input)
}

fn decode_listing(json: &[u8]) -> anyhow::Result<Vec<Vec<u8>>> {
    let items = listed(json)?.into_iter().zip(1..);
    items.map(|(item, number)| decode(&item).with_context(|| format!("input {number}"))).collect()
}

fn digits(item: &str) -> &str {
    item.strip_prefix("0x").or(item.strip_prefix("0X")).unwrap_or(item)
}

fn is_meant_as_digits(text: &str) -> bool {
    digits(text) != text || !text.is_empty() && is_hex(text)
}

fn is_hex(item: &str) -> bool {
    digits(item).bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// After 01 come bytes, and after 02 field elements, as little-endian words.
fn decode(item: &str) -> anyhow::Result<Vec<u8>> {
    let Ok(bytes) = hex::decode(digits(item)) else {
        bail!("it is not an even number of hexadecimal digits");
    };
    match bytes.split_first() {
        Some((1, bytes)) => Ok(bytes.to_vec()),
        Some((2, words)) => (words.chunks(4))
            .map(|word| match word {
                &[byte, 0, 0, 0] => Ok(byte),
                [_, _, _, _] => {
                    bail!("it has an element above 255, and a program reads only bytes")
                }
                _ => bail!("its last field element has fewer than 4 bytes"),
            })
            .collect(),
        _ => bail!("it starts with neither 01, for bytes, nor 02, for field elements"),
    }
}

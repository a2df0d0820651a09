//! What `verify` prints once it has accepted a folder.

use std::{
    collections::HashMap,
    fmt::{self, Display},
};

use anyhow::Context;

use crate::{files, guest::one_line, links::NUMBERING};

const SHOWN_BYTES: usize = 1024;

pub struct Statement {
    /// Whose verifier accepted.
    pub system: &'static str,
    pub shards: usize,
    pub key_digest: String,
    pub security_bits: usize,
    pub claim: Claim,
}

pub enum Claim {
    /// A program ran to its end, with the exit code 0.
    Run { program_key: String, output: Output },
    /// Each shard shows these.
    Shards(Vec<PublicValues>),
}

pub enum Output {
    Proved(Vec<u8>),
    /// The folder lacks the bytes of this committed digest.
    Absent(Vec<u8>),
    /// The proofs have no digest of it, and the folder has no path to it in the memory.
    Unprovable,
}

/// A shard's, under names from the caller's own file.
#[derive(Clone)]
pub struct PublicValues {
    names: Vec<String>,
    values: Vec<u32>,
}

impl PublicValues {
    pub fn new(names: &[String], values: impl Iterator<Item = u32>) -> Self {
        Self { names: names.to_vec(), values: values.collect() }
    }

    pub(crate) fn get(&self, index: usize) -> anyhow::Result<u32> {
        self.values.get(index).copied().with_context(|| format!("a shard lacks public[{index}]"))
    }

    /// One that has no name of its own is called `public[i]`.
    pub(crate) fn name(&self, index: usize) -> String {
        let name = self.names.get(index).filter(|name| !name.is_empty());
        name.map_or_else(|| format!("public[{index}]"), one_line)
    }
}

pub fn hex(bytes: &[u8]) -> String {
    String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")))
}

impl Display for Statement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { system, shards, key_digest, security_bits, claim } = self;
        let plural = if *shards == 1 { "" } else { "s" };
        writeln!(out, "{system} accepts {shards} shard{plural} under key {key_digest}")?;
        if let Claim::Run { program_key, output } = claim {
            writeln!(out, "  program key  {program_key}\n  output       {output}")?;
        }
        writeln!(out, "  security     {security_bits} bits")?;
        if let Claim::Shards(shards) = claim {
            let shown = shards.iter().enumerate().filter(|(_, all)| !all.values.is_empty());
            for (shard, values) in shown {
                writeln!(out, "Shard {shard} shows {values}")?;
            }
        }
        Ok(())
    }
}

impl Display for Output {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Proved(bytes) if bytes.is_empty() => out.write_str("empty"),
            Self::Proved(bytes) if bytes.len() > SHOWN_BYTES => {
                let (head, length) = (hex(&bytes[..SHOWN_BYTES]), bytes.len());
                write!(out, "{head}... ({length} bytes, all in {})", files::OUTPUT)
            }
            Self::Proved(bytes) => out.write_str(&hex(bytes)),
            Self::Absent(digest) => write!(
                out,
                "absent: the folder has no {}; the program committed to the digest {}",
                files::OUTPUT,
                hex(digest)
            ),
            Self::Unprovable => {
                out.write_str("not proved: these proofs do not open the memory that holds it")
            }
        }
    }
}

impl Display for PublicValues {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut pairs, mut earlier) = (Vec::new(), HashMap::new());
        for (index, value) in self.values.iter().enumerate() {
            let name = self.name(index);
            // Each of OpenVM's chips has its own copy of the values that it reads.
            match earlier.get(&name).copied() {
                _ if NUMBERING.contains(&name.as_str()) => {}
                Some(copy) if copy == value => {}
                Some(_) => pairs.push(format!("public[{index}] = {value}")),
                None => {
                    pairs.push(format!("{name} = {value}"));
                    earlier.insert(name, value);
                }
            }
        }
        out.write_str(&pairs.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn says_when_an_output_is_empty_or_shown_in_part() {
        let shown = |length| Output::Proved(vec![10; length]).to_string();
        assert_eq!(shown(0), "empty");
        assert_eq!(shown(1024), "0a".repeat(1024));
        assert_eq!(shown(1025), "0a".repeat(1024) + "... (1025 bytes, all in output.bin)");
    }

    #[test]
    fn shows_equal_copies_once_and_hides_no_other_value() {
        let names = ["a", "", "a", "a", "\x1b"].map(String::from);
        assert_eq!(
            PublicValues::new(&names, [1, 2, 1, 3, 4, 5].into_iter()).to_string(),
            r"a = 1, public[1] = 2, public[3] = 3, \u{1b} = 4, public[5] = 5"
        );
    }
}

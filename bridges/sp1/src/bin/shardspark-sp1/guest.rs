//! A program and its input, as the command line or the Spark job gives them.

use std::{
    num::NonZeroU64,
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::{Args, ValueEnum};
use elf::{abi::PT_LOAD, endian::LittleEndian, ElfBytes};
use serde::Deserialize;
use shardspark_bridge::{
    failure::{attempt, Failure, Result},
    files,
    guest::{ensure_built_for, Zkvm, DEFAULT_MAX_CYCLES},
};
use shardspark_sp1::{memory_limit, Code, Stop};
use sp1_core_executor::Program;
use sp1_core_machine::io::SP1Stdin;

use crate::sp1;

#[derive(Args)]
pub struct Guest {
    /// The program, a 64-bit RISC-V ELF file
    #[arg(long, value_name = "FILE")]
    pub elf: PathBuf,
    /// One buffer of the program's input. Repeat it for more buffers, in the order of reading
    #[arg(long, value_name = "FILE")]
    stdin: Vec<PathBuf>,
    /// What --stdin holds [default: bytes, but a whole SP1Stdin needs this option]
    #[arg(long, value_enum, value_name = "FORMAT")]
    stdin_format: Option<Format>,
    /// Stop a program that has not halted after this many cycles
    #[arg(long, value_name = "N", default_value_t = NonZeroU64::new(DEFAULT_MAX_CYCLES).unwrap())]
    pub max_cycles: NonZeroU64,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Each file is one buffer
    Bytes,
    /// The one file is an SP1Stdin in bincode
    Sp1,
}

pub struct Executable {
    elf: Vec<u8>,
    pub code: Code,
}

impl Guest {
    pub fn executable(&self) -> Result<Executable> {
        Executable::new(&self.elf, files::read(&self.elf)?)
    }

    pub fn inputs(&self) -> Result<Vec<Vec<u8>>> {
        let named = self.stdin.iter().map(|path| Ok((path.clone(), files::read(path)?)));
        inputs(named, self.stdin_format)
    }
}

impl Executable {
    /// `name` is what messages call the file, here and below.
    pub fn new(name: &Path, elf: Vec<u8>) -> Result<Self> {
        Ok(Self { code: Code::new(parse(name, &elf)?), elf })
    }

    pub fn explain(&self, name: &Path, stop: Stop, last_words: &str) -> Failure {
        match stop {
            Stop::Fault(fault) => fault.failure(name.display(), &self.elf, last_words),
            Stop::Failure(failure) => failure,
        }
    }
}

/// Takes each --stdin's name and bytes, and gives the buffers that the program reads.
pub fn inputs(
    files: impl ExactSizeIterator<Item = Result<(PathBuf, Vec<u8>)>>,
    format: Option<Format>,
) -> Result<Vec<Vec<u8>>> {
    if format == Some(Format::Sp1) && files.len() != 1 {
        return Err(Failure::Input(format!(
            "--stdin-format sp1 takes exactly one --stdin, and there are {}. An SP1Stdin holds all \
             of a program's buffers.",
            files.len()
        )));
    }
    let mut inputs = Vec::new();
    for file in files {
        let (name, bytes) = file?;
        inputs.extend(buffers(&name, bytes, format)?);
    }
    Ok(inputs)
}

pub fn load_program(elf: &Path) -> Result<Arc<Program>> {
    parse(elf, &files::read(elf)?)
}

fn parse(name: &Path, elf: &[u8]) -> Result<Arc<Program>> {
    let name = name.display();
    let refuse = |cause: &str, remedy: &str| {
        Failure::Input(format!(
            "{name} is not a program that this bridge can run: {cause}. {remedy}"
        ))
    };
    ensure_built_for(Zkvm::Sp1, &name, elf)?;
    // SP1's loader fills a hash map with every word of them.
    if segment_bytes(elf) > memory_limit() {
        return Err(refuse(
            &format!("its segments need more than {} MiB of memory", memory_limit() >> 20),
            "Make its static data smaller, or set MEMORY_LIMIT in the environment to more bytes.",
        ));
    }
    let program = attempt(|| Program::from(elf))
        .map_err(|cause| refuse(&cause, "Build it for SP1 6, as RV64IM."))?;
    if program.enable_untrusted_programs {
        return Err(refuse(
            "it asks for mprotect, and Shardspark has no chips that protect pages",
            "Build it without sp1-zkvm's untrusted_programs feature, or prove it with SP1's SDK.",
        ));
    }
    Ok(Arc::new(program))
}

fn segment_bytes(elf: &[u8]) -> u64 {
    let segments = ElfBytes::<LittleEndian>::minimal_parse(elf).ok().and_then(|e| e.segments());
    let loaded = segments.into_iter().flatten().filter(|segment| segment.p_type == PT_LOAD);
    loaded.fold(0, |sum, segment| sum.saturating_add(segment.p_memsz))
}

fn buffers(name: &Path, bytes: Vec<u8>, format: Option<Format>) -> Result<Vec<Vec<u8>>> {
    if format == Some(Format::Bytes) {
        return Ok(vec![bytes]);
    }
    let name = name.display();
    Err(Failure::Input(match (format, sp1::decode::<SP1Stdin>(&bytes)) {
        (None, Err(_)) => return Ok(vec![bytes]),
        (None, Ok(_)) => format!(
            "{name} can be read in two ways, because it is a whole SP1Stdin. Add --stdin-format sp1 \
             to give the program the buffers in it, or --stdin-format bytes to give it the file as \
             one buffer."
        ),
        (_, Err(_)) => format!(
            "{name} is not a whole SP1Stdin of SP1 6, in bincode. Save it again, or use \
             --stdin-format bytes to give the program the file as one buffer."
        ),
        (_, Ok(stdin)) if stdin.proofs.is_empty() => return Ok(stdin.buffer),
        (_, Ok(_)) => format!(
            "{name} holds proofs, which no core proof can verify. Prove this program with SP1's SDK."
        ),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn never_guesses_what_an_input_is() {
        let read = |bytes: &[u8], format| {
            buffers(Path::new("in"), bytes.to_vec(), format).map_err(|failure| failure.to_string())
        };
        let mut stdin = SP1Stdin::from(b"one");
        stdin.write_slice(b"two");
        let whole = sp1::encode(&stdin);

        assert_eq!(read(&whole, Some(Format::Sp1)).unwrap(), stdin.buffer);
        for ambiguous in [&whole[..], &[0; 24]] {
            assert_eq!(read(ambiguous, Some(Format::Bytes)).unwrap(), [ambiguous]);
            let refusal = read(ambiguous, None).unwrap_err();
            assert!(refusal.contains("-format sp1") && refusal.contains("-format bytes"));
        }
        let longer = [&whole[..], &[0]].concat();
        for other in (0..whole.len()).map(|length| &whole[..length]).chain([&longer[..]]) {
            assert!(read(other, Some(Format::Sp1)).unwrap_err().contains("not a whole SP1Stdin"));
            assert_eq!(read(other, None).unwrap(), [other]);
        }
    }
}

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

use crate::{
    given::{self, Enclosed},
    sp1,
};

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
    /// A batch holds no proofs, so this is only refused.
    #[arg(long, hide = true)]
    proof: Vec<PathBuf>,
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

/// What the --stdin files hold.
#[derive(Default)]
pub struct Inputs {
    pub buffers: Vec<Vec<u8>>,
    pub proofs: Option<Enclosed>,
}

pub struct Executable {
    pub elf: Vec<u8>,
    pub code: Code,
}

impl Guest {
    pub fn executable(&self) -> Result<Executable> {
        Executable::new(&self.elf, files::read(&self.elf)?)
    }

    pub fn inputs(&self) -> Result<Vec<Vec<u8>>> {
        let named = self.stdin.iter().map(|path| Ok((path.clone(), files::read(path)?)));
        let inputs = inputs(named, self.stdin_format)?;
        inputs.ensure_no_proofs(self.proof.first())?;
        Ok(inputs.buffers)
    }
}

impl Inputs {
    /// For a run that is to have core proofs alone.
    pub fn ensure_no_proofs(&self, first_proof_file: Option<&PathBuf>) -> Result<()> {
        let source = first_proof_file.or(self.proofs.as_ref().map(|(stdin, _)| stdin));
        source.map_or(Ok(()), |file| Err(given::unwanted(file)))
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

/// Takes each --stdin's name and bytes.
pub fn inputs(
    files: impl ExactSizeIterator<Item = Result<(PathBuf, Vec<u8>)>>,
    format: Option<Format>,
) -> Result<Inputs> {
    if format == Some(Format::Sp1) && files.len() != 1 {
        return Err(Failure::Input(format!(
            "--stdin-format sp1 takes exactly one --stdin, and there are {}. An SP1Stdin holds all \
             of a program's buffers.",
            files.len()
        )));
    }
    let mut inputs = Inputs::default();
    for file in files {
        let (name, bytes) = file?;
        let SP1Stdin { buffer, proofs, .. } = contents(&name, bytes, format)?;
        inputs.buffers.extend(buffer);
        if !proofs.is_empty() {
            inputs.proofs = Some((name, proofs.into_iter().map(|(proof, _)| proof).collect()));
        }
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

fn contents(name: &Path, bytes: Vec<u8>, format: Option<Format>) -> Result<SP1Stdin> {
    let one_buffer = |bytes| Ok(SP1Stdin { buffer: vec![bytes], ..SP1Stdin::new() });
    if format == Some(Format::Bytes) {
        return one_buffer(bytes);
    }
    let name = name.display();
    Err(Failure::Input(match (format, sp1::decode::<SP1Stdin>(&bytes)) {
        (None, Err(_)) => return one_buffer(bytes),
        (None, Ok(_)) => format!(
            "{name} can be read in two ways, because it is a whole SP1Stdin. Add --stdin-format sp1 \
             to give the program the buffers in it, or --stdin-format bytes to give it the file as \
             one buffer."
        ),
        (_, Err(_)) => format!(
            "{name} is not a whole SP1Stdin of SP1 6, in bincode. Save it again, or use \
             --stdin-format bytes to give the program the file as one buffer."
        ),
        (_, Ok(stdin)) => return Ok(stdin),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn never_guesses_what_an_input_is() {
        let read = |bytes: &[u8], format| {
            let stdin = contents(Path::new("in"), bytes.to_vec(), format);
            stdin.map(|stdin| stdin.buffer).map_err(|failure| failure.to_string())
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

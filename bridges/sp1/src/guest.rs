//! A program and its input, as the command line names them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::{Args, ValueEnum};
use shardspark_bridge::{
    failure::{attempt, Failure, Result},
    files,
};
use shardspark_sp1::StoreError;
use sp1_core_executor::Program;
use sp1_core_machine::io::SP1Stdin;

use crate::sp1;

#[derive(Args)]
pub struct Guest {
    /// The program, a 64-bit RISC-V ELF file
    #[arg(long, value_name = "FILE")]
    pub elf: PathBuf,
    /// The program's input
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    /// What that file holds
    #[arg(long, value_enum, default_value_t = Format::Auto)]
    stdin_format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// An SP1Stdin if the whole file is one, and otherwise bytes
    Auto,
    /// The one input buffer
    Bytes,
    /// An SP1Stdin in bincode
    Sp1,
}

impl Guest {
    pub fn inputs(&self) -> Result<Vec<Vec<u8>>> {
        let Some(path) = &self.stdin else { return Ok(Vec::new()) };
        buffers(files::read(path)?, self.stdin_format)
            .map_err(|cause| Failure::unreadable(path, cause))
    }

    pub fn failure(&self, error: anyhow::Error) -> Failure {
        match error.downcast::<StoreError>() {
            Ok(error) => error.into(),
            Err(cause) => Failure::Input(format!(
                "{} failed: {cause}. Check the program and its --stdin.",
                self.elf.display()
            )),
        }
    }
}

pub fn load_program(elf: &Path) -> Result<Arc<Program>> {
    let bytes = files::read(elf)?;
    let refuse = |cause: &str| {
        Failure::Input(format!(
            "{} is not a program that this bridge can run: {cause}. Build it for SP1, as RV64IM.",
            elf.display()
        ))
    };
    let program = attempt(|| Program::from(&bytes)).map_err(|cause| refuse(&cause))?;
    if program.enable_untrusted_programs {
        return Err(refuse("it needs SP1's mprotect feature"));
    }
    Ok(Arc::new(program))
}

fn buffers(bytes: Vec<u8>, format: Format) -> anyhow::Result<Vec<Vec<u8>>> {
    let stdin = match (format, sp1::decode::<SP1Stdin>(&bytes)) {
        (Format::Bytes, _) | (Format::Auto, Err(_)) => return Ok(vec![bytes]),
        (Format::Sp1, Err(cause)) => anyhow::bail!("it is no SP1Stdin ({cause})"),
        (_, Ok(stdin)) => stdin,
    };
    anyhow::ensure!(stdin.proofs.is_empty(), "it holds proofs, which no core proof can verify");
    Ok(stdin.buffer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_an_sp1_stdin_only_whole_or_when_told() {
        let mut stdin = SP1Stdin::from(b"one");
        stdin.write_slice(b"two");
        let whole = sp1::encode(&stdin);
        let cut = whole[..whole.len() - 1].to_vec();

        assert_eq!(buffers(whole.clone(), Format::Auto).unwrap(), stdin.buffer);
        assert_eq!(buffers(whole.clone(), Format::Sp1).unwrap(), stdin.buffer);
        assert_eq!(buffers(whole.clone(), Format::Bytes).unwrap(), [whole]);
        assert!(buffers(cut.clone(), Format::Sp1).is_err());
        assert_eq!(buffers(cut.clone(), Format::Auto).unwrap(), [cut]);
    }
}

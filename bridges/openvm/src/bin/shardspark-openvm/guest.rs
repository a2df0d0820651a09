//! A program's ELF file or `.vmexe`, as OpenVM's instructions.

use std::{mem, path::Path};

use elf::{
    abi::{ELFMAGIC, PT_LOAD},
    endian::LittleEndian,
    ElfBytes,
};
use openvm_circuit::arch::instructions::{
    exe::VmExe, instruction::Instruction, LocalOpcode, SystemOpcode,
};
use openvm_sdk_config::{SdkVmConfig, TranspilerConfig};
use openvm_transpiler::{
    elf::Elf, openvm_platform::memory::MEM_SIZE, transpiler::Transpiler, FromElf,
};
use shardspark_bridge::{
    failure::attempt,
    guest::{ensure_built_for, Fault, Zkvm},
};
use shardspark_openvm::{Failure, Result, F};

use crate::{configuration::Configuration, foreign, program::Executors, vmexe};

const NO_PROGRAM: &str = "it is not an ELF file, nor a whole .vmexe file of OpenVM 2.0. Name a \
                          file that `cargo openvm build` or the linker wrote.";

pub struct Guest {
    /// It names the functions. A `.vmexe` has none, and leaves it empty.
    pub elf: Vec<u8>,
    /// RISC-V's encoding of each instruction. In OpenVM 2.0, every instruction has one word.
    pub words: Vec<u32>,
}

impl Guest {
    /// `path`, here and below, is what messages call the file.
    pub fn new(
        path: &Path,
        file: Vec<u8>,
        configuration: &Configuration,
        executors: &Executors,
    ) -> Result<(Self, VmExe<F>)> {
        let refuse = |why: String| {
            let path = path.display();
            Failure::Input(format!("{path} is not a program that this bridge can run: {why}"))
        };
        let (guest, mut executable, claimed) = if file.starts_with(&ELFMAGIC) {
            ensure_built_for(Zkvm::OpenVm, path.display(), &file)?;
            let (words, executable) = decode(&file).map_err(refuse)?;
            (Self { elf: file, words }, executable, None)
        } else {
            let (words, executable, claimed) =
                vmexe::decode(&file).ok_or_else(|| refuse(NO_PROGRAM.to_owned()))?;
            (Self { elf: Vec::new(), words }, executable, Some(claimed))
        };
        transpile(&guest.words, &configuration.vm, executors, &mut executable).map_err(
            |unknown| {
                refuse(foreign::explain(
                    &guest,
                    executable.program.pc_base,
                    &unknown,
                    configuration,
                ))
            },
        )?;
        if claimed.is_some_and(|claimed| !claimed.is(&executable.program)) {
            return Err(refuse(NO_PROGRAM.to_owned()));
        }
        Ok((guest, executable))
    }

    pub fn failure(&self, path: &Path, fault: &Fault, last_words: &str) -> Failure {
        fault.failure(path.display(), &self.elf, last_words)
    }
}

/// The words of the code, and an executable that has all but its instructions.
fn decode(elf: &[u8]) -> std::result::Result<(Vec<u32>, VmExe<F>), String> {
    if let Some(end) = image_end(elf).filter(|&end| end > MEM_SIZE as u64) {
        return Err(format!(
            "its code and data reach address {end:#x}, and OpenVM's memory is {} MiB, up to \
             {MEM_SIZE:#x}. Make its static data smaller, or link it at a lower address.",
            MEM_SIZE >> 20
        ));
    }
    let relink = |cause: String| format!("{cause}. Link it again, as `cargo openvm build` does.");
    let mut decoded = attempt(|| Elf::decode(elf, MEM_SIZE as u32)).map_err(relink)?;
    let words = mem::take(&mut decoded.instructions);
    if words.is_empty() {
        return Err(relink("it has no code".to_owned()));
    }
    Ok((words, attempt(|| VmExe::from_elf(decoded, Transpiler::new())).map_err(relink)?))
}

fn image_end(elf: &[u8]) -> Option<u64> {
    let segments = ElfBytes::<LittleEndian>::minimal_parse(elf).ok()?.segments()?;
    let loaded = segments.iter().filter(|segment| segment.p_type == PT_LOAD && segment.p_memsz > 0);
    loaded.map(|segment| segment.p_vaddr + segment.p_memsz).max()
}

/// Goes word by word, since OpenVM does not say where it stopped. Fails with the indices of the
/// words that the machine lacks.
fn transpile(
    words: &[u32],
    config: &SdkVmConfig,
    executors: &Executors,
    executable: &mut VmExe<F>,
) -> std::result::Result<(), Vec<usize>> {
    let (transpiler, mut unknown) = (config.transpiler(), Vec::new());
    let runs = |instruction: &Instruction<F>| {
        instruction.opcode == SystemOpcode::TERMINATE.global_opcode()
            || executors.instruction_lookup.contains_key(&instruction.opcode)
    };
    for (index, &word) in words.iter().enumerate() {
        match attempt(|| transpiler.transpile(&[word])).as_deref() {
            Ok([Some(instruction)]) if runs(instruction) => {
                executable.program.push_instruction(instruction.clone());
            }
            _ => unknown.push(index),
        }
    }
    unknown.is_empty().then_some(()).ok_or(unknown)
}

//! A program's ELF file, as OpenVM's instructions.

use std::{mem, path::Path};

use elf::{abi::PT_LOAD, endian::LittleEndian, ElfBytes};
use openvm_circuit::arch::instructions::exe::VmExe;
use openvm_rv32im_transpiler::{
    Rv32ITranspilerExtension, Rv32IoTranspilerExtension, Rv32MTranspilerExtension,
};
use openvm_transpiler::{
    elf::Elf, openvm_platform::memory::MEM_SIZE, transpiler::Transpiler, FromElf,
};
use shardspark_bridge::{
    failure::attempt,
    guest::{ensure_built_for, Fault, Zkvm},
};
use shardspark_openvm::{Failure, Result, F};

use crate::foreign;

pub struct Guest {
    pub elf: Vec<u8>,
    /// RISC-V's encoding of each instruction.
    pub words: Vec<u32>,
}

impl Guest {
    /// `path`, here and below, is what messages call the file.
    pub fn new(path: &Path, elf: Vec<u8>) -> Result<(Self, VmExe<F>)> {
        ensure_built_for(Zkvm::OpenVm, path.display(), &elf)?;
        let refuse = |why: String| {
            let path = path.display();
            Failure::Input(format!("{path} is not a program that this bridge can run: {why}"))
        };
        let (words, mut executable) = decode(&elf).map_err(refuse)?;
        transpile(&words, &mut executable).map_err(|unknown| {
            refuse(foreign::explain(&elf, executable.program.pc_base, &words, &unknown))
        })?;
        Ok((Self { elf, words }, executable))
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
/// words that it does not know.
fn transpile(words: &[u32], executable: &mut VmExe<F>) -> std::result::Result<(), Vec<usize>> {
    let transpiler = Transpiler::new()
        .with_extension(Rv32ITranspilerExtension)
        .with_extension(Rv32MTranspilerExtension)
        .with_extension(Rv32IoTranspilerExtension);
    let mut unknown = Vec::new();
    for (index, &word) in words.iter().enumerate() {
        match attempt(|| transpiler.transpile(&[word])).as_deref() {
            Ok([Some(instruction)]) => executable.program.push_instruction(instruction.clone()),
            _ => unknown.push(index),
        }
    }
    unknown.is_empty().then_some(()).ok_or(unknown)
}

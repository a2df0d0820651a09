//! What an ELF file says of itself.

use std::fmt::Display;

use elf::{
    abi::{EM_AARCH64, EM_RISCV, EM_X86_64, ET_EXEC},
    endian::AnyEndian,
    file::Class,
    ElfBytes,
};

use crate::failure::{Failure, Result};

#[derive(Clone, Copy)]
pub enum Zkvm {
    Sp1,
    OpenVm,
}

/// Refuses a file that is no RISC-V executable of the zkVM's word size.
pub fn ensure_built_for(zkvm: Zkvm, name: impl Display, elf: &[u8]) -> Result<()> {
    let rebuild = match zkvm {
        Zkvm::Sp1 => "Build it for SP1 6, as RV64IM.",
        Zkvm::OpenVm => "Build it for OpenVM 2.0, as RV32IM.",
    };
    let refuse = |cause: &str, remedy: &str| {
        Failure::Input(format!(
            "{name} is not a program that this bridge can run: {cause}. {remedy}"
        ))
    };
    if !elf.starts_with(b"\x7fELF") {
        return Err(refuse("it is not an ELF file", "Name the file that the linker wrote."));
    }
    let header = ElfBytes::<AnyEndian>::minimal_parse(elf)
        .map_err(|_| refuse("it is damaged or cut short", "Copy it or build it again."))?
        .ehdr;
    Err(match (header.e_machine, header.class, zkvm) {
        (EM_RISCV, Class::ELF32, Zkvm::Sp1) => refuse(
            "it is a 32-bit program, for OpenVM or for SP1 5 and earlier",
            "Give it to shardspark-openvm, or build it again with SP1 6, as RV64IM.",
        ),
        (EM_RISCV, Class::ELF64, Zkvm::OpenVm) => refuse(
            "it is a 64-bit program, such as SP1 6 runs",
            "Give it to shardspark-sp1, or build it again with OpenVM 2.0, as RV32IM.",
        ),
        (EM_RISCV, ..) if header.endianness == AnyEndian::Big => {
            refuse("it is big-endian", rebuild)
        }
        (EM_RISCV, ..) if header.e_type != ET_EXEC => {
            refuse("it is an object file or a library", "Link it as a static executable.")
        }
        (EM_RISCV, ..) => return Ok(()),
        (EM_X86_64, ..) => refuse("it is for x86-64, not for RISC-V", rebuild),
        (EM_AARCH64, ..) => refuse("it is for ARM64, not for RISC-V", rebuild),
        _ => refuse("it is for another processor than RISC-V", rebuild),
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn example() -> Vec<u8> {
        fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/openvm/guest.elf")).unwrap()
    }

    #[test]
    fn says_what_a_foreign_file_is() {
        let refusal = |zkvm, elf: &[u8]| ensure_built_for(zkvm, "a", elf).unwrap_err().to_string();
        let mut elf = example();
        ensure_built_for(Zkvm::OpenVm, "a", &elf).unwrap();
        assert!(refusal(Zkvm::Sp1, &elf).contains("32-bit program, for OpenVM or for SP1 5"));
        assert!(refusal(Zkvm::OpenVm, &elf[..100]).contains("cut short"));
        assert!(refusal(Zkvm::OpenVm, b"text").contains("not an ELF file"));
        elf[18] = EM_X86_64 as u8;
        assert!(refusal(Zkvm::OpenVm, &elf).contains("x86-64"));
    }
}

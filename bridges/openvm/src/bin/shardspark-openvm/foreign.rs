//! Says what an instruction that a machine lacks is, and what to do about it.

use std::collections::BTreeSet;

use elf::{endian::LittleEndian, ElfBytes};
use shardspark_bridge::guest::function_at;

use crate::{
    configuration::{tables, Configuration},
    guest::Guest,
    moduli,
};

const CUSTOM_0: u32 = 0x0b;
const CUSTOM_1: u32 = 0x2b;
const OP: u32 = 0x33;
const EF_RISCV_RVC: u32 = 1;

/// `unknown` has at least one index into the guest's words, which start at `pc_base`.
pub fn explain(
    guest: &Guest,
    pc_base: u32,
    unknown: &[usize],
    configuration: &Configuration,
) -> String {
    let Guest { elf, words } = guest;
    let (word, pc) = (words[unknown[0]], u64::from(pc_base) + 4 * unknown[0] as u64);
    let function = function_at(elf, pc).map(|name| format!(", in {name}")).unwrap_or_default();
    let place = format!("at pc {pc:#x}{function}");
    let rebuild = "Build it for RV32IM alone, as `cargo openvm build` and `-march=rv32im` do.";
    if is_compressed(elf) {
        return format!("it has compressed instructions, which OpenVM lacks. {rebuild}");
    }
    let lacked =
        |word| table_of(word).filter(|&it| !tables(&configuration.vm).contains(&(it, true)));
    if lacked(word).is_some() {
        let names = unknown.iter().filter_map(|&index| lacked(words[index])).collect();
        return lacked_tables(&names, &place, configuration);
    }
    if let Some(sentences) = unlisted_modulus(word, &place, configuration) {
        return sentences;
    }
    match word & 0x7f {
        0x2f => format!("it has an atomic instruction {place}, which OpenVM lacks. {rebuild}"),
        0x07 | 0x27 | 0x43 | 0x47 | 0x4b | 0x4f | 0x53 => {
            format!("it has a floating-point instruction {place}, which OpenVM lacks. {rebuild}")
        }
        _ => format!(
            "the word {word:#010x} {place} is no instruction of OpenVM 2.0. Build it for that \
             release, as RV32IM, and keep data out of its executable segment."
        ),
    }
}

fn lacked_tables(names: &BTreeSet<&str>, place: &str, configuration: &Configuration) -> String {
    if names.contains("deferral") {
        return "it uses OpenVM's extension deferral, and Shardspark proves no deferrals. Prove it \
                with OpenVM's SDK."
            .to_owned();
    }
    let plural = if names.len() > 1 { "s" } else { "" };
    let list = |show: fn(&&str) -> String| Vec::from_iter(names.iter().map(show)).join(", ");
    let (bare, tables) = (list(|it| (*it).to_owned()), list(|it| format!("[app_vm_config.{it}]")));
    let cause = format!("it uses OpenVM's extension{plural} {bare}, first {place}");
    match &configuration.name {
        Some(file) => format!(
            "{cause}, which {} lacks. Add the table{plural} {tables}, or name the openvm.toml that \
             the program was built with.",
            file.display()
        ),
        None => format!(
            "{cause}. Add --config with its openvm.toml, which needs the table{plural} {tables}."
        ),
    }
}

/// The upper four bits of funct7 are the modulus's index.
fn unlisted_modulus(word: u32, place: &str, configuration: &Configuration) -> Option<String> {
    let (table, number) = (table_of(word)?, 1 + (word >> 28) as usize);
    let (noun, listed) = match table {
        "modular" => ("modulus", moduli::of_integers(&configuration.vm).len()),
        "fp2" => ("modulus", moduli::of_fp2(&configuration.vm).len()),
        "ecc" => ("curve", moduli::of_curves(&configuration.vm).len()),
        _ => return None,
    };
    let file = configuration.name.as_ref()?.display();
    (number > listed).then(|| {
        format!(
            "it uses {noun} {number} of the table {table} {place}, and {file} lists {listed}. Name \
             the openvm.toml that the program was built with."
        )
    })
}

fn is_compressed(elf: &[u8]) -> bool {
    ElfBytes::<LittleEndian>::minimal_parse(elf)
        .is_ok_and(|file| file.ehdr.e_flags & EF_RISCV_RVC != 0)
}

/// By opcode, funct3 and funct7. The names are those of the tables in `openvm.toml`.
pub fn table_of(word: u32) -> Option<&'static str> {
    Some(match (word & 0x7f, (word >> 12) & 7, word >> 25) {
        (OP, _, 1) => "rv32m",
        (CUSTOM_0, 1 | 2, _) => "io",
        (CUSTOM_0, 4, 0 | 1) => "keccak",
        (CUSTOM_0, 4, 2 | 3) => "sha2",
        (CUSTOM_0, 5 | 6, _) => "bigint",
        (CUSTOM_1, 0, _) => "modular",
        (CUSTOM_1, 1, _) => "ecc",
        (CUSTOM_1, 2, _) => "fp2",
        (CUSTOM_1, 3, _) => "pairing",
        (CUSTOM_1, 7, _) => "deferral",
        _ => return None,
    })
}

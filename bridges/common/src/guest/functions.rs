//! The functions that an ELF file's symbols name.

use std::ops::Range;

use elf::{abi::STT_FUNC, endian::AnyEndian, ElfBytes};
use rustc_demangle::demangle;

use super::one_line;

const MAX_NAME_BYTES: usize = 300;

/// The printable name of the function that holds `pc`, if the file has symbols.
pub fn function_at(elf: &[u8], pc: u64) -> Option<String> {
    Functions::of(elf).at(pc)
}

/// Their addresses and mangled names, by their start.
pub struct Functions<'a>(Vec<(Range<u64>, &'a str)>);

impl<'a> Functions<'a> {
    /// There are none if the file has no symbols.
    pub fn of(elf: &'a [u8]) -> Self {
        let file = ElfBytes::<AnyEndian>::minimal_parse(elf).ok();
        let Some((symbols, names)) = file.and_then(|file| file.symbol_table().ok()?) else {
            return Self(Vec::new());
        };
        let mut functions: Vec<_> = (symbols.iter())
            .filter(|symbol| symbol.st_symtype() == STT_FUNC && symbol.st_size > 0)
            .filter_map(|symbol| {
                let end = symbol.st_value.saturating_add(symbol.st_size);
                Some((symbol.st_value..end, names.get(symbol.st_name as usize).ok()?))
            })
            .collect();
        functions.sort_by_key(|(addresses, _)| addresses.start);
        Self(functions)
    }

    pub fn at(&self, pc: u64) -> Option<String> {
        let earlier = self.0.partition_point(|(addresses, _)| addresses.start <= pc);
        let (_, name) =
            self.0[..earlier].last().filter(|(addresses, _)| addresses.contains(&pc))?;
        let name = format!("{:#}", demangle(name));
        Some(one_line(&name[..name.floor_char_boundary(MAX_NAME_BYTES)]))
    }
}

//! The parts of a checkpoint.

use std::{fmt, iter::from_fn};

use shardspark_bridge::failure::guard;
use sp1_core_executor::SyscallCode;

use super::{
    oracle::{Entry, Oracle},
    rows::Tables,
};

/// A core shard has a stretch, and the last may have memory too. Any other has calls or memory.
#[derive(Debug, PartialEq)]
pub struct Checkpoint {
    pub(crate) tables: Tables,
    /// Field elements. The Global chip's sum is still zero.
    pub(crate) public_values: Vec<u64>,
    pub(crate) stretch: Option<Stretch>,
    pub(crate) calls: Calls,
    pub(crate) memory: Option<Memory>,
}

/// In the verifier's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Calls that share a chip, such as adding and subtracting, go by the first one's code.
    Precompile(SyscallCode),
    Core,
    Memory,
}

/// The instructions of a core shard.
#[derive(Debug, PartialEq)]
pub(crate) struct Stretch {
    pub start_pc: u64,
    pub start_clock: u64,
    pub end_pc: u64,
    pub end_clock: u64,
    /// At the start.
    pub registers: [u64; 32],
    pub oracle: Oracle,
}

/// The calls of a precompile shard, as the checkpoint's bytes hold them.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Calls(Vec<u64>);

pub(crate) struct Call<'a> {
    pub code: SyscallCode,
    pub pc: u64,
    pub clock: u64,
    /// No precompile with shards of its own has more.
    pub arguments: [u64; 2],
    pub oracle: &'a [Entry],
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Halt {
    pub clock: u64,
    pub digest: [u32; 8],
    pub deferred_digest: [u32; 8],
}

/// One shard's part of the first and last values of all words, by address.
#[derive(Debug, PartialEq)]
pub(crate) struct Memory {
    pub halt: Halt,
    /// Where the shards before this one ended.
    pub previous_first: u64,
    pub previous_last: u64,
    /// An address and a value.
    pub first: Vec<[u64; 2]>,
    /// An address, a value and a clock.
    pub last: Vec<[u64; 3]>,
}

impl Checkpoint {
    pub fn kind(&self) -> Kind {
        match (&self.stretch, self.calls.iter().next()) {
            (Some(_), _) => Kind::Core,
            (_, Some(call)) => Kind::Precompile(call.code.count_map()),
            _ => Kind::Memory,
        }
    }

    /// Of the main columns of its trace.
    pub fn cells(&self) -> usize {
        self.tables.cells()
    }

    /// Of a core shard's instructions, or of a precompile shard's calls.
    pub fn first_pc(&self) -> Option<u64> {
        let of_stretch = self.stretch.as_ref().map(|stretch| stretch.start_pc);
        of_stretch.or_else(|| Some(self.calls.iter().next()?.pc))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Precompile(code) => code.to_string().to_lowercase().fmt(formatter),
            Self::Core => "core".fmt(formatter),
            Self::Memory => "memory".fmt(formatter),
        }
    }
}

impl Calls {
    /// Returns None unless the words are whole calls of one precompile chip.
    pub fn from_words(words: &[u64]) -> Option<Self> {
        let mut rest = words;
        let chips: Vec<_> = from_fn(|| split_call(&mut rest)).map(|c| c.code.as_air_id()).collect();
        let is_whole = rest.is_empty() && chips.iter().all(|c| c.is_some() && *c == chips[0]);
        is_whole.then(|| Self(words.to_vec()))
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    pub fn push(&mut self, call: &Call) {
        let Call { code, pc, clock, arguments: [a0, a1], oracle } = *call;
        self.0.extend([code as u64, pc, clock, a0, a1, oracle.len() as u64]);
        self.0.extend(oracle.as_flattened());
    }

    pub fn iter(&self) -> impl Iterator<Item = Call<'_>> {
        let mut rest = self.words();
        from_fn(move || split_call(&mut rest))
    }
}

/// Leaves `words` as they are unless they start with a whole call.
fn split_call<'a>(words: &mut &'a [u64]) -> Option<Call<'a>> {
    let (&[code, pc, clock, a0, a1, entries], rest) = words.split_first_chunk()?;
    let code = u32::try_from(code).ok()?;
    let code = guard(|| SyscallCode::from_u32(code)).ok()?;
    let oracle = rest.as_chunks().0.get(..entries as usize)?;
    *words = &rest[2 * oracle.len()..];
    Some(Call { code, pc, clock, arguments: [a0, a1], oracle })
}

impl Memory {
    /// The addresses of the last first value and of the last last one, so far.
    pub fn ends(&self) -> (u64, u64) {
        let first = self.first.last().map_or(self.previous_first, |word| word[0]);
        (first, self.last.last().map_or(self.previous_last, |word| word[0]))
    }
}

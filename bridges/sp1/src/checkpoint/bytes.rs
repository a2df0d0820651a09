//! A checkpoint as little-endian words of 64 bits, which the Spark job reads in place.
//!
//! After the version come the lengths of five sections, in words, and then the sections: tables,
//! public values, stretch, calls and memory. A section that is absent has no words.

use std::borrow::{Borrow, Cow};

use bytemuck::{cast_slice, try_cast_slice};
use enum_map::Enum;
use shardspark_bridge::failure::{Failure, Result};
use sp1_core_executor::{RiscvAirId, CLK_INC};
use sp1_hypercube::{air::PublicValues, PROOF_MAX_NUM_PVS};

use super::{
    contents::{Calls, Checkpoint, Halt, Memory, Stretch},
    rows::Tables,
};

const _: () = assert!(cfg!(target_endian = "little"), "words are written as memory holds them");

const VERSION: u64 = 1;

/// A shard has under 2^25 instructions, of which at most 2^22 take 264 clocks and the others 8.
const MAX_CLOCKS: u64 = 1 << 31;

impl Checkpoint {
    /// The pieces of its bytes, in order. The large ones are not copied.
    pub fn encode(&self) -> Vec<Cow<'_, [u8]>> {
        let tables = self.tables.0.iter().flat_map(|&(chip, rows)| {
            let [first, second, third] = name(chip);
            [first, second, third, rows]
        });
        let sections = [
            vec![copy(&Vec::from_iter(tables))],
            vec![lend(&self.public_values)],
            self.stretch.iter().flat_map(Stretch::encode).collect(),
            vec![lend(self.calls.words())],
            self.memory.iter().flat_map(Memory::encode).collect(),
        ];
        let words = |section: &Vec<Cow<[u8]>>| section.iter().map(|p| p.len() as u64 / 8).sum();
        let head = [copy(&[VERSION]), copy(&sections.each_ref().map(words))];
        head.into_iter().chain(sections.into_iter().flatten()).collect()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let realign = |_| bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        let words = try_cast_slice(bytes).map_or_else(realign, Cow::Borrowed);
        let checkpoint = Self::from_words(&words).filter(|_| bytes.len().is_multiple_of(8));
        checkpoint.ok_or_else(|| {
            let sentence = "A checkpoint is damaged, or another release of the bridge made it. \
                            Execute the program again.";
            Failure::Input(sentence.to_owned())
        })
    }

    fn from_words(words: &[u64]) -> Option<Self> {
        let ([VERSION, lengths @ ..], mut rest) = words.split_first_chunk::<6>()? else {
            return None;
        };
        let [tables, values, stretch, calls, memory] =
            lengths.map(|length| rest.split_off(..length as usize));
        let values = values.filter(|values| values.len() == PROOF_MAX_NUM_PVS)?;
        let checkpoint = Self {
            tables: decode_tables(tables?)?,
            public_values: values.to_vec(),
            stretch: unless_absent(stretch?, Stretch::decode)?,
            calls: Calls::from_words(calls?)?,
            memory: unless_absent(memory?, |words| Memory::decode(words, values))?,
        };
        let has_no_calls = checkpoint.stretch.is_some() || checkpoint.memory.is_some();
        (rest.is_empty() && calls?.is_empty() == has_no_calls).then_some(checkpoint)
    }
}

impl Stretch {
    fn encode(&self) -> [Cow<'_, [u8]>; 3] {
        let ends = [self.start_pc, self.start_clock, self.end_pc, self.end_clock];
        [copy(&ends), lend(&self.registers), lend(self.oracle.as_flattened())]
    }

    fn decode(words: &[u64]) -> Option<Self> {
        let (&[start_pc, start_clock, end_pc, end_clock], rest) = words.split_first_chunk()?;
        let (&registers, rest) = rest.split_first_chunk()?;
        let clocks = end_clock.checked_sub(start_clock)?;
        // A replay goes on until it meets the last clock exactly.
        let ends = (1..MAX_CLOCKS).contains(&clocks) && clocks.is_multiple_of(CLK_INC.into());
        let oracle = whole(rest).filter(|_| ends)?.into();
        Some(Self { start_pc, start_clock, end_pc, end_clock, registers, oracle })
    }
}

impl Memory {
    fn encode(&self) -> [Cow<'_, [u8]>; 5] {
        let Self { halt, previous_first, previous_last, first, last } = self;
        [
            copy(&[halt.clock]),
            copy(&halt.digest.map(u64::from)),
            copy(&[*previous_first, *previous_last, first.len() as u64, last.len() as u64]),
            lend(first.as_flattened()),
            lend(last.as_flattened()),
        ]
    }

    /// The deferred digest is stored only among the shard's public values.
    fn decode(words: &[u64], public_values: &[u64]) -> Option<Self> {
        let values: &PublicValues<[u64; 4], [u64; 3], [u64; 4], u64> = public_values.borrow();
        let (&[clock, digest @ .., previous_first, previous_last, firsts, lasts], rest) =
            words.split_first_chunk::<13>()?;
        let (first, last) = rest.split_at_checked(firsts.checked_mul(2)? as usize)?;
        let deferred_digest = narrow(values.deferred_proofs_digest)?;
        Some(Self {
            halt: Halt { clock, digest: narrow(digest)?, deferred_digest },
            previous_first,
            previous_last,
            first: whole(first)?,
            last: whole(last).filter(|last| last.len() as u64 == lasts)?,
        })
    }
}

fn decode_tables(words: &[u64]) -> Option<Tables> {
    let tables = whole::<4>(words)?.into_iter().map(|[given @ .., rows]| {
        let mut chips = (0..RiscvAirId::LENGTH).map(RiscvAirId::from_usize);
        Some((chips.find(|&chip| name(chip) == given)?, u32::try_from(rows).ok()?.into()))
    });
    tables.collect::<Option<_>>().map(Tables)
}

/// In ASCII, padded with zeros. Only chips that protect pages have longer names.
fn name(chip: RiscvAirId) -> [u64; 3] {
    let letter = |index| chip.as_str().as_bytes().get(index).copied().unwrap_or(0);
    bytemuck::cast(std::array::from_fn::<u8, 24, _>(letter))
}

fn unless_absent<T>(words: &[u64], decode: impl Fn(&[u64]) -> Option<T>) -> Option<Option<T>> {
    match words {
        [] => Some(None),
        _ => decode(words).map(Some),
    }
}

fn whole<const N: usize>(words: &[u64]) -> Option<Vec<[u64; N]>> {
    let (items, rest) = words.as_chunks();
    rest.is_empty().then(|| items.to_vec())
}

fn narrow(digest: [u64; 8]) -> Option<[u32; 8]> {
    let words: Option<Vec<_>> = digest.iter().map(|&word| word.try_into().ok()).collect();
    words?.try_into().ok()
}

fn lend(words: &[u64]) -> Cow<'_, [u8]> {
    cast_slice(words).into()
}

fn copy(words: &[u64]) -> Cow<'static, [u8]> {
    cast_slice(words).to_vec().into()
}

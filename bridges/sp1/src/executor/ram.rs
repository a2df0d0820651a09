//! A guest's memory, and the oracle from which SP1 replays its accesses.
//!
//! The oracle has the old value and clock of each word that is accessed. Addresses are those of
//! whole words, so multiples of 8.

use std::mem::{self, ManuallyDrop};

use shardspark_bridge::guest::Fault;
use sp1_core_executor::chunked_memory_init_events;
use sp1_jit::MemValue;

use super::{
    code::Image,
    pages::{misaligned, out_of_range, Pages, END_ADDRESS, FIRST_ADDRESS},
    supervisor::Step,
};
use crate::checkpoint::{Entry, Oracle, Spares};

/// The clock of a word whose old state is in the undo list.
const SAVED: u64 = u64::MAX;

/// Marks the clock of a word that a deferred call accessed last. As a signed number, such a clock
/// is before every shard.
const LENT: u64 = 1 << 63;

/// Room for most shards' oracles. It takes memory only as it is filled.
const FIRST_ENTRIES: usize = 5 << 20;

pub(crate) struct Ram<'a> {
    image: &'a Image,
    pages: Pages,
    /// The first values of the words that input was read into, with the clock 1.
    inputs: Pages,
    /// Of the open shard.
    pub oracle: Vec<Entry>,
    spares: Spares,
    shard_clock: u64,
    /// The open shard's rows of MemoryLocal, but for the registers'. One starts whenever the shard
    /// takes a word over from an earlier shard or from a deferred call.
    pub taken_words: u64,
    pub(super) loan: Option<Loan>,
    /// What an unconstrained block must put back. Its accesses stay out of the oracle.
    undo: Vec<(u64, MemValue)>,
    /// How many stores have changed a word.
    pub(super) changes: u64,
}

/// What a deferred call has accessed. Those words are not its core shard's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Loan {
    pub(super) clock: u64,
    pub words: u64,
    /// Those that nothing else had accessed since the core shard began.
    pub untouched_words: u64,
}

impl<'a> Ram<'a> {
    pub(super) fn new(image: &'a Image, limit: u64) -> Step<Self> {
        let spares = Spares::new();
        Ok(Self {
            image,
            pages: image.copy(limit)?,
            // Each of its pages is one of the others too, so their limit bounds it.
            inputs: Pages::new(u64::MAX),
            oracle: spares.take(FIRST_ENTRIES),
            spares,
            shard_clock: 1,
            taken_words: 0,
            loan: None,
            undo: Vec::new(),
            changes: 0,
        })
    }

    /// Every word that was used, among others, by address.
    pub fn words(&self) -> impl Iterator<Item = (u64, MemValue)> + '_ {
        self.pages.words().map(|(address, word)| (address, unmarked(word)))
    }

    pub fn in_image(&self, address: u64) -> bool {
        self.image.contains(address)
    }

    pub fn input_at(&self, address: u64) -> Option<u64> {
        Some(self.inputs.get(address)).filter(|word| word.clk > 0).map(|word| word.value)
    }

    /// Returns the oracle of the shard that ends. The next is likely to be about as long.
    pub(super) fn start_shard(&mut self, clock: u64) -> Oracle {
        (self.shard_clock, self.taken_words) = (clock, 0);
        let next = self.spares.take(2 * self.oracle.len());
        self.spares.lend(mem::replace(&mut self.oracle, next))
    }

    /// Gives the replay a value that comes from no word.
    pub(super) fn reveal(&mut self, value: u64) {
        self.oracle.push([u64::MAX, value]);
    }

    /// Makes way for the access, unless that is a fault.
    pub(super) fn clear<const PROVED: bool>(&mut self, obstacle: Obstacle) -> Step {
        let Obstacle { address, bytes } = obstacle;
        if !address.is_multiple_of(bytes) {
            return Err(misaligned(address, bytes));
        }
        if PROVED && address < FIRST_ADDRESS {
            return Err(out_of_range(address & !7));
        }
        self.oracle.reserve(1);
        self.undo.reserve(1);
        self.pages.word(address & !7).map(drop)
    }

    pub(super) fn read(&mut self, address: u64, clock: u64) -> Step<u64> {
        self.access_for_call(address, clock).map(|value| *value)
    }

    pub(super) fn read_words(&mut self, start: u64, count: usize, clock: u64) -> Step<Vec<u64>> {
        let mut words = Vec::with_capacity(count);
        for address in span(start, count)? {
            words.push(self.read(address, clock)?);
        }
        Ok(words)
    }

    /// Reads words that a precompile is about to write, and leaves their clocks to that write.
    pub(super) fn peek_words(&mut self, start: u64, count: usize) -> Step<Vec<u64>> {
        let words = span(start, count)?.map(|address| self.pages.get(address));
        Ok(words.inspect(|&word| self.oracle.push(entry(word))).map(|word| word.value).collect())
    }

    /// The replay does not compute what a precompile writes, so the oracle takes that too.
    pub(super) fn write_words(&mut self, start: u64, values: &[u64], clock: u64) -> Step {
        for (address, &value) in span(start, values.len())?.zip(values) {
            *self.access_for_call(address, clock)? = value;
            self.oracle.push([clock, value]);
        }
        Ok(())
    }

    /// A read that is no part of the proof.
    pub(super) fn copy_bytes(&self, start: u64, length: usize) -> Step<Vec<u8>> {
        if length > 0 && start.saturating_add(length as u64) > END_ADDRESS {
            return Err(out_of_range(start.max(END_ADDRESS)));
        }
        let words = (start & !7..END_ADDRESS).step_by(8).map(|address| self.pages.get(address));
        let bytes = words.flat_map(|word| word.value.to_le_bytes());
        Ok(bytes.skip(start as usize % 8).take(length).collect())
    }

    /// SP1 proves an input as the first value of its words, so they can have had no other.
    pub(super) fn place_input(&mut self, start: u64, bytes: &[u8]) -> Step {
        let addresses = span(start, bytes.len().div_ceil(8))?;
        for (address, first) in addresses.zip(chunked_memory_init_events(start, bytes)) {
            let word = self.pages.word(address)?;
            if word.clk > 0 || self.image.contains(address) {
                let cause = format!("it read input into {address:#x}, which is not fresh memory");
                return Err(Fault::new(cause).remedy(
                    "SP1 can place input only outside the ELF file's segments, in memory that \
                     nothing has read or written.",
                ));
            }
            word.value = first.value;
            *self.inputs.word(address)? = MemValue { clk: 1, value: first.value };
        }
        Ok(())
    }

    pub(super) fn leave_block(&mut self) -> Step {
        for (address, word) in self.undo.drain(..) {
            *self.pages.word(address)? = word;
        }
        Ok(())
    }

    /// The address is from a `span`.
    fn access_for_call(&mut self, address: u64, clock: u64) -> Step<&mut u64> {
        let word = self.pages.word(address)?;
        self.oracle.push(entry(*word));
        if let Some(loan) = &mut self.loan {
            let before = unmarked(*word).clk;
            loan.words += u64::from(before < loan.clock);
            loan.untouched_words += u64::from(before < self.shard_clock);
            word.clk = clock | LENT;
        } else {
            self.taken_words += is_taken_over(*word, self.shard_clock);
            word.clk = clock;
        }
        Ok(&mut word.value)
    }
}

/// Loads and stores that neither allocate nor fault. `PROVED` is false in an unconstrained block.
pub(super) struct Port<'a, 'b, const PROVED: bool> {
    ram: &'a mut Ram<'b>,
    /// The compiler can keep its length in a register while it is here.
    oracle: ManuallyDrop<Vec<Entry>>,
    taken_words: u64,
}

/// An access that a port cannot make until the memory has cleared the way.
pub(super) struct Obstacle {
    address: u64,
    bytes: u64,
}

impl<'a, 'b, const PROVED: bool> Port<'a, 'b, PROVED> {
    #[inline(always)]
    pub fn open(ram: &'a mut Ram<'b>) -> Self {
        Self { oracle: ManuallyDrop::new(mem::take(&mut ram.oracle)), taken_words: 0, ram }
    }

    #[inline(always)]
    pub fn close(self) {
        self.ram.oracle = ManuallyDrop::into_inner(self.oracle);
        self.ram.taken_words += self.taken_words;
    }

    /// Returns the rest of the word, from the address on.
    #[inline(always)]
    pub fn load(&mut self, address: u64, bytes: u64, clock: u64) -> Result<u64, Obstacle> {
        let word = self.access(address, bytes, clock).ok_or(Obstacle { address, bytes })?;
        Ok(*word >> (8 * (address % 8)))
    }

    #[inline(always)]
    pub fn store(
        &mut self,
        address: u64,
        bytes: u64,
        clock: u64,
        value: u64,
    ) -> Result<(), Obstacle> {
        let word = self.access(address, bytes, clock).ok_or(Obstacle { address, bytes })?;
        let (shift, before) = (8 * (address % 8), *word);
        let mask = (u64::MAX >> (64 - 8 * bytes)) << shift;
        let after = (before & !mask) | ((value << shift) & mask);
        *word = after;
        self.ram.changes += u64::from(after != before);
        Ok(())
    }

    #[inline(always)]
    fn access(&mut self, address: u64, bytes: u64, clock: u64) -> Option<&mut u64> {
        let Ram { pages, undo, shard_clock, .. } = self.ram;
        if address & (bytes - 1) != 0 || PROVED && address < FIRST_ADDRESS {
            return None;
        }
        let word = pages.present_word(address)?;
        if PROVED {
            push_within_capacity(&mut self.oracle, entry(*word))?;
            self.taken_words += is_taken_over(*word, *shard_clock);
            word.clk = clock;
        } else if word.clk != SAVED {
            push_within_capacity(undo, (address & !7, *word))?;
            word.clk = SAVED;
        }
        Some(&mut word.value)
    }
}

#[inline(always)]
fn push_within_capacity<T>(list: &mut Vec<T>, item: T) -> Option<()> {
    (list.len() != list.capacity()).then(|| list.push(item))
}

fn is_taken_over(word: MemValue, shard_clock: u64) -> u64 {
    u64::from((word.clk as i64) < shard_clock as i64)
}

fn unmarked(word: MemValue) -> MemValue {
    MemValue { clk: word.clk & !LENT, ..word }
}

fn entry(word: MemValue) -> Entry {
    [unmarked(word).clk, word.value]
}

/// The addresses of the words that a system call is given.
pub(super) fn span(start: u64, count: usize) -> Step<impl Iterator<Item = u64>> {
    let end = start.saturating_add(8 * count as u64);
    if !start.is_multiple_of(8) {
        Err(misaligned(start, 8))
    } else if count > 0 && start < FIRST_ADDRESS {
        Err(out_of_range(start))
    } else if count > 0 && end > END_ADDRESS {
        Err(out_of_range(start.max(END_ADDRESS)))
    } else {
        Ok((start..end).step_by(8))
    }
}

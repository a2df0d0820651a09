//! Words by address, in pages that appear when they are first used.

use shardspark_bridge::guest::Fault;
use sp1_jit::MemValue;
use sp1_primitives::consts::MAX_JIT_LOG_ADDR;

use super::supervisor::Step;

/// SP1's chips refuse lower addresses, among which are the registers'.
pub(super) const FIRST_ADDRESS: u64 = 1 << 16;
pub(super) const END_ADDRESS: u64 = 1 << MAX_JIT_LOG_ADDR;
const PAGE_WORDS: usize = 512;
const TABLE_PAGES: usize = 4096;
const TABLES: usize = END_ADDRESS as usize / 8 / PAGE_WORDS / TABLE_PAGES;

type Page = [MemValue; PAGE_WORDS];
type Table = [Option<Box<Page>>; TABLE_PAGES];

pub(super) struct Pages {
    tables: Box<[Option<Box<Table>>; TABLES]>,
    budget: Budget,
}

impl Pages {
    pub fn new(limit: u64) -> Self {
        let tables = vec![None; TABLES].try_into().unwrap_or_else(|_| unreachable!());
        Self { tables, budget: Budget { used: 0, limit } }
    }

    pub fn copy(&self, limit: u64) -> Step<Self> {
        if self.budget.used > limit {
            return Err(out_of_memory(limit));
        }
        Ok(Self { tables: self.tables.clone(), budget: Budget { limit, ..self.budget } })
    }

    /// Every word that was used, among others, by address.
    pub fn words(&self) -> impl Iterator<Item = (u64, MemValue)> + '_ {
        fn present<T>(slots: &[Option<Box<T>>], first: usize) -> impl Iterator<Item = (usize, &T)> {
            (first..).zip(slots).filter_map(|(index, slot)| Some((index, slot.as_deref()?)))
        }
        present(&self.tables[..], 0)
            .flat_map(|(index, table)| present(table, index * TABLE_PAGES))
            .flat_map(|(index, page)| {
                (8 * (index * PAGE_WORDS) as u64..).step_by(8).zip(page.iter().copied())
            })
    }

    pub fn get(&self, address: u64) -> MemValue {
        let (table, page, word) = Self::indices(address);
        let page = self.tables[table].as_ref().and_then(|table| table[page].as_ref());
        page.map_or_else(MemValue::default, |page| page[word])
    }

    /// Returns None unless the word's page is there.
    #[inline(always)]
    pub fn present_word(&mut self, address: u64) -> Option<&mut MemValue> {
        let (table, page, word) = Self::indices(address);
        Some(&mut self.tables.get_mut(table)?.as_mut()?[page].as_mut()?[word])
    }

    #[inline]
    pub fn word(&mut self, address: u64) -> Step<&mut MemValue> {
        let (table, page, word) = Self::indices(address);
        let table = match self.tables.get_mut(table) {
            Some(Some(table)) => table,
            Some(absent) => absent.insert(self.budget.allocate()?),
            None => return Err(out_of_range(address)),
        };
        let page = match &mut table[page] {
            Some(page) => page,
            absent => absent.insert(self.budget.allocate()?),
        };
        Ok(&mut page[word])
    }

    #[inline(always)]
    fn indices(address: u64) -> (usize, usize, usize) {
        let word = (address / 8) as usize;
        (word / PAGE_WORDS / TABLE_PAGES, word / PAGE_WORDS % TABLE_PAGES, word % PAGE_WORDS)
    }
}

/// In the guest's bytes. Each takes two of the host's, since a word has a clock.
struct Budget {
    used: u64,
    limit: u64,
}

impl Budget {
    #[cold]
    #[inline(never)]
    fn allocate<T: Default, const N: usize>(&mut self) -> Step<Box<[T; N]>> {
        self.used += size_of::<[T; N]>() as u64 / 2;
        if self.used > self.limit {
            return Err(out_of_memory(self.limit));
        }
        Ok(Box::new(std::array::from_fn(|_| T::default())))
    }
}

#[cold]
pub(super) fn misaligned(address: u64, bytes: u64) -> Fault {
    Fault::new(format!(
        "it made a misaligned access, of {bytes} bytes at {address:#x}, which SP1 cannot prove"
    ))
}

#[cold]
pub(super) fn out_of_range(address: u64) -> Fault {
    Fault::new(match address < FIRST_ADDRESS {
        true => format!(
            "it used the address {address:#x}, as through a null pointer or a stack overflow; \
             SP1's memory starts at {FIRST_ADDRESS:#x}"
        ),
        false => format!("it used the address {address:#x}; SP1's memory ends at {END_ADDRESS:#x}"),
    })
}

#[cold]
pub(super) fn out_of_memory(limit: u64) -> Fault {
    Fault::new(format!("it needs more than {} MiB of memory", limit >> 20)).remedy(
        "Check the program and its input, or set MEMORY_LIMIT in the environment to more bytes.",
    )
}

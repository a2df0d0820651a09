//! Copies of some pages.

use std::ops::Range;

use openvm_circuit::{
    arch::instructions::exe::SparseMemoryImage,
    system::memory::{
        online::{GuestMemory, LinearMemory},
        CHUNK,
    },
};
use serde::{Deserialize, Serialize};

use super::{PAGE_HEIGHT, SPACE_HEIGHT};

const PAGE_BYTES: usize = CHUNK << PAGE_HEIGHT;

/// The spaces are numbered from 1.
#[inline(always)]
pub fn leaf_at(space: u32, address: u32) -> u32 {
    ((space - 1) << SPACE_HEIGHT) + address / CHUNK as u32
}

#[inline(always)]
pub fn page_at(space: u32, address: u32) -> u32 {
    leaf_at(space, address) >> PAGE_HEIGHT
}

/// The space of a leaf, and its place in that.
pub(super) fn label(leaf: u32) -> (u32, u32) {
    ((leaf >> SPACE_HEIGHT) + 1, leaf % (1 << SPACE_HEIGHT))
}

#[derive(Default, Serialize, Deserialize)]
pub struct Pages {
    /// They ascend.
    numbers: Vec<u32>,
    /// With zeros where a space ends within a page.
    bytes: Vec<u8>,
}

impl Pages {
    pub(super) fn of_image(image: &SparseMemoryImage) -> Self {
        let mut pages = Self::default();
        for (&(space, address), &byte) in image {
            if pages.numbers.last() != Some(&page_at(space, address)) {
                pages.numbers.push(page_at(space, address));
                pages.bytes.extend([0; PAGE_BYTES]);
            }
            let start = pages.bytes.len() - PAGE_BYTES;
            pages.bytes[start + address as usize % PAGE_BYTES] = byte;
        }
        pages
    }

    pub fn read(memory: &GuestMemory, numbers: Vec<u32>) -> Self {
        let mut bytes = vec![0; PAGE_BYTES * numbers.len()];
        for (&number, page) in numbers.iter().zip(bytes.chunks_mut(PAGE_BYTES)) {
            let source = contents(memory, number);
            page[..source.len()].copy_from_slice(source);
        }
        Self { numbers, bytes }
    }

    /// Those of `numbers` in which the memories differ, as `after` has them.
    pub fn changed(before: &GuestMemory, after: &GuestMemory, numbers: &[u32]) -> Self {
        let differs = |&number: &u32| contents(before, number) != contents(after, number);
        Self::read(after, numbers.iter().copied().filter(differs).collect())
    }

    pub fn write(&self, memory: &mut GuestMemory) {
        for (&number, page) in self.numbers.iter().zip(self.pages()) {
            let (space, range) = place(memory, number);
            let length = range.len();
            memory.memory.mem[space].as_mut_slice()[range].copy_from_slice(&page[..length]);
        }
    }

    pub fn numbers(&self) -> &[u32] {
        &self.numbers
    }

    pub(super) fn pages(&self) -> &[[u8; PAGE_BYTES]] {
        self.bytes.as_chunks().0
    }

    pub(super) fn leaf(&self, leaf: u32) -> &[u8; CHUNK] {
        let page = self.numbers.binary_search(&(leaf >> PAGE_HEIGHT));
        let page =
            &self.pages()[page.expect("a checkpoint has each page that its segment touches")];
        &page.as_chunks().0[leaf as usize % (1 << PAGE_HEIGHT)]
    }
}

fn contents(memory: &GuestMemory, number: u32) -> &[u8] {
    let (space, range) = place(memory, number);
    &memory.memory.mem[space].as_slice()[range]
}

fn place(memory: &GuestMemory, number: u32) -> (usize, Range<usize>) {
    let (space, leaf) = label(number << PAGE_HEIGHT);
    let (space, start) = (space as usize, CHUNK * leaf as usize);
    (space, start..(start + PAGE_BYTES).min(memory.memory.mem[space].size()))
}

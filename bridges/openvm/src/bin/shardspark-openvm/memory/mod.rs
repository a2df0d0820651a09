//! A guest's memory as OpenVM proves it: one Merkle tree over all address spaces, whose leaves have
//! 8 bytes. A run keeps the tree above its pages, and a segment gets only the pages that it touches.

mod chips;
mod hashing;
mod opening;
mod pages;
mod tree;

pub use chips::MemoryTables;
pub use opening::Opening;
pub use pages::{leaf_at, page_at, Pages};
pub use tree::{Image, Tree};

/// Of the subtrees of a page and of an address space, and of the whole tree.
const PAGE_HEIGHT: usize = 6;
const SPACE_HEIGHT: usize = 26;
const HEIGHT: usize = SPACE_HEIGHT + 3;

pub const PAGE_COUNT: usize = 1 << (HEIGHT - PAGE_HEIGHT);

//! The whole tree, from the pages' roots up.

use std::{collections::HashMap, iter};

use openvm_circuit::{arch::instructions::exe::SparseMemoryImage, system::memory::CHUNK};
use openvm_stark_backend::p3_maybe_rayon::prelude::*;
use shardspark_openvm::Digest;

use super::{
    hashing::{compress, families, leaf_pair, nodes, Node},
    Pages, HEIGHT, PAGE_HEIGHT,
};

/// A program's memory at its start.
pub struct Image {
    pub pages: Pages,
    pub tree: Tree,
}

impl Image {
    pub fn of(bytes: &SparseMemoryImage) -> Self {
        let (pages, mut tree) = (Pages::of_image(bytes), Tree::of_zeros());
        tree.update(&pages);
        Self { pages, tree }
    }
}

#[derive(Clone)]
pub struct Tree {
    /// By height. They lack the subtrees that have never been written.
    levels: Vec<HashMap<u32, Digest>>,
    zeros: Vec<Digest>,
}

impl Tree {
    fn of_zeros() -> Self {
        let zero_leaf = compress(&[leaf_pair(&[0; CHUNK])]).pop();
        let zeros = iter::successors(zero_leaf, |&below| compress(&[[below; 2]]).pop());
        Self { levels: vec![HashMap::new(); HEIGHT + 1], zeros: zeros.take(HEIGHT + 1).collect() }
    }

    pub fn root(&self) -> Digest {
        self.node(HEIGHT, 0)
    }

    pub fn update(&mut self, changed: &Pages) {
        let roots: Vec<_> = changed.pages().par_iter().map(|page| page_root(page)).collect();
        let mut level: Vec<Node> = changed.numbers().iter().copied().zip(roots).collect();
        for height in PAGE_HEIGHT..HEIGHT {
            let (parents, pairs) = families(&level, |place| self.node(height, place));
            self.levels[height].extend(level);
            level = nodes(parents, &pairs);
        }
        self.levels[HEIGHT].extend(level);
    }

    /// What leads from these pages to the root, as [`super::Opening`] takes it.
    pub fn siblings(&self, pages: &[u32]) -> Vec<Digest> {
        let (mut level, mut siblings) = (pages.to_vec(), Vec::new());
        for height in PAGE_HEIGHT..HEIGHT {
            let known = level.chunk_by(|left, right| left / 2 == right / 2);
            let alone = known.clone().filter(|family| family.len() == 1);
            siblings.extend(alone.map(|family| self.node(height, family[0] ^ 1)));
            level = known.map(|family| family[0] / 2).collect();
        }
        siblings
    }

    fn node(&self, height: usize, place: u32) -> Digest {
        *self.levels[height].get(&place).unwrap_or(&self.zeros[height])
    }
}

fn page_root(bytes: &[u8]) -> Digest {
    let leaves = compress(&Vec::from_iter(bytes.as_chunks().0.iter().map(leaf_pair)));
    (0..PAGE_HEIGHT).fold(leaves, |level, _| compress(level.as_chunks().0))[0]
}

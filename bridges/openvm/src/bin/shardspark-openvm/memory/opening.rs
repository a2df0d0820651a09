//! The part of the tree that some pages and their siblings show.

use shardspark_openvm::Digest;

use super::{
    hashing::{families, leaf_pair, nodes, Pair},
    Pages, HEIGHT, PAGE_HEIGHT,
};

pub struct Opening {
    /// For each height from 1 up: the places of the nodes that are known, and their children.
    levels: Vec<(Vec<u32>, Vec<Pair>)>,
    root: Digest,
}

impl Opening {
    /// There is at least one page, and the siblings are those of [`super::Tree::siblings`].
    pub fn new(pages: &Pages, siblings: &[Digest]) -> Self {
        let places = pages.numbers().iter().flat_map(|n| n << PAGE_HEIGHT..(n + 1) << PAGE_HEIGHT);
        let leaves = pages.pages().as_flattened().as_chunks().0.iter().map(leaf_pair);
        let mut level = nodes(places.collect(), &Vec::from_iter(leaves));
        let (mut levels, mut siblings) = (Vec::new(), siblings.iter());
        for _ in 0..HEIGHT {
            let (parents, pairs) =
                families(&level, |_| *siblings.next().expect("they are those of the pages"));
            level = nodes(parents.clone(), &pairs);
            levels.push((parents, pairs));
        }
        Self { levels, root: level[0].1 }
    }

    /// One on a page's way to the root, or the sibling of such a one.
    pub fn node(&self, height: usize, place: u32) -> Digest {
        let Some((parents, pairs)) = self.levels.get(height) else { return self.root };
        let family = parents.binary_search(&(place / 2)).expect("it lies on a page's path");
        pairs[family][place as usize % 2]
    }

    /// The siblings from the node of that height above a leaf, up to the root.
    pub fn path(&self, height: usize, leaf: u32) -> Vec<Digest> {
        (height..HEIGHT).map(|height| self.node(height, (leaf >> height) ^ 1)).collect()
    }
}

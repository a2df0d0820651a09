//! The tables that take a segment's memory from its first root to its last. OpenVM's own fillers
//! would hash the whole memory for them. The rows are in their order.

use std::{array, borrow::BorrowMut};

use openvm_circuit::{
    arch::DEFAULT_BLOCK_SIZE,
    system::{
        memory::{merkle::MemoryMerkleCols, persistent::PersistentBoundaryCols, CHUNK},
        TouchedMemory,
    },
};
use openvm_stark_backend::{
    p3_field::{Field, PrimeCharacteristicRing},
    p3_matrix::dense::RowMajorMatrix,
};
use shardspark_openvm::{Digest, F};

use super::{
    hashing::{families, leaf_pair, nodes, Node, Pair},
    leaf_at,
    pages::label,
    Opening, Pages, HEIGHT, SPACE_HEIGHT,
};

type BoundaryRow = PersistentBoundaryCols<F, CHUNK>;
type MerkleRow = MemoryMerkleCols<F, CHUNK>;

/// Both tables have a row for the first memory, and then one for the last.
const DIRECTIONS: [F; 2] = [F::ONE, F::NEG_ONE];

pub struct MemoryTables {
    pub boundary: RowMajorMatrix<F>,
    pub merkle: RowMajorMatrix<F>,
    /// The first and the last.
    pub roots: [Digest; 2],
    /// All that the two tables hash, with repeats.
    pub hashed: Vec<Pair>,
}

struct Leaf {
    place: u32,
    /// At first and at last.
    cells: [Pair; 2],
    last_accesses: [F; CHUNK / DEFAULT_BLOCK_SIZE],
}

impl MemoryTables {
    pub fn new(pages: &Pages, siblings: &[Digest], touched: &TouchedMemory<F>) -> Self {
        let first = Opening::new(pages, siblings);
        let leaves = touched_leaves(pages, touched);
        let places = leaves.iter().map(|leaf| leaf.place).collect();
        let mut level = nodes(places, &Vec::from_iter(leaves.iter().map(|leaf| leaf.cells[1])));
        let boundary = boundary_rows(&leaves, &first, &level);
        let mut hashed = Vec::from_iter(leaves.iter().flat_map(|leaf| leaf.cells));

        // The tree must be opened somewhere, even if nothing is touched.
        let is_idle = level.is_empty();
        level.extend(is_idle.then(|| (0, first.node(0, 0))));
        let mut rows = Vec::new();
        for height in 1..=HEIGHT {
            level = climb(&level, height, &first, &mut rows);
        }
        if is_idle {
            rows[1].left_direction_different = F::ONE;
        }
        hashed.extend(rows.iter().map(|row| [row.left_child_hash, row.right_child_hash]));
        // From the root down, with the first root before the last.
        rows.reverse();
        rows.swap(0, 1);
        let roots = [rows[0].parent_hash, rows[1].parent_hash];
        Self { boundary: table(boundary), merkle: table(rows), roots, hashed }
    }
}

fn touched_leaves(pages: &Pages, touched: &TouchedMemory<F>) -> Vec<Leaf> {
    let leaf_of = |&((space, address), _): &((u32, u32), _)| leaf_at(space, address);
    let leaves = touched.chunk_by(|a, b| leaf_of(a) == leaf_of(b)).map(|blocks| {
        let place = leaf_of(&blocks[0]);
        let cells = [leaf_pair(pages.leaf(place)); 2];
        let mut leaf = Leaf { place, cells, last_accesses: Default::default() };
        for ((_, address), last) in blocks {
            let block = *address as usize % CHUNK / DEFAULT_BLOCK_SIZE;
            leaf.cells[1][0].as_chunks_mut().0[block] = last.values;
            leaf.last_accesses[block] = F::from_u32(last.timestamp);
        }
        leaf
    });
    leaves.collect()
}

fn boundary_rows(leaves: &[Leaf], first: &Opening, last: &[Node]) -> Vec<BoundaryRow> {
    let rows = leaves.iter().zip(last).flat_map(|(leaf, &(place, digest))| {
        let (space, label) = label(place);
        let (hashes, times) =
            ([first.node(0, place), digest], [Default::default(), leaf.last_accesses]);
        [0, 1].map(|end| BoundaryRow {
            expand_direction: DIRECTIONS[end],
            address_space: F::from_u32(space),
            leaf_label: F::from_u32(label),
            values: leaf.cells[end][0],
            hash: hashes[end],
            timestamps: times[end],
        })
    });
    rows.collect()
}

/// From touched nodes of the last memory to their parents, which have `height` and get two rows each.
fn climb(level: &[Node], height: usize, first: &Opening, rows: &mut Vec<MerkleRow>) -> Vec<Node> {
    let mut untouched = Vec::new();
    let (places, pairs) = families(level, |place| {
        untouched.push(place);
        first.node(height - 1, place)
    });
    let parents = nodes(places, &pairs);
    let (within_space, parent_height) =
        (SPACE_HEIGHT.saturating_sub(height), F::from_usize(height));
    let parent_height_inv = parent_height.inverse();
    for (&(place, digest), last_children) in parents.iter().zip(pairs) {
        let child = |side: usize| 2 * place + side as u32;
        let children = [array::from_fn(|side| first.node(height - 1, child(side))), last_children];
        let is_untouched = |side| untouched.binary_search(&child(side)).is_ok();
        rows.extend([0, 1].map(|end| MerkleRow {
            expand_direction: DIRECTIONS[end],
            height_section: F::from_bool(height > SPACE_HEIGHT),
            parent_height,
            parent_height_inv,
            is_root: F::from_bool(height == HEIGHT),
            parent_as_label: F::from_u32(place >> within_space),
            parent_address_label: F::from_u32(place % (1 << within_space)),
            parent_hash: if end == 0 { first.node(height, place) } else { digest },
            left_child_hash: children[end][0],
            right_child_hash: children[end][1],
            left_direction_different: F::from_bool(end == 1 && is_untouched(0)),
            right_direction_different: F::from_bool(end == 1 && is_untouched(1)),
        }));
    }
    parents
}

/// With rows of zeros up to a power of two.
fn table<Row>(rows: Vec<Row>) -> RowMajorMatrix<F>
where
    [F]: BorrowMut<Row>,
{
    let width = size_of::<Row>() / size_of::<F>();
    let mut cells = F::zero_vec(width * rows.len().next_power_of_two());
    cells.chunks_mut(width).zip(rows).for_each(|(cells, row)| *cells.borrow_mut() = row);
    RowMajorMatrix::new(cells, width)
}

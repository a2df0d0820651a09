//! One chip's cells, column by column, each column packed to the fewest bits.

use anyhow::ensure;
use rayon::prelude::*;

/// A multiple of 32, so that a tile starts on a word in every column. One cache line from each of
/// its rows fits the first-level cache, so neighbouring columns are transposed from there.
const TILE_ROWS: usize = 256;

/// 2^30 < p < 2^31 in every field: narrower cells need no range check, and wider ones take a whole word.
const MAX_NARROW_BITS: u8 = 30;
const WORD_BITS: u8 = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub name: String,
    pub height: usize,
    /// Bits per cell, for each column.
    pub bits: Vec<u8>,
}

impl Shape {
    pub fn width(&self) -> usize {
        self.bits.len()
    }

    pub fn cells(&self) -> usize {
        self.height * self.width()
    }

    pub fn packed_bytes(&self) -> usize {
        self.bits.iter().map(|&bits| column_bytes(self.height, bits)).sum()
    }

    pub fn has_valid_bits(&self) -> bool {
        self.bits.iter().all(|&bits| bits <= MAX_NARROW_BITS || bits == WORD_BITS)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    shape: Shape,
    packed: Vec<u8>,
}

impl Table {
    /// `packed` must have `shape.packed_bytes()` bytes.
    pub fn from_packed(shape: Shape, packed: Vec<u8>, modulus: u32) -> anyhow::Result<Self> {
        let table = Self { shape, packed };
        let in_field = |word: &[u8; 4]| u32::from_le_bytes(*word) < modulus;
        for (index, (bits, column)) in table.columns().enumerate() {
            ensure!(
                bits < WORD_BITS || column.as_chunks().0.iter().all(in_field),
                "column {index} of {} has a value outside the field",
                table.shape.name
            );
        }
        Ok(table)
    }

    /// `cells` go row by row.
    pub fn pack<F: Sync>(
        name: &str,
        cells: &[F],
        width: usize,
        canonical: impl Fn(&F) -> u32 + Sync,
    ) -> Self {
        let height = cells.len() / width;
        let bits = fewest_bits(cells, width, &canonical);
        let shape = Shape { name: name.to_owned(), height, bits };
        let mut packed = vec![0; shape.packed_bytes()];

        // Each tile of rows owns one piece of every column that takes space.
        let mut tiles: Vec<Vec<_>> = (0..height.div_ceil(TILE_ROWS)).map(|_| Vec::new()).collect();
        let mut rest = packed.as_mut_slice();
        for (index, &bits) in shape.bits.iter().enumerate().filter(|(_, &bits)| bits > 0) {
            let column;
            (column, rest) = rest.split_at_mut(column_bytes(height, bits));
            let pieces = column.chunks_mut(column_bytes(TILE_ROWS, bits));
            tiles.iter_mut().zip(pieces).for_each(|(tile, piece)| tile.push((index, piece)));
        }
        cells.par_chunks(TILE_ROWS * width).zip(tiles).for_each(|(rows, pieces)| {
            for (index, piece) in pieces {
                let cells = rows[index..].iter().step_by(width).map(&canonical);
                pack_cells(cells, shape.bits[index], piece);
            }
        });
        Self { shape, packed }
    }

    /// With these canonical columns in place of as many of its last ones.
    pub fn ending_in(&self, columns: &[Vec<u32>]) -> Self {
        let mut shape = self.shape.clone();
        shape.bits.truncate(shape.width() - columns.len());
        let mut packed = self.packed[..shape.packed_bytes()].to_vec();
        for column in columns {
            let bits = bits_for(column.iter().fold(0, |union, cell| union | cell));
            shape.bits.push(bits);
            let start = packed.len();
            packed.resize(shape.packed_bytes(), 0);
            pack_cells(column.iter().copied(), bits, &mut packed[start..]);
        }
        Self { shape, packed }
    }

    pub fn unpack_rows<F: Copy + Send>(&self, element: impl Fn(u32) -> F + Sync) -> Vec<F> {
        let width = self.shape.width();
        let mut values = vec![element(0); self.shape.cells()];
        values.par_chunks_mut(TILE_ROWS * width).enumerate().for_each(|(tile, rows)| {
            for (index, (bits, column)) in self.columns().enumerate() {
                let cells = unpack_cells(&column[column_bytes(tile * TILE_ROWS, bits)..], bits);
                for (slot, cell) in rows[index..].iter_mut().step_by(width).zip(cells) {
                    *slot = element(cell);
                }
            }
        });
        values
    }

    pub fn unpack_columns<F: Copy + Send>(&self, element: impl Fn(u32) -> F + Sync) -> Vec<F> {
        let mut values = vec![element(0); self.shape.cells()];
        let columns: Vec<_> = self.columns().collect();
        let slots = values.par_chunks_mut(self.shape.height.max(1));
        slots.zip(columns).for_each(|(slots, (bits, column))| {
            for (slot, cell) in slots.iter_mut().zip(unpack_cells(column, bits)) {
                *slot = element(cell);
            }
        });
        values
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn packed(&self) -> &[u8] {
        &self.packed
    }

    fn columns(&self) -> impl Iterator<Item = (u8, &[u8])> {
        let mut rest = self.packed.as_slice();
        self.shape.bits.iter().map(move |&bits| {
            let column;
            (column, rest) = rest.split_at(column_bytes(self.shape.height, bits));
            (bits, column)
        })
    }
}

fn column_bytes(height: usize, bits: u8) -> usize {
    4 * (height * usize::from(bits)).div_ceil(32)
}

/// The OR of a column's cells has the same bit length as their maximum.
fn fewest_bits<F: Sync>(
    cells: &[F],
    width: usize,
    canonical: impl Fn(&F) -> u32 + Sync,
) -> Vec<u8> {
    let zeros = || vec![0u32; width];
    let unions = (cells.par_chunks(width))
        .fold(zeros, |mut unions, row| {
            unions.iter_mut().zip(row).for_each(|(union, cell)| *union |= canonical(cell));
            unions
        })
        .reduce(zeros, |left, right| left.iter().zip(right).map(|(a, b)| a | b).collect());
    unions.into_iter().map(bits_for).collect()
}

fn bits_for(largest: u32) -> u8 {
    let bits = WORD_BITS - largest.leading_zeros() as u8;
    if bits > MAX_NARROW_BITS {
        WORD_BITS
    } else {
        bits
    }
}

fn pack_cells(cells: impl Iterator<Item = u32>, bits: u8, packed: &mut [u8]) {
    let words = packed.as_chunks_mut().0;
    // `held` is below 32 between cells, so `window` never needs more than 63 bits.
    let (mut window, mut held, mut next) = (0u64, 0, 0);
    for cell in cells {
        window |= u64::from(cell) << held;
        held += bits;
        if held >= WORD_BITS {
            words[next] = (window as u32).to_le_bytes();
            (window, held, next) = (window >> WORD_BITS, held - WORD_BITS, next + 1);
        }
    }
    if held > 0 {
        words[next] = (window as u32).to_le_bytes();
    }
}

fn unpack_cells(packed: &[u8], bits: u8) -> impl Iterator<Item = u32> + '_ {
    let mut words = packed.as_chunks().0.iter();
    let (mut window, mut held) = (0u64, 0);
    std::iter::from_fn(move || {
        if held < bits {
            window |= u64::from(u32::from_le_bytes(*words.next()?)) << held;
            held += WORD_BITS;
        }
        let cell = window & ((1 << bits) - 1);
        (window, held) = (window >> bits, held - bits);
        Some(cell as u32)
    })
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub const MODULUS: u32 = 0x7800_0001;

    /// Column `b` of the 32 has cells of up to `b` bits, the largest of them in the last row.
    pub fn every_width(height: usize) -> Vec<u32> {
        let cell = |index: usize| {
            let largest = ((1u32 << (index % 32)) - 1).min(MODULUS - 1);
            let scrambled = (index as u32).wrapping_mul(0x9e37_79b9) % (largest + 1);
            if index / 32 == height - 1 {
                largest
            } else {
                scrambled
            }
        };
        (0..32 * height).map(cell).collect()
    }

    #[test]
    fn round_trips_every_width_at_awkward_heights() {
        for height in [1, 31, 32, 33, TILE_ROWS - 1, TILE_ROWS, 3 * TILE_ROWS + 5] {
            let cells = every_width(height);
            let table = Table::pack("Chip", &cells, 32, |&cell| cell);
            assert_eq!(table.shape.bits, (0..=30).chain([32]).collect::<Vec<u8>>());
            assert_eq!(table.unpack_rows(|cell| cell), cells, "height {height}");
            let transposed = (0..32).flat_map(|column| cells[column..].iter().step_by(32));
            assert!(table.unpack_columns(|cell| cell).iter().eq(transposed), "height {height}");
        }
    }

    #[test]
    fn new_last_columns_are_packed_as_any_others() {
        let pack = |cells: &[u32]| Table::pack("Chip", cells, 3, |&cell| cell);
        let replaced = pack(&[1, 900, 0, 2, 3, 4]).ending_in(&[vec![0, 0], vec![MODULUS - 1, 7]]);
        assert_eq!(replaced, pack(&[1, 0, MODULUS - 1, 2, 0, 7]));
    }

    #[test]
    fn an_empty_table_keeps_its_width() {
        let table = Table::pack("Chip", &every_width(0), 32, |&cell| cell);
        assert_eq!((table.packed.len(), table.shape.width()), (0, 32));
    }

    #[test]
    fn fills_words_from_the_lowest_bit() {
        let table = Table::pack("Chip", &[0xabc, 0x123, 0xdef], 1, |&cell| cell);
        assert_eq!(table.packed, 0xd_ef12_3abc_u64.to_le_bytes());
    }

    #[test]
    fn refuses_a_value_outside_the_field() {
        let table = |cell: u32| {
            let shape = Shape { name: "Chip".into(), height: 1, bits: vec![32] };
            Table::from_packed(shape, cell.to_le_bytes().to_vec(), MODULUS)
        };
        assert!(table(MODULUS - 1).is_ok());
        assert!(table(MODULUS).is_err());
    }
}

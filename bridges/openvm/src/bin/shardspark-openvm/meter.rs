//! Where segments end: where OpenVM's meter says, or sooner if they would pass one of our limits.

use openvm_circuit::arch::execution_mode::MeteredCtx;

use crate::program::Program;

/// Of all of a shard's commitments, each padded to whole stacked columns.
const MAX_CELLS: usize = 1 << 30;

/// Of a trace's body, which is below 2 GiB.
const MAX_PACKED_BYTES: usize = (2 << 30) - 1;

/// OpenVM adds rows for a page of memory only when it looks at a segment's size: up to 302, in the
/// chips with these names.
const ROWS_A_PAGE: usize = 302;
const CHIPS_OF_PAGES: [&str; 3] = ["PersistentBoundary", "MemoryMerkle", "Poseidon2Periphery"];

pub struct Limits {
    chips: Vec<Chip>,
    log_stacking_height: usize,
    least_rows: usize,
    /// What the instructions' own commitment leaves for the common columns.
    cells: usize,
    proving_bytes: usize,
}

struct Chip {
    width: usize,
    bytes_a_cell: usize,
    rows_a_page: usize,
}

impl Limits {
    pub fn of(program: &Program) -> Self {
        let (key, log_stacking_height) = (&program.proving_key, program.sizes.log_stacking_height);
        let chips = key.per_air.iter().map(|air| {
            let is_one_of =
                |names: &[&str]| names.iter().any(|name| air.air_name.starts_with(name));
            Chip {
                width: air.vk.params.width.common_main,
                // Of Keccak's 2,634 columns, 304 have 16 bits, and the others one.
                bytes_a_cell: if is_one_of(&["KeccakfPerm"]) { 1 } else { 4 },
                rows_a_page: if is_one_of(&CHIPS_OF_PAGES) { ROWS_A_PAGE } else { 0 },
            }
        });
        let cached: usize =
            key.per_air.iter().flat_map(|air| &air.vk.params.width.cached_mains).sum();
        let least_rows = 1 << key.params.l_skip;
        let fixed_cells = cached * program.rows().max(least_rows);
        Self {
            chips: chips.collect(),
            log_stacking_height,
            least_rows,
            cells: MAX_CELLS - fixed_cells.next_multiple_of(1 << log_stacking_height),
            proving_bytes: program.sizes.segment_memory,
        }
    }

    /// For when OpenVM's look is due. It ends a segment at its last look, if the one since then is
    /// too large.
    pub fn look(&self, meter: &mut MeteredCtx) {
        let allowed = if self.admit(meter) { self.proving_bytes } else { 0 };
        meter.segmentation_ctx.set_max_memory(allowed);
        meter.check_and_segment();
    }

    /// OpenVM does not look at the instructions after its last look, though they can double a table.
    pub fn look_before_halt(&self, meter: &mut MeteredCtx) {
        let start = meter.segments().last().map_or(0, |last| last.instret_start + last.num_insns);
        if meter.segmentation_ctx.instret > start && !self.admit(meter) {
            // A look counts a whole interval.
            let counts = &mut meter.segmentation_ctx;
            counts.instret -= counts.instrets_until_check;
            counts.instrets_until_check = 0;
            self.look(meter);
        }
    }

    fn admit(&self, meter: &MeteredCtx) -> bool {
        let pages = meter.memory_ctx.addr_space_access_count.iter().sum::<u32>() as usize;
        let (mut cells, mut bytes) = (0, 0);
        for (chip, &counted) in self.chips.iter().zip(&meter.trace_heights) {
            if counted as usize > 1 << self.log_stacking_height {
                return false;
            }
            let rows = counted as usize + pages * chip.rows_a_page;
            if rows > 0 {
                let own = chip.width * rows.next_power_of_two().max(self.least_rows);
                (cells, bytes) = (cells + own, bytes + own * chip.bytes_a_cell);
            }
        }
        cells <= self.cells && bytes <= MAX_PACKED_BYTES
    }
}

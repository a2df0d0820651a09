//! How many rows and cells a shard has.

use std::sync::LazyLock;

use anyhow::ensure;
use enum_map::EnumMap;
use sp1_core_executor::{rv64im_costs, Program, RiscvAirId, BYTE_NUM_ROWS, RANGE_NUM_ROWS};
use sp1_prover::CORE_MAX_LOG_ROW_COUNT;

use RiscvAirId as Chip;

/// SP1's verifier refuses a shard with more cells.
const MAX_CELLS: usize = 1 << 29;

pub(crate) type Rows = EnumMap<Chip, u64>;

/// The chips that SP1 includes in a shard, by name, and their rows before padding.
#[derive(Debug, PartialEq)]
pub(crate) struct Tables(pub Vec<(Chip, u64)>);

impl Tables {
    /// Adds the rows that follow from the others, and those that every shard has.
    pub fn new(mut rows: Rows, program: &Program, is_core: bool) -> Self {
        let senders = [Chip::SyscallCore, Chip::SyscallPrecompile];
        let ends = [Chip::MemoryGlobalInit, Chip::MemoryGlobalFinalize];
        let messages: u64 = senders.into_iter().chain(ends).map(|chip| rows[chip]).sum();
        rows[Chip::Global] = messages + 2 * rows[Chip::MemoryLocal];
        rows[Chip::Program] = program.instructions.len() as u64;
        (rows[Chip::Byte], rows[Chip::Range]) = (BYTE_NUM_ROWS, RANGE_NUM_ROWS);
        let is_included = |&(chip, rows): &(Chip, u64)| {
            rows > 0 || is_core && matches!(chip, Chip::MemoryBump | Chip::StateBump)
        };
        let mut tables: Vec<_> = rows.into_iter().filter(is_included).collect();
        tables.sort_by_key(|(chip, _)| chip.as_str());
        Self(tables)
    }

    pub fn rows(&self, wanted: Chip) -> u64 {
        self.0.iter().find(|(chip, _)| *chip == wanted).map_or(0, |&(_, rows)| rows)
    }

    /// With padding.
    pub fn heights(&self) -> impl Iterator<Item = (Chip, usize)> + '_ {
        self.0.iter().map(|&(chip, rows)| (chip, rows.next_multiple_of(32).max(16) as usize))
    }

    pub fn cells(&self) -> usize {
        self.heights().map(|(chip, height)| height * main_width(chip)).sum()
    }

    pub fn ensure_within_limits(&self) -> anyhow::Result<()> {
        ensure_within_limits(self.heights().map(|(c, height)| (c.as_str(), height, main_width(c))))
    }
}

/// Takes each table's name, height and width.
pub fn ensure_within_limits<'a>(
    tables: impl Iterator<Item = (&'a str, usize, usize)>,
) -> anyhow::Result<()> {
    let mut cells = 0;
    for (name, height, width) in tables {
        ensure!(
            height <= 1 << CORE_MAX_LOG_ROW_COUNT,
            "{name} has {height} rows, and SP1 allows 2^{CORE_MAX_LOG_ROW_COUNT}"
        );
        cells += height * width;
    }
    ensure!(cells <= MAX_CELLS, "it has {cells} cells, and SP1 allows {MAX_CELLS}");
    Ok(())
}

/// Counts the rows that one call takes in a precompile's chips.
pub(crate) fn add_call(rows: &mut Rows, chip: Chip) {
    rows[chip] += chip.rows_per_event() as u64;
    if let Some(control) = chip.control_air_id(false) {
        rows[control] += 1;
    }
}

/// A chip's columns, preprocessed ones included.
pub(crate) fn cost(chip: Chip) -> u64 {
    static COSTS: LazyLock<Rows> = LazyLock::new(|| {
        let costs = rv64im_costs();
        Rows::from_fn(|chip| costs.get(&chip).map_or(0, |&cost| cost as u64))
    });
    COSTS[chip]
}

fn main_width(chip: Chip) -> usize {
    match chip {
        Chip::Byte => 6,
        Chip::Range | Chip::Program => 1,
        _ => cost(chip) as usize,
    }
}

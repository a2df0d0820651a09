//! OpenVM's three lookup tables, whose 4 million cells differ between segments only in their counts.

use std::{
    any::Any,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use openvm_circuit::primitives::{
    bitwise_op_lookup::SharedBitwiseOperationLookupChip, range_tuple::SharedRangeTupleCheckerChip,
    var_range::SharedVariableRangeCheckerChip,
};
use shardspark_bridge::table::Table;

/// The packed table of an earlier segment, with the counts that `chip` has now. It resets them.
/// None if the chip is no lookup table.
pub fn recount(chip: &dyn Any, earlier: &Table) -> Option<Table> {
    let columns = if let Some(ranges) = chip.downcast_ref::<SharedVariableRangeCheckerChip>() {
        vec![take(&ranges.count)]
    } else if let Some(bytes) = chip.downcast_ref::<SharedBitwiseOperationLookupChip<8>>() {
        vec![take(&bytes.count_range), take(&bytes.count_xor)]
    } else {
        let pairs = chip.downcast_ref::<SharedRangeTupleCheckerChip<2>>()?;
        vec![take(pairs.count.iter().map(|count| &**count))]
    };
    Some(earlier.ending_in(&columns))
}

pub fn is_one(chip: &dyn Any) -> bool {
    chip.is::<SharedVariableRangeCheckerChip>()
        || chip.is::<SharedBitwiseOperationLookupChip<8>>()
        || chip.is::<SharedRangeTupleCheckerChip<2>>()
}

/// No other thread counts meanwhile, and a swap would be slower.
fn take<'a>(counts: impl IntoIterator<Item = &'a AtomicU32>) -> Vec<u32> {
    let taken = counts.into_iter().map(|count| {
        let value = count.load(Relaxed);
        count.store(0, Relaxed);
        value
    });
    taken.collect()
}

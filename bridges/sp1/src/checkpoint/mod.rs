//! All that one shard is built from, besides its program.

mod bytes;
mod contents;
mod oracle;
mod rows;
mod values;

pub(crate) use contents::{Call, Calls, Halt, Memory, Stretch};
pub use contents::{Checkpoint, Kind};
pub(crate) use oracle::{Entry, Oracle, Spares};
pub use rows::ensure_within_limits;
pub(crate) use rows::{add_call, cost, Rows, Tables};

//! What both bridges know of a guest: its file, what it prints, and how it goes wrong.

mod executable;
mod fault;
mod functions;
mod log;
mod profile;
mod text;

pub use executable::{ensure_built_for, Zkvm};
pub use fault::Fault;
pub use functions::function_at;
pub use log::{Log, MAX_LOG_BYTES};
pub use profile::Profile;
pub use text::{one_line, printable};

/// Twice the longest run that SP1's users report, 1.2·10^11 cycles.
pub const DEFAULT_MAX_CYCLES: u64 = 250_000_000_000;

/// Bounds the bytes that a run's system calls copy, which take time and cost next to no cycles.
pub const MAX_BULK_BYTES: u64 = 16 << 30;

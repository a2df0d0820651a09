//! Holds execution, cuts and counts to SP1's own.

mod checkpoints;
mod claims;
mod cuts;
mod faults;
mod guest;
mod parity;
mod random;
mod shards;

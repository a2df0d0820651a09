//! The files of `docs/formats.md` and the exit codes, for every bridge.

pub mod air;
pub mod batch;
pub mod claim;
pub mod disk;
pub mod failure;
pub mod files;
pub mod guest;
pub mod links;
pub mod machine;
pub mod names;
pub mod own;
pub mod proofs;
pub mod serve;
pub mod stdout;
pub mod table;
pub mod timing;
pub mod trace;

//! The programs and the library, as their users call them.

mod assembly;
mod checkpoints;
mod configurations;
mod example;
mod extensions;
mod faults;
mod fixtures;
mod forgery;
mod inputs;
mod library;
mod own_airs;
mod programs;
mod scratch;

// For its tests, since the program has no test target of its own.
#[path = "../../src/bin/shardspark-openvm/shelf.rs"]
mod shelf;

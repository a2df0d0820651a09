//! The programs and the library, as their users call them.

mod assembly;
mod checkpoints;
mod example;
mod faults;
mod fixtures;
mod forgery;
mod inputs;
mod library;
mod own_airs;
mod programs;
mod scratch;

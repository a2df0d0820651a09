//! The programs and the library, as their users call them.

mod fixtures;
mod library;
mod programs;
mod scratch;

//! Machine files: SP1's chips as data, and data as chips that SP1's verifier can evaluate.

mod affine;
mod dag;
pub mod dag_air;
mod description;
mod names;
mod recorder;

pub use description::{describe, describe_recursion, Parameters, NAME};

//! The files that all shards of a program share.

use shardspark_bridge::batch::SetupFiles;
use sp1_core_executor::Program;

use crate::{
    machine,
    sp1::{self, Machine},
};

pub fn files(machine: &Machine, program: &Program) -> SetupFiles {
    let describe = || {
        let file = machine::describe(machine);
        (file.digest(), file.compressed())
    };
    let (description, (preprocessed, key)) = rayon::join(describe, || sp1::setup(machine, program));
    SetupFiles::new(description, sp1::encode(&key), &preprocessed)
}

//! The files that all shards of a program share.

use shardspark_bridge::{batch, files};
use sp1_core_executor::Program;

use crate::{
    machine,
    sp1::{self, Machine},
};

pub struct Setup {
    /// Names and bytes.
    pub files: [(&'static str, Vec<u8>); 3],
    pub digests: batch::Setup,
}

impl Setup {
    pub fn new(machine: &Machine, program: &Program) -> Self {
        let describe = || {
            let file = machine::describe(machine);
            (file.digest(), file.compressed())
        };
        let ((machine_digest, machine_file), (trace, key)) =
            rayon::join(describe, || sp1::setup(machine, program));
        let ((preprocessed, pieces), key) = (trace.encode(), sp1::encode(&key));
        Self {
            digests: batch::Setup {
                machine: machine_digest,
                key: files::digest(&key),
                preprocessed,
            },
            files: [
                (files::MACHINE, machine_file),
                (files::KEY, key),
                (batch::PREPROCESSED, pieces.concat()),
            ],
        }
    }
}

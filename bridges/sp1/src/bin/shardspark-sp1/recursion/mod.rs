//! SP1's recursion as the Spark job needs it: compiled programs, and their keys' paths.

mod code;
mod programs;

use std::{borrow::Cow, path::Path, sync::LazyLock};

use shardspark_bridge::{
    failure::{Failure, Result},
    files,
    trace::Trace,
};
use sp1_prover::{
    recursion::RecursionVks, shapes::DEFAULT_ARITY, CompressAir, CpuSP1ProverComponents as Sp1,
    SP1ProverComponents, WrapAir,
};

pub use programs::Kind;

use crate::{
    machine::describe_recursion,
    sp1::{self, Key, F},
    trace,
};

/// A program for the job's interpreter, with the preprocessed columns that its key commits to.
pub struct Compiled {
    code: Vec<u32>,
    columns: Trace,
}

impl Compiled {
    pub fn new(kind: &Kind) -> Result<Self> {
        let program = kind.compile()?;
        let columns = || match kind {
            Kind::Wrap => trace::preprocessed(&WrapAir::<F>::wrap_machine(), &program),
            _ => trace::preprocessed(&CompressAir::<F>::compress_machine(), &program),
        };
        let (code, columns) = rayon::join(|| code::lower(&program), columns);
        Ok(Self { code, columns })
    }

    /// The number of the code's words, the code, and then the columns' header digest and file.
    pub fn encode(&self) -> Vec<Cow<'_, [u8]>> {
        let (digest, file) = self.columns.encode();
        let words = (self.code.len() as u32).to_le_bytes().to_vec();
        let code: &[u8] = bytemuck::cast_slice(&self.code);
        [words.into(), code.into(), digest.into_bytes().into()].into_iter().chain(file).collect()
    }
}

/// The encoded path of an encoded key in the tree of those that SP1 allows, if it is there.
pub fn key_path(key: &[u8]) -> Result<Option<Vec<u8>>> {
    static ALLOWED: LazyLock<RecursionVks> =
        LazyLock::new(|| RecursionVks::new(None, DEFAULT_ARITY, true));
    let key: Key = sp1::decode(key)
        .map_err(|cause| Failure::System(format!("The job has sent a damaged key: {cause}.")))?;
    Ok(ALLOWED.open(&key).ok().map(|(_, path)| sp1::encode(&path)))
}

/// The jar holds these files, so that its verifier needs no bridge.
pub fn write_machines(folder: &Path) -> Result<()> {
    let machines = [
        ("compress", describe_recursion("compress", &Sp1::compress_verifier())),
        ("shrink", describe_recursion("shrink", &Sp1::shrink_verifier())),
        ("wrap", describe_recursion("wrap", &Sp1::wrap_verifier())),
    ];
    machines.iter().try_for_each(|(name, machine)| {
        files::write(&folder.join(format!("{name}.json.gz")), &machine.compressed())
    })
}

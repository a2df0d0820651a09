//! `serve`: the Spark job's requests.

use std::{cell::RefCell, mem, path::PathBuf};

use serde::{Deserialize, Serialize};
use shardspark_bridge::serve::{self, unreadable, Execution, Loaded};
use shardspark_openvm::{words, Result, Words};

use crate::{
    aggregation::{self, Circuits},
    checkpoint::Checkpoint,
    configuration::{self, Configuration},
    execution::{self, Prepared},
    input::{self, Format},
    program::{Program, Sizes},
    segment::{Builder, Filler},
    shelf::Shelf,
    vm::{self, LOG_STACKING_HEIGHTS},
};

/// So the job's default size of a shard is OpenVM's default of 15 GiB.
const PROVING_BYTES_A_CELL: usize = 40;

/// A name is what messages call a file.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Request {
    /// With the ELF file or the `.vmexe`.
    Load {
        name: PathBuf,
        sizes: JobSizes,
        config: Option<configuration::File>,
    },
    /// Which machine a verifier is to expect. It needs no program.
    Identify {
        config: configuration::File,
        log_stacking_height: usize,
    },
    Setup,
    /// With one --stdin of the next execution. It has no answer.
    Input {
        name: PathBuf,
    },
    Execute(Execution<Format>),
    /// With a checkpoint.
    Expand {
        elf_name: PathBuf,
    },
    /// With a program's machine file and key. Like the next, it needs no program.
    Compile,
    /// With a layer and a node's children.
    Node,
    /// The job has copied the last records. It has no answer.
    Read,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JobSizes {
    shard_cells: u32,
    log_stacking_height: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum OwnAnswer {
    /// The digest of the machine's file, and OpenVM's hash of its key.
    Identified { machine: String, pre_hash: Words },
    /// With the layers of a tree.
    Compiled,
}

pub fn run() -> Result<()> {
    let (mut program, mut files) = (Loaded::none(), Vec::new());
    let (mut idle_builder, shelf) = (None, RefCell::new(Shelf::default()));
    let mut circuits = Circuits::default();
    let rest = || shelf.borrow_mut().rest();
    serve::run("OpenVM", rest, |request, body, output| {
        match request {
            Request::Load { name, sizes, config } => program.load(output, || {
                Program::new(&name, body, Configuration::of(config)?, sizes.checked()?)
                    .map(Prepared::new)
            })?,
            Request::Identify { config, log_stacking_height } => {
                let configuration = Configuration::of(Some(config))?;
                let height = configuration.expected_height(log_stacking_height);
                let (key, machine) = vm::keygen(&configuration.vm, height);
                let (machine, pre_hash) = (machine.file.digest(), words(&key.vk_pre_hash));
                output.send(&OwnAnswer::Identified { machine, pre_hash }, &[]);
            }
            Request::Setup => output.send_setup(program.get()?.program.setup()),
            Request::Input { name } => files.push((name, body)),
            Request::Execute(request) => {
                let inputs = input::decode_files(mem::take(&mut files), request.stdin_format)?;
                execution::run(program.get()?, &inputs, &request, output)?;
            }
            Request::Compile => output.send(&OwnAnswer::Compiled, &aggregation::compile(&body)?),
            Request::Node => circuits.fill(&body)?.send(&mut shelf.borrow_mut(), output)?,
            Request::Read => shelf.borrow_mut().mark_read(),
            Request::Expand { elf_name } => {
                let (program, checkpoint) = (program.get()?.program, Checkpoint::decode(&body)?);
                let builder =
                    idle_builder.take().unwrap_or_else(|| Builder::new(program, Filler::Job));
                let (shard, builder) = (builder.build(program, &checkpoint))
                    .map_err(|fault| program.guest.failure(&elf_name, &fault, ""))?;
                shard.send(&mut shelf.borrow_mut(), output)?;
                idle_builder = Some(builder);
            }
        }
        Ok(())
    })
}

impl JobSizes {
    fn checked(self) -> Result<Sizes> {
        if !LOG_STACKING_HEIGHTS.contains(&self.log_stacking_height) {
            return Err(unreadable("its stacking height is none of OpenVM's"));
        }
        Ok(Sizes {
            log_stacking_height: self.log_stacking_height,
            height_option: "spark.shardspark.logStackingHeight",
            segment_memory: PROVING_BYTES_A_CELL * self.shard_cells as usize,
            memory_option: "spark.shardspark.shardCells",
        })
    }
}

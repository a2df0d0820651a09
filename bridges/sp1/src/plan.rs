//! `plan`: executes a program, and writes what `expand` builds its shards from.

use std::{panic::resume_unwind, path::Path, sync::Arc, thread};

use anyhow::anyhow;
use serde::{Deserialize, Serialize};
use shardspark_bridge::{
    batch::{self, Setup},
    failure::{guard, Result},
    files,
};
use shardspark_sp1::{execute, Recipe, Store};
use sp1_core_executor::Program;
use sp1_core_machine::riscv::RiscvAir;

use crate::{
    guest::{load_program, Guest},
    machine,
    sp1::{self, Machine},
};

const INDEX: &str = "plan.json";
const FORMAT: &str = "shardspark-plan";

#[derive(Serialize, Deserialize)]
pub struct Plan {
    #[serde(flatten)]
    pub setup: Setup,
    pub cycles: u64,
    pub shards: Vec<Recipe>,
}

/// Prints each file's name as soon as the file is whole, and the index's last.
pub fn run(guest: &Guest, out: &Path) -> Result<()> {
    let (program, inputs) = (load_program(&guest.elf)?, guest.inputs()?);
    files::create_empty_folder(out)?;
    let store = Store { folder: out, saved: &|name| println!("{name}") };
    let plan = Plan::make(guest, &RiscvAir::machine(), &program, &inputs, &store)?;
    files::write_index(&out.join(INDEX), FORMAT, &plan)?;
    println!("{INDEX}");
    Ok(())
}

impl Plan {
    pub fn make(
        guest: &Guest,
        machine: &Machine,
        program: &Arc<Program>,
        inputs: &[Vec<u8>],
        store: &Store,
    ) -> Result<Self> {
        let (run, setup) = thread::scope(|scope| {
            let setup = scope.spawn(|| write_setup(machine, program, store));
            let run = guard(|| execute(machine, program, inputs, store));
            (run, setup.join().unwrap_or_else(|panic| resume_unwind(panic)))
        });
        let run = run.unwrap_or_else(|panic| Err(anyhow!(panic)));
        let run = run.map_err(|cause| guest.failure(cause))?;
        if let Some(output) = &run.output {
            files::write(&store.folder.join(files::OUTPUT), output)?;
            (store.saved)(files::OUTPUT);
        }
        Ok(Self { setup: setup?, cycles: run.cycles, shards: run.shards })
    }

    pub fn load(folder: &Path) -> Result<Self> {
        files::read_index(&folder.join(INDEX), FORMAT)
    }
}

fn write_setup(machine: &Machine, program: &Program, store: &Store) -> Result<Setup> {
    let (preprocessed, key) = sp1::setup(machine, program);
    let (machine_file, key) = (machine::describe(machine), sp1::encode(&key));
    machine_file.save(store.folder)?;
    files::write(&store.folder.join(files::KEY), &key)?;
    let preprocessed = preprocessed.save(&store.folder.join(batch::PREPROCESSED))?;
    [files::MACHINE, files::KEY, batch::PREPROCESSED].into_iter().for_each(store.saved);
    Ok(Setup { machine: machine_file.digest(), key: files::digest(&key), preprocessed })
}

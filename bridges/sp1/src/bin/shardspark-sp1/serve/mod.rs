//! `serve`: the Spark job's requests.

mod execute;
mod protocol;
mod snark;

use std::{cell::OnceCell, mem, path::Path};

use shardspark_bridge::{
    failure::Result,
    serve::{self, Loaded, Output},
    trace::Trace,
};
use shardspark_sp1::Checkpoint;
use sp1_core_machine::riscv::RiscvAir;

use crate::{
    expand,
    guest::Executable,
    recursion::{self, Compiled},
    setup,
    sp1::Machine,
};
use protocol::{OwnAnswer, Request};

struct Server {
    executable: Loaded<Executable>,
    /// Executing needs none, and it is slow to build.
    machine: OnceCell<Machine>,
    files: execute::Files,
}

pub fn run() -> Result<()> {
    let mut server = Server {
        executable: Loaded::none(),
        machine: OnceCell::new(),
        files: execute::Files::default(),
    };
    serve::run("SP1", || (), |request, body, output| server.answer(request, body, output))
}

impl Server {
    fn answer(&mut self, request: Request, body: Vec<u8>, output: &mut Output) -> Result<()> {
        match request {
            Request::Load { name } => {
                self.executable.load(output, || Executable::new(&name, body))?;
            }
            Request::Setup => {
                let program = &self.executable.get()?.code.program;
                output.send_setup(setup::files(self.machine(), program));
            }
            Request::Input { name } => self.files.inputs.push((name, body)),
            Request::Proof { name } => self.files.proofs.push((name, body)),
            Request::Execute(request) => {
                let files = mem::take(&mut self.files);
                execute::answer(self.executable.get()?, files, &request, output)?;
            }
            Request::Circuits(named) => snark::check_circuits(&named, output)?,
            Request::Snark(request) => snark::prove(&request, &body, output)?,
            Request::Judge(request) => snark::judge(&request, &body, output)?,
            Request::Expand { elf_name, chips } => {
                output.send_trace(&self.expand(&elf_name, body, chips)?);
            }
            Request::Compile { kind } => {
                output.send(&OwnAnswer::Compiled, &Compiled::new(&kind)?.encode());
            }
            Request::Locate => {
                let path = recursion::key_path(&body)?.unwrap_or_default();
                output.send(&OwnAnswer::Located, &[path.into()]);
            }
        }
        Ok(())
    }

    fn expand(&self, elf_name: &Path, body: Vec<u8>, chips: Option<Vec<String>>) -> Result<Trace> {
        let (executable, checkpoint) = (self.executable.get()?, Checkpoint::decode(&body)?);
        drop(body);
        let (machine, program) = (self.machine(), &executable.code.program);
        let trace = match chips {
            None => expand::shard(machine, program, checkpoint),
            Some(names) => expand::chips(machine, program, checkpoint, &names),
        };
        trace.map_err(|stop| executable.explain(elf_name, stop, ""))
    }

    fn machine(&self) -> &Machine {
        self.machine.get_or_init(RiscvAir::machine)
    }
}

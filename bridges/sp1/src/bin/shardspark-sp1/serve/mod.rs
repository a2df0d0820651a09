//! `serve`: a process that stays, for one program, and answers the Spark job's requests in turn.

mod frame;
mod pipes;
mod protocol;
mod snark;
mod stream;

use std::{cell::OnceCell, fmt::Display, mem, path::Path, time::Duration};

use shardspark_bridge::failure::{contain, Failure, Result};
use shardspark_sp1::Checkpoint;
use sp1_core_machine::riscv::RiscvAir;

use crate::{
    expand,
    guest::Executable,
    recursion::{self, Compiled},
    setup::Setup,
    sp1::Machine,
};
use frame::Frame;
use pipes::Output;
use protocol::{Answer, Request};

/// Until then, the next request can use the last one's pages.
const PATIENCE: Duration = Duration::from_secs(5);

struct Server {
    output: Output,
    executable: Option<Executable>,
    /// Executing needs none, and it is slow to build.
    machine: OnceCell<Machine>,
    files: stream::Files,
}

pub fn run() -> Result<()> {
    let mut output = Output::take()?;
    output.send(&Answer::Hello { protocol: protocol::VERSION }, &[]);
    let mut server = Server {
        output,
        executable: None,
        machine: OnceCell::new(),
        files: stream::Files::default(),
    };
    let requests = pipes::requests();
    let after_idling = |_| {
        release_memory();
        requests.recv()
    };
    while let Ok(frame) = requests.recv_timeout(PATIENCE).or_else(after_idling) {
        if let Err(failure) = contain("SP1", || server.answer(frame.map_err(unreadable)?)) {
            server.output.send(&failure.into(), &[]);
        }
    }
    Err(unreadable("the frames have lost their order"))
}

impl Server {
    fn answer(&mut self, Frame { header, body }: Frame) -> Result<()> {
        match serde_json::from_slice(&header).map_err(unreadable)? {
            Request::Load { .. } if self.executable.is_some() => {
                return Err(unreadable("a program is already loaded"));
            }
            Request::Load { name } => {
                self.executable = Some(Executable::new(&name, body)?);
                self.output.send(&Answer::Loaded, &[]);
            }
            Request::Setup => self.set_up()?,
            Request::Input { name } => self.files.inputs.push((name, body)),
            Request::Proof { name } => self.files.proofs.push((name, body)),
            Request::Execute(request) => {
                let files = mem::take(&mut self.files);
                stream::answer(loaded(&self.executable)?, files, &request, &mut self.output)?;
            }
            Request::Circuits(named) => snark::check_circuits(&named, &mut self.output)?,
            Request::Snark(request) => snark::prove(&request, &body, &mut self.output)?,
            Request::Judge(request) => snark::judge(&request, &body, &mut self.output)?,
            Request::Expand { elf_name, chips } => self.expand(&elf_name, body, chips)?,
            Request::Compile { kind } => {
                self.output.send(&Answer::Compiled, &Compiled::new(&kind)?.encode());
            }
            Request::Locate => {
                let path = recursion::key_path(&body)?.unwrap_or_default();
                self.output.send(&Answer::Located, &[path.into()]);
            }
        }
        Ok(())
    }

    fn set_up(&mut self) -> Result<()> {
        let program = &loaded(&self.executable)?.code.program;
        let Setup { files, digests } = Setup::new(self.machine(), program);
        for (name, bytes) in files {
            self.output.send(&Answer::File { name }, &[bytes.into()]);
        }
        self.output.send(&Answer::Ready(digests), &[]);
        Ok(())
    }

    fn expand(&mut self, elf_name: &Path, body: Vec<u8>, chips: Option<Vec<String>>) -> Result<()> {
        let (executable, checkpoint) = (loaded(&self.executable)?, Checkpoint::decode(&body)?);
        drop(body);
        let (machine, program) = (self.machine(), &executable.code.program);
        let trace = match chips {
            None => expand::shard(machine, program, checkpoint),
            Some(names) => expand::chips(machine, program, checkpoint, &names),
        };
        let trace = trace.map_err(|stop| executable.explain(elf_name, stop, ""))?;
        let (header_digest, pieces) = trace.encode();
        self.output.send(&Answer::Trace { header_digest }, &pieces);
        Ok(())
    }

    fn machine(&self) -> &Machine {
        self.machine.get_or_init(RiscvAir::machine)
    }
}

fn loaded(executable: &Option<Executable>) -> Result<&Executable> {
    executable.as_ref().ok_or_else(|| unreadable("no program is loaded"))
}

fn unreadable(cause: impl Display) -> Failure {
    Failure::System(format!(
        "The bridge cannot follow a request: {cause}. Use the bridge of the same release as the job."
    ))
}

/// The allocator returns free pages to the system only while it is in use, or when it is told to.
fn release_memory() {
    extern "C" {
        fn mi_collect(force: bool);
    }
    // SAFETY: any thread may call it at any time.
    let collect = || unsafe { mi_collect(true) };
    rayon::broadcast(|_| collect());
    collect();
}

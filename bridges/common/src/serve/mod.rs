//! `serve`: a process that stays, for one program, and answers the Spark job's requests in turn.

mod frame;
mod live;
mod pipes;
mod protocol;

use std::{fmt::Display, time::Duration};

use serde::de::DeserializeOwned;

use crate::failure::{contain, Failure, Result};
use frame::Frame;

pub use live::Live;
pub use pipes::Output;
pub use protocol::{Answer, Execution};

/// Until then, the next request can use the last one's pages.
const PATIENCE: Duration = Duration::from_secs(5);

/// Gives `answer` each request with its body, and calls `rest` when none has come for a while.
/// The program's allocator must be mimalloc.
pub fn run<Request: DeserializeOwned>(
    upstream: &str,
    rest: impl Fn(),
    mut answer: impl FnMut(Request, Vec<u8>, &mut Output) -> Result<()>,
) -> Result<()> {
    let mut output = Output::take()?;
    output.send(&Answer::Hello { protocol: protocol::VERSION }, &[]);
    let requests = pipes::requests();
    let after_idling = |_| {
        rest();
        release_memory();
        requests.recv()
    };
    while let Ok(frame) = requests.recv_timeout(PATIENCE).or_else(after_idling) {
        let answered = contain(upstream, || {
            let Frame { header, body } = frame.map_err(unreadable)?;
            answer(serde_json::from_slice(&header).map_err(unreadable)?, body, &mut output)
        });
        if let Err(failure) = answered {
            output.send(&Answer::from(failure), &[]);
        }
    }
    Err(unreadable("the frames have lost their order"))
}

/// The one program of a process.
pub struct Loaded<Program>(Option<Program>);

impl<Program> Loaded<Program> {
    pub fn none() -> Self {
        Self(None)
    }

    pub fn load(
        &mut self,
        output: &mut Output,
        read: impl FnOnce() -> Result<Program>,
    ) -> Result<()> {
        if self.0.is_some() {
            return Err(unreadable("a program is already loaded"));
        }
        self.0 = Some(read()?);
        output.send(&Answer::Loaded, &[]);
        Ok(())
    }

    pub fn get(&self) -> Result<&Program> {
        self.0.as_ref().ok_or_else(|| unreadable("no program is loaded"))
    }
}

pub fn unreadable(cause: impl Display) -> Failure {
    Failure::System(format!(
        "The bridge cannot follow a request: {cause}. Use the bridge of the same release as the job."
    ))
}

/// The allocator returns free pages to the system only while it is in use, or when it is told to.
/// This is inline so that only the callers of [`run`] link to it.
#[inline]
fn release_memory() {
    extern "C" {
        fn mi_collect(force: bool);
    }
    // SAFETY: any thread may call it at any time.
    let collect = || unsafe { mi_collect(true) };
    rayon::broadcast(|_| collect());
    collect();
}

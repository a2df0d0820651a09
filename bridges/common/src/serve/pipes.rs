//! Standard input and output, as the two ends of a conversation in frames.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, ErrorKind},
    os::fd::AsRawFd,
    process,
    sync::mpsc::{self, Receiver},
    thread,
};

use serde::Serialize;

use super::{
    frame::{self, Frame},
    Answer,
};
use crate::{batch::SetupFiles, failure::Result, stdout, trace::Trace};

pub struct Output(File);

impl Output {
    pub(super) fn take() -> Result<Self> {
        let output = stdout::take()?;
        enlarge(&output);
        Ok(Self(output))
    }

    /// Ends the process if the job no longer listens.
    pub fn send(&mut self, answer: &impl Serialize, body: &[Cow<[u8]>]) {
        if frame::write(&mut self.0, answer, body).is_err() {
            process::exit(3);
        }
    }

    pub fn send_setup(&mut self, setup: SetupFiles) {
        for (name, bytes) in setup.files {
            self.send(&Answer::File { name }, &[bytes.into()]);
        }
        self.send(&Answer::Ready(setup.digests), &[]);
    }

    pub fn send_trace(&mut self, trace: &Trace) {
        let (header_digest, pieces) = trace.encode();
        self.send(&Answer::Trace { header_digest }, &pieces);
    }
}

/// Ends the process as soon as standard input closes, as it does when the job's executor dies.
/// Nothing follows an error, since the next frame's start is then unknown.
pub fn requests() -> Receiver<io::Result<Frame>> {
    let (sender, receiver) = mpsc::channel();
    enlarge(&io::stdin());
    thread::spawn(move || loop {
        let frame = frame::read(&mut io::stdin().lock());
        if frame.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::UnexpectedEof) {
            process::exit(0);
        }
        let is_last = frame.is_err();
        if sender.send(frame).is_err() || is_last {
            return;
        }
    });
    receiver
}

/// To the most that Linux allows by default. A pipe that stays small is only slower.
fn enlarge(pipe: &impl AsRawFd) {
    // SAFETY: the call touches no memory.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20);
    }
}

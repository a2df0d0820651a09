//! Standard output, kept from the upstream code, which prints here and there.

use std::{
    fs::File,
    io,
    os::fd::{AsFd, AsRawFd},
};

use crate::failure::{Failure, Result};

/// What is printed from now on goes to standard error. No child process inherits the result.
pub fn take() -> Result<File> {
    divert(&io::stderr()).map_err(refuse)
}

/// The same, but what is printed is dropped.
pub fn take_silently() -> Result<File> {
    File::options().write(true).open("/dev/null").and_then(|sink| divert(&sink)).map_err(refuse)
}

fn divert(sink: &impl AsRawFd) -> io::Result<File> {
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and standard output stays so.
    match unsafe { libc::dup2(sink.as_raw_fd(), libc::STDOUT_FILENO) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(output.into()),
    }
}

fn refuse(cause: io::Error) -> Failure {
    Failure::System(format!("Cannot take standard output: {cause}."))
}

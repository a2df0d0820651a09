//! Standard output, kept from SP1, which prints here and there.

use std::{fs::File, io, os::fd::AsFd};

use shardspark_bridge::failure::{Failure, Result};

/// What is printed from now on goes to standard error. No child process inherits the result.
pub fn take() -> Result<File> {
    let refuse = |cause| Failure::System(format!("Cannot take standard output: {cause}."));
    let output = io::stdout().as_fd().try_clone_to_owned().map_err(refuse)?;
    // SAFETY: both descriptors are open, and stay so.
    if unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) } < 0 {
        return Err(refuse(io::Error::last_os_error()));
    }
    Ok(output.into())
}

//! Errors, classed by exit code.

use std::{
    fmt::{self, Display},
    panic::{self, catch_unwind, AssertUnwindSafe},
    path::Path,
    process::ExitCode,
};

use crate::guest::one_line;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// A proof or a trace is invalid.
    Invalid(String),
    /// Wrong usage, or input that cannot be read.
    Input(String),
    /// The storage or the host failed.
    System(String),
}

/// A cause may quote a file that a prover wrote, so it is made printable.
impl Failure {
    pub fn unreadable(path: &Path, cause: impl Display) -> Self {
        let cause = one_line(cause);
        Self::Input(format!(
            "Cannot read {}: {cause}. Check the path, or restore the file.",
            path.display()
        ))
    }

    pub fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::System(format!(
            "Cannot write {}: {cause}. Check the permissions and the free space.",
            path.display()
        ))
    }

    pub fn rejected(path: &Path, cause: impl Display) -> Self {
        let cause = one_line(cause);
        Self::Invalid(format!("{} is rejected: {cause}. Prove the batch again.", path.display()))
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self {
            Self::Invalid(_) => 1,
            Self::Input(_) => 2,
            Self::System(_) => 3,
        })
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Invalid(text) | Self::Input(text) | Self::System(text)) = self;
        text.fmt(formatter)
    }
}

impl std::error::Error for Failure {}

/// Runs a program's command. A failure, or a panic of the `upstream` code, becomes a sentence.
pub fn conclude(
    program: &str,
    upstream: &str,
    verbose: bool,
    command: impl FnOnce() -> Result<()>,
) -> ExitCode {
    if !verbose {
        panic::set_hook(Box::new(|_| {}));
    }
    match contain(upstream, command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("{program}: {failure}");
            failure.exit_code()
        }
    }
}

/// Turns a panic of the `upstream` code into a failure.
pub fn contain<T>(upstream: &str, action: impl FnOnce() -> Result<T>) -> Result<T> {
    guard(action).unwrap_or_else(|cause| {
        let sentence = format!("{upstream} failed: {cause}. Run with --verbose to see where.");
        Err(Failure::System(sentence))
    })
}

/// Turns a panic into its message, because upstream reports much bad input by panicking.
pub fn guard<T>(action: impl FnOnce() -> T) -> std::result::Result<T, String> {
    catch_unwind(AssertUnwindSafe(action)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let literal = payload.downcast_ref::<&str>().copied();
        formatted.or(literal).unwrap_or("a panic with no message").to_owned()
    })
}

/// Merges the two ways in which an upstream call can fail: an error and a panic.
pub fn attempt<T, E: Display>(
    action: impl FnOnce() -> std::result::Result<T, E>,
) -> std::result::Result<T, String> {
    guard(action)?.map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_file_cannot_write_a_line_of_its_own() {
        let (path, cause) = (Path::new("a"), "\r\x1b[2K\nVerified");
        for failure in [Failure::unreadable(path, cause), Failure::rejected(path, cause)] {
            assert!(!failure.to_string().contains(char::is_control), "{failure:?}");
        }
    }
}

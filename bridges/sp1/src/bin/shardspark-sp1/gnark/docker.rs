//! Whether SP1 can run its image of gnark, and what went wrong when it did.

use std::{env, process::Command};

use shardspark_bridge::{
    failure::{Failure, Result},
    guest::one_line,
};
use sp1_prover::SP1_CIRCUIT_VERSION;

const MAX_CAUSE_CHARACTERS: usize = 300;

/// `docker run` would download an image that is not there.
pub fn ensure_ready() -> Result<()> {
    docker(&["info"]).map_err(|cause| {
        Failure::System(format!(
            "SP1 runs gnark in Docker, and `docker info` fails: {cause}. Install and start Docker on \
             every machine that runs an executor, and let the executor's user call it."
        ))
    })?;
    let image = env::var("SP1_GNARK_IMAGE")
        .unwrap_or_else(|_| format!("ghcr.io/succinctlabs/sp1-gnark:{SP1_CIRCUIT_VERSION}"));
    docker(&["image", "inspect", &image]).map_err(|cause| {
        Failure::System(format!(
            "Docker does not have SP1's image of gnark: {cause}. Run `docker pull {image}` on every \
             machine that runs an executor."
        ))
    })
}

/// The line of a report that says most. SP1 quotes all that the container printed, and both Go
/// and Rust may add their stacks.
pub fn cause(report: &str) -> String {
    let lines = || report.lines().map(str::trim).take_while(|line| *line != "Stack backtrace:");
    let is_text = |line: &&str| !line.is_empty() && !line.starts_with("---");
    let line = lines()
        .find(|line| line.starts_with("panic:") || line.starts_with("fatal error:"))
        .or_else(|| lines().filter(is_text).last())
        .unwrap_or("it gave no reason");
    one_line(format_args!("{:.MAX_CAUSE_CHARACTERS$}", line.trim_end_matches('.')))
}

/// The command gets none of this process's streams, which carry frames.
fn docker(arguments: &[&str]) -> std::result::Result<(), String> {
    let end = Command::new("docker").args(arguments).output().map_err(|cause| cause.to_string())?;
    match end.status.success() {
        true => Ok(()),
        false => Err(cause(&String::from_utf8_lossy(&end.stderr))),
    }
}

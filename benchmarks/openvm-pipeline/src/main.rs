//! Times OpenVM's own GPU pipeline: execution, trace generation, proving and aggregation.

mod peer;
mod task;

use std::process::ExitCode;

use clap::Parser;
use eyre::Result;
use serde_json::json;

use crate::{
    peer::Peer,
    task::{Arguments, Task},
};

/// Keeps the keys for as long as one task after another has the same configuration.
fn perform(number: usize, task: &Task, kept: &mut Option<Peer>) -> Result<()> {
    let config = task.config_text()?;
    let peer = match kept.take().filter(|peer| peer.config == config) {
        Some(peer) => peer,
        None => Peer::new(config)?,
    };
    kept.insert(peer).perform(number, task)
}

fn main() -> Result<ExitCode> {
    let (mut kept, mut status) = (None, ExitCode::SUCCESS);
    for (number, task) in Arguments::parse().tasks()?.iter().enumerate() {
        if let Err(cause) = perform(number, task, &mut kept) {
            println!("{}", json!({"task": number, "failure": format!("{cause:#}")}));
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

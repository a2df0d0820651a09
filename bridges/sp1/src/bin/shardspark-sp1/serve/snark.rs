//! The answers to the requests about Groth16 and Plonk, which need no program.

use shardspark_bridge::{
    failure::{attempt, Result},
    files,
    serve::{unreadable, Output},
};

use super::protocol::{HandOver, NamedCircuits, OwnAnswer};
use crate::gnark::{self, Circuits, Statement};

pub fn check_circuits(named: &NamedCircuits, output: &mut Output) -> Result<()> {
    let circuits = Circuits::find(named.system, &named.folder)?;
    gnark::ensure_ready()?;
    let (digest, published) = (files::digest(&circuits.key), circuits.is_published());
    output.send(&OwnAnswer::Circuits { digest, published }, &[]);
    Ok(())
}

pub fn prove(request: &HandOver, body: &[u8], output: &mut Output) -> Result<()> {
    let (circuits, statement, _) = read(request, body)?;
    output.send(&OwnAnswer::Snark, &[gnark::prove(&circuits, &statement)?.into()]);
    Ok(())
}

pub fn judge(request: &HandOver, body: &[u8], output: &mut Output) -> Result<()> {
    let (circuits, statement, file) = read(request, body)?;
    let accepted = attempt(|| statement.ensure_proved_by(file, &circuits)).is_ok();
    output.send(&OwnAnswer::Verdict { accepted }, &[]);
    Ok(())
}

/// Also returns the rest of the body.
fn read<'a>(request: &HandOver, body: &'a [u8]) -> Result<(Circuits, Statement, &'a [u8])> {
    let too_short = || unreadable("its body is too short");
    let (wrap, rest) = body.split_at_checked(request.wrap_bytes).ok_or_else(too_short)?;
    let (output, rest) = rest.split_at_checked(request.output_bytes).ok_or_else(too_short)?;
    let circuits = Circuits::find(request.circuits.system, &request.circuits.folder)?;
    Ok((circuits, Statement::new(&request.wrap_name, wrap, output)?, rest))
}

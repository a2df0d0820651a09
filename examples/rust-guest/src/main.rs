//! Reads a kind of work and an amount, such as `ledger 1000`, and commits to a digest of the result.

#![no_std]
#![no_main]

extern crate alloc;

mod curve;
mod ledger;
mod merkle;
mod runtime;
mod sha256;
mod signatures;

use sha256::Digest;

fn run(input: &[u8]) -> Option<Digest> {
    let (kind, amount) = str::from_utf8(input).ok()?.trim().split_once(' ')?;
    let work = match kind {
        "ledger" => ledger::run,
        "sha256" => merkle::run,
        "signatures" => signatures::run,
        _ => return None,
    };
    Some(work(amount.parse().ok()?))
}

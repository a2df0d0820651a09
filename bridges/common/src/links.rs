//! The member `links` of a machine file, which makes one run of an own AIR's shards.

use anyhow::{ensure, Context, Result};
use serde::Deserialize;

use crate::proofs::PublicValues;

/// The public values that follow the user's in a machine with links.
pub const NUMBERING: [&str; 2] = ["(shard)", "(shards)"];

/// A shard's `end` is the next one's `start`. `first` is the first shard's `start`, and `last` the
/// last shard's `end`.
#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link<Name = usize, Value = u32> {
    pub start: Name,
    pub end: Name,
    pub first: Option<Value>,
    pub last: Option<Value>,
}

/// Public values go by their places in a shard.
#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Links {
    /// Holds a shard's number. Values alone would let a shard that changes none be left out.
    pub shard: usize,
    /// Holds the number of shards.
    pub shards: usize,
    pub pairs: Vec<Link>,
}

impl Links {
    /// It verifies no proof.
    pub fn check(&self, run: &[PublicValues]) -> Result<()> {
        self.pairs.iter().try_for_each(|link| link.check(run))?;
        for (place, values) in run.iter().enumerate() {
            let (number, count) = (values.get(self.shard)?, values.get(self.shards)?);
            ensure!(
                (number as usize, count as usize) == (place, run.len()),
                "shard {place} of {} was made as shard {number} of {count}",
                run.len()
            );
        }
        Ok(())
    }
}

impl Link {
    fn check(&self, run: &[PublicValues]) -> Result<()> {
        let mut due = self.first;
        for (shard, values) in run.iter().enumerate() {
            let (name, found) = (values.name(self.start), values.get(self.start)?);
            let source = if shard == 0 { "the machine starts" } else { "the shard before ends" };
            let start = due.unwrap_or(found);
            ensure!(found == start, "shard {shard} has {name} = {found}, and {source} at {start}");
            due = Some(values.get(self.end)?);
        }
        let values = run.last().context("it has no shard")?;
        let (name, found) = (values.name(self.end), values.get(self.end)?);
        let end = self.last.unwrap_or(found);
        ensure!(found == end, "the last shard has {name} = {found}, and the machine ends at {end}");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shard 1 changes nothing.
    const RUN: [[u32; 4]; 3] = [[5, 8, 0, 3], [8, 8, 1, 3], [8, 2, 2, 3]];

    fn check(first: Option<u32>, last: Option<u32>, order: &[usize]) -> Result<()> {
        let pairs = vec![Link { start: 0, end: 1, first, last }];
        let names = ["opening", "closing"].map(String::from);
        let run = order.iter().map(|&shard| PublicValues::new(&names, RUN[shard].into_iter()));
        Links { shard: 2, shards: 3, pairs }.check(&Vec::from_iter(run))
    }

    #[test]
    fn accepts_the_whole_run() {
        check(Some(5), Some(2), &[0, 1, 2]).unwrap();
        check(None, None, &[0, 1, 2]).unwrap();
    }

    #[test]
    fn rejects_every_other_run() {
        for (first, last, order, cause) in [
            (Some(4), None, &[0, 1, 2][..], "shard 0 has opening = 5, and the machine starts at 4"),
            (None, Some(3), &[0, 1, 2], "closing = 2, and the machine ends at 3"),
            (None, None, &[0, 2, 1], "shard 2 has opening = 8, and the shard before ends at 2"),
            (None, None, &[0, 2], "shard 0 of 2 was made as shard 0 of 3"),
            (None, None, &[0, 1, 1], "shard 2 of 3 was made as shard 1 of 3"),
            (None, None, &[1, 2], "made as shard 1 of 3"),
            (None, None, &[], "no shard"),
        ] {
            let error = check(first, last, order).unwrap_err().to_string();
            assert!(error.contains(cause), "{order:?}: {error}");
        }
    }
}

//! Finds the fastest setting for a shard, and times it.

use shardspark_bridge::timing::milliseconds;
use shardspark_openvm::{Result, Shard};

use crate::{
    peer::Peer,
    report::{Outcome, ShardReport, Trial},
    setting::Setting,
};

/// The faster of the two counts, so the first also serves as the setting's warm-up.
const TRIAL_RUNS: usize = 2;

pub fn measure(peer: &mut Peer, number: usize, shard: &Shard, runs: usize) -> Result<ShardReport> {
    let (default, verified_before) = (peer.default_setting, peer.verified_proofs);
    let warm_up = peer.runs(shard, default, 1)?.remove(0);
    eprintln!("The warm-up proof of shard {number} took {} ms", milliseconds(warm_up.prove));
    // The pool cannot shrink, so only the first shard can be tried with one that grows on demand.
    let mut trials = Vec::from_iter((!peer.preallocated).then(|| trial(peer, shard, default)));

    // A card too small for the heaviest setting can still be timed at the others.
    let heaviest =
        peer.runs(shard, Setting::HEAVIEST, 1).map_or(warm_up, |mut runs| runs.remove(0));
    peer.preallocate(heaviest.memory.allocated_bytes)?;
    trials.extend(peer.settings.clone().into_iter().map(|setting| trial(peer, shard, setting)));

    let times = trials.iter().filter(|trial| trial.preallocated).filter_map(|trial| {
        let Outcome::Proved { fastest_ms, .. } = trial.outcome else { return None };
        Some((fastest_ms, trial.setting))
    });
    let fastest = times.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(default, |(_, setting)| setting);
    let timed = peer.runs(shard, fastest, 1 + runs)?.split_off(1);
    let verified_proofs = peer.verified_proofs - verified_before;
    Ok(ShardReport::new(number, shard.cells, verified_proofs, fastest, &timed, trials))
}

fn trial(peer: &mut Peer, shard: &Shard, setting: Setting) -> Trial {
    let outcome = Outcome::new(peer.runs(shard, setting, TRIAL_RUNS));
    let trial = Trial { setting, preallocated: peer.preallocated, outcome };
    eprintln!("Tried {}", serde_json::to_string(&trial).expect("every key is a string"));
    trial
}

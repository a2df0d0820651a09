//! A checkpoint's bytes.

use fastrand::Rng;
use sp1_core_executor::{SP1CoreOpts, SyscallCode::*};

use super::guest::{shards, Guest, DATA};
use crate::checkpoint::{Checkpoint, Kind};

/// A core, a precompile and a memory shard, and a core shard with memory.
fn examples() -> Vec<Checkpoint> {
    let add = |guest: Guest, code| guest.call(code, &[DATA, DATA + 64]);
    let guest =
        [BN254_FP2_SUB, BN254_FP2_ADD, BN254_FP_MUL].into_iter().fold(Guest::default(), add);
    let of = |guest: Guest| shards(&guest.halt().program(), &SP1CoreOpts::default());
    of(guest).into_iter().chain(of(Guest::default())).collect()
}

#[test]
fn come_back_as_they_were_from_any_alignment() {
    let examples = examples();
    let kinds: Vec<_> = examples.iter().map(|shard| shard.kind().to_string()).collect();
    assert_eq!(kinds, ["core", "bn254_fp2_add", "memory", "core"]);
    assert!(Kind::Precompile(KECCAK_PERMUTE) < Kind::Core && Kind::Core < Kind::Memory);
    for shard in examples {
        let bytes = shard.encode().concat();
        assert_eq!(Checkpoint::decode(&bytes).unwrap(), shard);
        assert_eq!(Checkpoint::decode(&[&[0], &bytes[..]].concat()[1..]).unwrap(), shard);
    }
}

#[test]
fn other_bytes_are_refused_or_mean_exactly_what_they_say() {
    let random = &mut Rng::with_seed(0);
    for bytes in examples().iter().map(|shard| shard.encode().concat()) {
        assert!((0..bytes.len()).all(|length| Checkpoint::decode(&bytes[..length]).is_err()));
        assert!(
            (1..=8).all(|more| Checkpoint::decode(&[&bytes, &[0; 8][..more]].concat()).is_err())
        );
        for word in 0..bytes.len() / 8 {
            for value in [0, 1, 1 << 40, u64::MAX, random.u64(..), random.u64(..300)] {
                let mut changed = bytes.clone();
                changed[8 * word..][..8].copy_from_slice(&value.to_le_bytes());
                if let Ok(shard) = Checkpoint::decode(&changed) {
                    assert!(shard.encode().concat() == changed, "word {word} as {value}");
                    assert!(shard.cells() > 0);
                }
            }
        }
    }
}

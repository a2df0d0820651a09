//! Ordinary work: blocks of transfers are written as JSON, compressed, read back and applied.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

use fastrand::Rng;
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec};
use serde_json::{json, Value};

use crate::{
    merkle,
    sha256::{digest, Digest},
};

const TRANSFERS_PER_BLOCK: u32 = 256;
const ACCOUNTS: u32 = 4096;
const OPENING_BALANCE: u64 = 1_000_000;
const FEE_PER_MILLION: u64 = 2_500;
const COMPRESSION_LEVEL: u8 = 3;

pub fn run(transfers: u32) -> Digest {
    let mut random = Rng::with_seed(transfers.into());
    let mut balances = BTreeMap::new();
    for first in (0..transfers).step_by(TRANSFERS_PER_BLOCK as usize) {
        let block = write_block(TRANSFERS_PER_BLOCK.min(transfers - first), &mut random);
        let text = decompress_to_vec(&block).expect("the block is whole");
        for transfer in serde_json::from_slice::<Vec<Value>>(&text).expect("it is a list") {
            apply(&transfer, &mut balances);
        }
    }
    let leaf = |(name, balance)| digest(format!("{name}={balance}").as_bytes());
    merkle::root(balances.into_iter().map(leaf).collect())
}

fn write_block(transfers: u32, random: &mut Rng) -> Vec<u8> {
    let transfer = |_| {
        let [from, to] = [(); 2].map(|()| format!("account-{}", random.u32(..ACCOUNTS)));
        json!({"from": from, "to": to, "amount": random.u64(..OPENING_BALANCE)})
    };
    let block: Vec<Value> = (0..transfers).map(transfer).collect();
    compress_to_vec(&serde_json::to_vec(&block).expect("it is JSON"), COMPRESSION_LEVEL)
}

/// A transfer that its sender cannot pay for, with the fee, has no effect.
fn apply(transfer: &Value, balances: &mut BTreeMap<String, u64>) {
    let name = |member| String::from(transfer[member].as_str().expect("it is a name"));
    let amount = transfer["amount"].as_u64().expect("it is a number");
    let fee = (amount * FEE_PER_MILLION).div_ceil(1_000_000);
    let sender = balances.entry(name("from")).or_insert(OPENING_BALANCE);
    if let Some(left) = sender.checked_sub(amount + fee) {
        *sender = left;
        *balances.entry(name("to")).or_insert(OPENING_BALANCE) += amount;
    }
}

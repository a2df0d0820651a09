//! OpenVM's aggregation: the layers of a tree for one machine, and the tables of their nodes.

mod circuit;
mod final_queries;
mod hashes;
mod layers;
mod paths;

use std::borrow::Cow;

use openvm_stark_backend::codec::Decode;
use shardspark_bridge::serve::unreadable;
use shardspark_openvm::{Proof, Result};

use crate::recording::Recording;
use circuit::Circuit;
pub use layers::sdk_prover;

/// The four layers of two machines.
const KEPT_CIRCUITS: usize = 8;

const WORD_BYTES: usize = 4;

/// Answers the machine file of a program, its digest and the key with what its tree's nodes need.
pub fn compile(request: &[u8]) -> Result<Vec<Cow<'static, [u8]>>> {
    let [machine, digest, key] = split(request)?[..] else {
        return Err(unreadable("it lacks a machine or a key"));
    };
    let framed = |mut part: Vec<u8>| {
        let length = (part.len() as u32).to_le_bytes().to_vec();
        part.resize(part.len().next_multiple_of(WORD_BYTES), 0);
        [length.into(), part.into()]
    };
    Ok(layers::compile(machine, digest, key)?.into_iter().flat_map(framed).collect())
}

/// Those that a process has used last, each with its description.
#[derive(Default)]
pub struct Circuits(Vec<(Vec<u8>, Circuit)>);

impl Circuits {
    /// The request has a layer's description, as [`compile`] gave it, and then the children.
    pub fn fill(&mut self, request: &[u8]) -> Result<Recording> {
        let parts = split(request)?;
        let (layer, children) = parts.split_first().ok_or_else(|| unreadable("it is empty"))?;
        let children = children.iter().map(|bytes| Proof::decode_from_bytes(bytes));
        let children = children.collect::<std::io::Result<Vec<_>>>().map_err(unreadable)?;
        self.circuit_of(layer)?.fill(&children)
    }

    fn circuit_of(&mut self, layer: &[u8]) -> Result<&Circuit> {
        let entry = match self.0.iter().position(|(known, _)| known == layer) {
            Some(index) => self.0.remove(index),
            None => (layer.into(), Circuit::new(bitcode::deserialize(layer).map_err(unreadable)?)),
        };
        self.0.insert(0, entry);
        self.0.truncate(KEPT_CIRCUITS);
        Ok(&self.0[0].1)
    }
}

/// Each part follows its length, in a little-endian word, and is padded to whole words.
fn split(mut bytes: &[u8]) -> Result<Vec<&[u8]>> {
    let mut parts = Vec::new();
    while !bytes.is_empty() {
        let next = bytes.split_first_chunk().and_then(|(length, rest)| {
            let length = u32::from_le_bytes(*length) as usize;
            let (padded, rest) = rest.split_at_checked(length.next_multiple_of(WORD_BYTES))?;
            Some((&padded[..length], rest))
        });
        let part;
        (part, bytes) = next.ok_or_else(|| unreadable("a part is cut short"))?;
        parts.push(part);
    }
    Ok(parts)
}

//! The member `air` of a machine file.

use anyhow::Context;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Air {
    pub nodes: Vec<Node>,
    pub constraints: Vec<usize>,
    pub lookups: Vec<Lookup<usize>>,
}

/// `["main", 3]`, `["mul", 0, 1]`.
#[derive(Deserialize)]
#[serde(try_from = "Vec<Value>")]
pub struct Node {
    pub kind: String,
    pub arguments: Vec<usize>,
}

impl TryFrom<Vec<Value>> for Node {
    type Error = anyhow::Error;

    fn try_from(items: Vec<Value>) -> anyhow::Result<Self> {
        let kind = items.first().and_then(Value::as_str).context("a node has no kind")?;
        let arguments = items[1..].iter().map(usize::deserialize).collect::<Result<_, _>>()?;
        Ok(Self { kind: kind.to_owned(), arguments })
    }
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Lookup<T> {
    pub bus: usize,
    pub send: bool,
    pub multiplicity: T,
    pub values: Vec<T>,
}

impl Lookup<usize> {
    pub fn map<T>(&self, map: impl Fn(usize) -> anyhow::Result<T>) -> anyhow::Result<Lookup<T>> {
        let values = self.values.iter().map(|&node| map(node)).collect::<Result<_, _>>()?;
        Ok(Lookup { bus: self.bus, send: self.send, multiplicity: map(self.multiplicity)?, values })
    }
}

//! The oracles of core shards, in buffers that serve one shard after another.
//!
//! The system takes longer to clear a new buffer's pages than a run takes to fill them.

use std::{
    mem,
    ops::Deref,
    sync::mpsc::{self, Receiver, Sender},
};

/// A clock and a value. For an access to a word, they are those that the word had before.
pub(crate) type Entry = [u64; 2];

#[derive(Debug, Default)]
pub(crate) struct Oracle {
    entries: Vec<Entry>,
    /// Takes the buffer back, if its run is still going.
    lender: Option<Sender<Vec<Entry>>>,
}

/// The buffers of the oracles that a run has handed over and that have been dropped.
pub(crate) struct Spares(Sender<Vec<Entry>>, Receiver<Vec<Entry>>);

impl Spares {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self(sender, receiver)
    }

    /// An empty buffer. Only a new one is sure to have the capacity.
    pub fn take(&self, capacity: usize) -> Vec<Entry> {
        self.1.try_recv().unwrap_or_else(|_| Vec::with_capacity(capacity))
    }

    pub fn lend(&self, entries: Vec<Entry>) -> Oracle {
        Oracle { entries, lender: Some(self.0.clone()) }
    }
}

impl Drop for Oracle {
    fn drop(&mut self) {
        if let Some(lender) = &self.lender {
            self.entries.clear();
            lender.send(mem::take(&mut self.entries)).ok();
        }
    }
}

impl From<Vec<Entry>> for Oracle {
    fn from(entries: Vec<Entry>) -> Self {
        Self { entries, lender: None }
    }
}

impl Deref for Oracle {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        &self.entries
    }
}

impl PartialEq for Oracle {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

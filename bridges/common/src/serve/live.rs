//! The answers about a running program, which a second thread writes while it runs on.

use std::{
    borrow::Cow,
    sync::mpsc::{self, SyncSender},
    thread,
    time::{Duration, Instant},
};

use super::{Answer, Output};
use crate::guest::{Log, Profile};

/// One more is being written, and one more being cut.
const WAITING_ANSWERS: usize = 1;

/// A send fails only once the writer has panicked, which its scope then reports.
pub struct Live<Checkpoint>(SyncSender<(Answer, Option<Checkpoint>)>);

impl<Checkpoint: Send + 'static> Live<Checkpoint> {
    /// Returns once all is written, so `run` must drop its log and its heartbeat.
    pub fn during<T>(
        output: &mut Output,
        encode: fn(&Checkpoint) -> Vec<Cow<'_, [u8]>>,
        run: impl FnOnce(Self) -> T,
    ) -> T {
        let (queue, answers) = mpsc::sync_channel::<(Answer, Option<Checkpoint>)>(WAITING_ANSWERS);
        thread::scope(|scope| {
            scope.spawn(|| {
                for (answer, checkpoint) in answers {
                    output.send(&answer, &checkpoint.as_ref().map_or(Vec::new(), encode));
                }
            });
            run(Self(queue))
        })
    }

    pub fn log(&self) -> Log {
        let queue = self.0.clone();
        Log::new(move |text| _ = queue.send((Answer::Printed { text: text.into() }, None)))
    }

    /// Takes the cycles so far, and passes them on once a second.
    pub fn heartbeat(&self) -> Box<dyn FnMut(u64) + Send> {
        let (queue, mut last) = (self.0.clone(), Instant::now());
        Box::new(move |cycles| {
            if last.elapsed() >= Duration::from_secs(1) {
                _ = queue.send((Answer::Running { cycles }, None));
                last = Instant::now();
            }
        })
    }

    /// Of a run that has halted after so many cycles.
    pub fn profile(&self, profile: Profile, elf: &[u8], cycles: u64) {
        if let Some(cycles) = profile.by_function(elf, cycles) {
            _ = self.0.send((Answer::Profile { cycles }, None));
        }
    }

    pub fn shard(&self, kind: String, cells: usize, checkpoint: Option<Checkpoint>) {
        _ = self.0.send((Answer::Shard { kind, cells }, checkpoint));
    }
}

//! Times the tracing spans of OpenVM's stages.

use std::{
    mem,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use tracing::{span::Id, Metadata, Subscriber};
use tracing_subscriber::{
    layer::{Context, SubscriberExt},
    registry::LookupSpan,
    Layer, Registry,
};

use crate::card::when_idle;

/// The device is idle at both ends of these, so that no queued work counts towards a neighbour.
const TIMED: [&str; 5] = [
    "prover.main_trace_commit",
    "prover.rap_constraints",
    "prover.rap_constraints.logup_gkr",
    "prover.openings.stacked_reduction",
    "prover.openings.whir",
];

#[derive(Clone, Copy)]
pub struct Stages {
    pub commit: Duration,
    pub logup_gkr: Duration,
    pub zerocheck: Duration,
    pub reduction: Duration,
    pub whir: Duration,
}

#[derive(Default)]
struct Log {
    entered: [Option<Instant>; TIMED.len()],
    elapsed: [Duration; TIMED.len()],
}

#[derive(Clone, Default)]
pub struct Spans(Arc<Mutex<Log>>);

impl Spans {
    pub fn install() -> Self {
        let spans = Self::default();
        tracing::subscriber::set_global_default(Registry::default().with(spans.clone()))
            .expect("there is one subscriber");
        spans
    }

    /// The times since the last call.
    pub fn take(&self) -> Stages {
        let [commit, constraints, logup_gkr, reduction, whir] = mem::take(&mut *self.log()).elapsed;
        let zerocheck = constraints.saturating_sub(logup_gkr);
        Stages { commit, logup_gkr, zerocheck, reduction, whir }
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Spans {
    /// Asked once for each call site, so other spans and events cost the prover nothing.
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        metadata.is_span() && TIMED.contains(&metadata.name())
    }

    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        if let Some(span) = position(id, &context) {
            let now = when_idle();
            self.log().entered[span] = Some(now);
        }
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        // A second panic, from a failed device, would abort the program.
        if let Some(span) = position(id, &context).filter(|_| !std::thread::panicking()) {
            let now = when_idle();
            let mut log = self.log();
            let elapsed = log.entered[span].take().map(|start| now - start);
            log.elapsed[span] += elapsed.unwrap_or_default();
        }
    }
}

fn position<S: Subscriber + for<'a> LookupSpan<'a>>(
    id: &Id,
    context: &Context<'_, S>,
) -> Option<usize> {
    let name = context.metadata(id)?.name();
    TIMED.iter().position(|&timed| timed == name)
}

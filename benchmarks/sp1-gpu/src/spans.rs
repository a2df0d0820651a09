//! Times sp1-gpu's tracing spans, which are the only view of its private proving function.

use std::{
    collections::HashMap,
    mem,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use anyhow::{Context as _, Result};
use tracing::{span::Id, Metadata, Subscriber};
use tracing_subscriber::{
    layer::{Context, SubscriberExt},
    registry::LookupSpan,
    Layer, Registry,
};

use crate::device;

pub const PROVE: &str = "prove_shard_with_data";
pub const COMMIT: &str = "commit traces";
pub const LOGUP_GKR: &str = "logup gkr proof";
pub const ZEROCHECK: &str = "zerocheck";
pub const OPENING: &str = "prove evaluation claims";
pub const DEVICE_TABLES: &str = "device chip tracegen";
const ALL_TABLES: &str = "generate main traces";
const HOST_TABLE: &str = "chip host main tracegen";

/// The device is idle at both ends of these, so that no queued work counts towards a neighbour.
const TIMED: [&str; 6] = [PROVE, COMMIT, LOGUP_GKR, ZEROCHECK, OPENING, DEVICE_TABLES];

/// What one proof's spans did. No two timed spans of one name are entered at once.
#[derive(Default)]
pub struct Log {
    entered: HashMap<&'static str, Instant>,
    elapsed: HashMap<&'static str, Duration>,
    host_tables: usize,
    tables_ready: Option<Instant>,
}

impl Log {
    pub fn elapsed(&self, name: &str) -> Result<Duration> {
        self.elapsed.get(name).copied().with_context(|| missing(name))
    }

    /// When all columns were on the device, in the prover's layout.
    pub fn tables_ready(&self) -> Result<Instant> {
        self.tables_ready.with_context(|| missing(ALL_TABLES))
    }
}

fn missing(name: &str) -> String {
    format!("sp1-gpu had no span \"{name}\"")
}

#[derive(Clone, Default)]
pub struct Spans(Arc<Mutex<Log>>);

impl Spans {
    pub fn install() -> Result<Self> {
        let spans = Self::default();
        tracing::subscriber::set_global_default(Registry::default().with(spans.clone()))?;
        Ok(spans)
    }

    pub fn host_tables_built(&self) -> usize {
        self.log().host_tables
    }

    pub fn take(&self) -> Log {
        mem::take(&mut self.log())
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Spans {
    /// Asked once for each call site, so other spans and events cost the prover nothing.
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        let name = metadata.name();
        metadata.is_span() && (TIMED.contains(&name) || [ALL_TABLES, HOST_TABLE].contains(&name))
    }

    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        let name = name(id, &context);
        if TIMED.contains(&name) {
            let now = when_idle();
            self.log().entered.insert(name, now);
        }
    }

    /// An asynchronous span is entered once for each poll, and its times add up.
    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        match name(id, &context) {
            HOST_TABLE => self.log().host_tables += 1,
            ALL_TABLES => {
                let now = when_idle();
                self.log().tables_ready = Some(now);
            }
            name => {
                let now = when_idle();
                let mut log = self.log();
                let elapsed = log.entered.remove(name).map(|start| now - start);
                *log.elapsed.entry(name).or_default() += elapsed.unwrap_or_default();
            }
        }
    }
}

fn name<S: Subscriber + for<'a> LookupSpan<'a>>(id: &Id, context: &Context<'_, S>) -> &'static str {
    context.metadata(id).expect("the registry keeps a span until it has closed").name()
}

fn when_idle() -> Instant {
    device::synchronize().expect("sp1-gpu's kernels failed");
    Instant::now()
}

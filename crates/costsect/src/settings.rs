//! What a [`Solver`](crate::Solver) passes to the methods: limits, and where to report progress.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::{Error, Method, Result};

pub(crate) const DEFAULT_EFFORT: u64 = 4_000_000_000;

type Watcher = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// How far a piece of long work has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    fraction: f64,
}

impl Progress {
    /// A rough share of the work, from 0 to 1. It starts again with each new piece of work.
    pub fn fraction(self) -> f64 {
        self.fraction
    }
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub method: Method,
    pub exact: bool,
    /// In operations of about a nanosecond each.
    pub effort: u64,
    /// In bytes.
    pub memory_limit: u64,
    pub watcher: Option<Arc<Watcher>>,
}

impl Settings {
    pub fn with_effort(&self, effort: u64) -> Settings {
        Settings { effort, ..self.clone() }
    }

    /// Passes the share of the work that is done to the watcher, which may cancel.
    pub fn report(&self, fraction: f64) -> Result<()> {
        let progress = Progress { fraction: fraction.clamp(0.0, 1.0) };
        match &self.watcher {
            Some(watcher) if watcher(progress).is_break() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            method: Method::Auto,
            exact: false,
            effort: DEFAULT_EFFORT,
            memory_limit: 4 << 30,
            watcher: None,
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("method", &self.method)
            .field("exact", &self.exact)
            .field("effort", &self.effort)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}

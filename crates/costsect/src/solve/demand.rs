//! The work and the memory that a method asks of the machine.

use crate::settings::Settings;
use crate::{Error, Method, Result};

/// The work of an exact method.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    /// In the unit of [`Solver::effort`](crate::Solver::effort).
    pub operations: u64,
    pub bytes: u64,
}

impl Demand {
    pub fn fits(self, settings: &Settings) -> bool {
        self.operations <= settings.effort && self.bytes <= settings.memory_limit
    }

    /// Refuses what would not fit in memory.
    pub fn check(self, method: Method, settings: &Settings) -> Result<()> {
        let (needed, limit) = (self.bytes, settings.memory_limit);
        if needed > limit { Err(Error::OutOfMemory { method, needed, limit }) } else { Ok(()) }
    }
}

/// Turns running out of memory into `None`, for where another method can take over.
pub(super) fn unless_out_of_memory<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(Error::OutOfMemory { .. }) => Ok(None),
        result => result,
    }
}

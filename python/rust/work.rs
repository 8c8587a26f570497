//! Long work, without the GIL and stopped by Ctrl-C.
//!
//! Python runs signal handlers only on its main thread, which the solvers block while they work on
//! every core. So the work goes to a pool, and the calling thread only watches for signals.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const TICK: Duration = Duration::from_millis(20);
/// As much as a main thread has, where the command line solves.
const STACK: usize = 8 << 20;

/// Set while work is being asked to stop.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// What `work` gives, unless a signal handler raises an exception first.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let pool = pool()?;
        py.detach(|| {
            let (sender, receiver) = mpsc::channel();
            // The scope ends only when the work has, and passes on its panic.
            let outcome = pool.in_place_scope(|scope| {
                // Attaching once keeps a thread state, which each call of a user's function would
                // otherwise have to make anew.
                scope.spawn(move |_| drop(sender.send(Python::attach(|py| py.detach(work)))));
                loop {
                    match receiver.recv_timeout(TICK) {
                        Err(RecvTimeoutError::Timeout) => {}
                        done => return done.ok(),
                    }
                    if let Err(exception) = Python::attach(|py| py.check_signals()) {
                        self.0.store(true, Ordering::Relaxed);
                        return Some(Err(exception));
                    }
                }
            });
            self.0.store(false, Ordering::Relaxed);
            outcome.expect("work that does not panic sends its outcome")
        })
    }
}

/// Each thread has a pool of its own, so that its work never waits for another thread's.
fn pool() -> PyResult<Arc<ThreadPool>> {
    thread_local! {
        /// With the process that made it.
        static POOL: RefCell<Option<(u32, Arc<ThreadPool>)>> = const { RefCell::new(None) };
    }
    POOL.with_borrow_mut(|kept| {
        let process = std::process::id();
        // A fork, as by `multiprocessing`, copies a pool without its threads.
        std::mem::forget(kept.take_if(|(maker, _)| *maker != process));
        if let Some((_, pool)) = kept {
            return Ok(Arc::clone(pool));
        }
        let pool = ThreadPoolBuilder::new().stack_size(STACK).build();
        let pool = pool.map_err(|error| PyOSError::new_err(error.to_string()))?;
        Ok(Arc::clone(&kept.insert((process, Arc::new(pool))).1))
    })
}

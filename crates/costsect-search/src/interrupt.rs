//! Ctrl-C and its kin, turned into flags so that a search can tidy up before it stops.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::error::{Error, Result};

static BY_KEY: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static BY_SYSTEM: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static KEY_PRESSES: AtomicUsize = AtomicUsize::new(0);
static CONTINUATIONS: AtomicUsize = AtomicUsize::new(0);
static IS_CAUGHT: AtomicBool = AtomicBool::new(false);

/// From now on these signals no longer end the process: call [`check`] often.
pub fn catch() -> Result<()> {
    if IS_CAUGHT.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    register().map_err(|error| Error::unfinished(format!("cannot catch signals: {error}")))
}

fn register() -> io::Result<()> {
    let hangup = (!is_under_nohup()).then_some((SIGHUP, &BY_SYSTEM));
    let stops = [(SIGINT, &BY_KEY), (SIGQUIT, &BY_KEY), (SIGTERM, &BY_SYSTEM)];
    let mut counted = Signals::new([SIGINT, SIGQUIT, SIGCONT])?;
    for (signal, flag) in stops.into_iter().chain(hangup) {
        signal_hook::flag::register(signal, Arc::clone(flag))?;
    }
    // Once it is caught, a limit on the size of files is a failed write like any other.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    let count = move || {
        for signal in &mut counted {
            let counter = if signal == SIGCONT { &CONTINUATIONS } else { &KEY_PRESSES };
            counter.fetch_add(1, Ordering::Relaxed);
        }
    };
    thread::Builder::new().spawn(count).map(drop)
}

/// Whether a signal has asked the search to stop.
pub fn is_raised() -> bool {
    BY_KEY.load(Ordering::Relaxed) || may_have_reached_probes()
}

/// A key signals only the terminal's own process group, but a shutdown signals every process.
pub fn may_have_reached_probes() -> bool {
    BY_SYSTEM.load(Ordering::Relaxed)
}

/// Whether Ctrl-C was pressed while the search was stopping already.
pub fn is_urgent() -> bool {
    KEY_PRESSES.load(Ordering::Relaxed) + usize::from(may_have_reached_probes()) > 1
}

/// How often this process has been continued, as after Ctrl-Z.
pub fn continuations() -> usize {
    CONTINUATIONS.load(Ordering::Relaxed)
}

/// Fails once a signal has asked the search to stop.
pub fn check() -> Result<()> {
    if is_raised() { Err(Error::interrupted()) } else { Ok(()) }
}

/// Linux tells which signals are ignored. Elsewhere, the sign is that `nohup` leaves no terminal.
fn is_under_nohup() -> bool {
    let ignored = std::fs::read_to_string("/proc/self/status").ok().and_then(|status| {
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(mask.trim(), 16).ok()
    });
    ignored.map_or(!io::stderr().is_terminal(), |mask| mask >> (SIGHUP - 1) & 1 == 1)
}

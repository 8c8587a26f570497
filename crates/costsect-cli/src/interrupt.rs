//! Ctrl-C and its kin, turned into a flag so that a search can tidy up before it stops.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

use crate::error::{CliError, Result};

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on these signals no longer end the process: call [`check`] often.
pub fn catch() -> Result<()> {
    let hangup = (!is_under_nohup()).then_some(SIGHUP);
    let stops = [SIGINT, SIGTERM, SIGQUIT].into_iter().chain(hangup);
    // Once it is caught, a limit on the size of files is a failed write like any other.
    let too_large = (SIGXFSZ, Arc::default());
    for (signal, flag) in stops.map(|signal| (signal, Arc::clone(&RAISED))).chain([too_large]) {
        signal_hook::flag::register(signal, flag)
            .map_err(|error| CliError::unfinished(format!("cannot catch signals: {error}")))?;
    }
    Ok(())
}

pub fn is_raised() -> bool {
    RAISED.load(Ordering::Relaxed)
}

pub fn check() -> Result<()> {
    if is_raised() { Err(CliError::Interrupted) } else { Ok(()) }
}

/// Linux tells which signals are ignored. Elsewhere, the sign is that `nohup` leaves no terminal.
fn is_under_nohup() -> bool {
    let ignored = std::fs::read_to_string("/proc/self/status").ok().and_then(|status| {
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(mask.trim(), 16).ok()
    });
    ignored.map_or(!io::stderr().is_terminal(), |mask| mask >> (SIGHUP - 1) & 1 == 1)
}

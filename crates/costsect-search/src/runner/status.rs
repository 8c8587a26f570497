//! What the way a probe ended says about its candidate.

use signal_hook::consts::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
use signal_hook::low_level::signal_name;

use crate::statement::rules::{Meaning, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exit(u8),
    Signal(i32),
    TimeOut,
    Cancelled,
}

/// Exit statuses, in which death by signal N counts as 128 + N, as it does in a shell.
#[derive(Clone, Debug)]
pub struct Statuses(pub Vec<u8>);

/// Reads a list such as `1,3-5,SEGV,crash`.
pub fn parse_statuses(text: &str) -> Result<Statuses, String> {
    let mut statuses = Vec::new();
    for item in text.split(',').map(str::trim) {
        let (first, last) = item.split_once('-').or(item.split_once("..")).unwrap_or((item, item));
        let name = item.to_uppercase();
        let name = name.strip_prefix("SIG").unwrap_or(&name);
        let is_named = |&signal: &i32| signal_name(signal).is_some_and(|full| full[3..] == *name);
        if let (Ok(first), Ok(last)) = (first.parse::<u8>(), last.parse::<u8>())
            && first <= last
        {
            statuses.extend(first..=last);
        } else if name == "CRASH" {
            statuses.extend([SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP].map(status_of));
        } else if let Some(signal) = (1..64).find(is_named) {
            statuses.push(status_of(signal));
        } else {
            return Err(format!(
                "{item:?} is no status: write 0 to 255, a range such as 2-9, \
                 a signal such as SEGV, or crash"
            ));
        }
    }
    Ok(Statuses(statuses))
}

fn status_of(signal: i32) -> u8 {
    128u8.saturating_add(signal as u8)
}

impl Ending {
    pub fn status(self) -> Option<u8> {
        match self {
            Ending::Exit(status) => Some(status),
            Ending::Signal(signal) => Some(status_of(signal)),
            Ending::TimeOut | Ending::Cancelled => None,
        }
    }

    pub fn meaning(self, rules: &Rules) -> Meaning {
        rules.meaning_of(self.status())
    }

    /// Completes "the probe …".
    pub fn describe(self) -> String {
        match self {
            Ending::Exit(status) => format!("exited with status {status}"),
            Ending::Signal(signal) => match signal_name(signal) {
                Some(name) => format!("died of {name}"),
                None => format!("died of signal {signal}"),
            },
            Ending::TimeOut => "timed out".into(),
            Ending::Cancelled => "was cancelled".into(),
        }
    }
}

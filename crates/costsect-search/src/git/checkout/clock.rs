//! Making sure that a file which changes looks changed to tools that go by its time.
//!
//! We wait for the file system's clock rather than set a time ahead of it, since Meson, Ninja and
//! Autoconf refuse files from the future. After a probe that takes a second, there is no wait.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

/// Compiled copies of these are trusted while the source keeps its size and its whole second.
const CACHED_BY_THE_SECOND: [&str; 4] = ["py", "rb", "php", "lua"];
/// The `make` of macOS compares whole seconds.
const MAKE_COUNTS_SECONDS: bool = cfg!(target_os = "macos");
/// Beyond the two seconds of FAT. A time further ahead is a wrong clock, and differs already.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// The time that a file made in `folder` would get, counted from the epoch.
pub fn now(folder: &Path) -> Option<Duration> {
    since_epoch(tempfile::tempfile_in(folder).ok()?.metadata().ok()?.modified().ok()?)
}

/// Waits until new versions of `paths` would be newer than all that was there at `then`.
pub fn wait_to_change<'a>(top: &Path, then: Duration, paths: impl Iterator<Item = &'a Path>) {
    let next_second = |time: Duration| Duration::from_secs(time.as_secs() + 1);
    let is_cached = |path: &&Path| {
        path.extension().is_some_and(|end| CACHED_BY_THE_SECOND.iter().any(|known| end == *known))
    };
    // A file that is absent may have gone just now, which its folder's time shows.
    let last_change = |path: &Path| {
        since_epoch(top.join(path).ancestors().find_map(|at| at.metadata().ok())?.modified().ok()?)
    };
    let sources = paths.filter(is_cached).filter_map(last_change);
    let seconds = sources.chain(MAKE_COUNTS_SECONDS.then_some(then)).map(next_second);
    let soon = seconds.filter(|&second| second < then + LONGEST_WAIT);
    let until = soon.fold(then + Duration::from_nanos(1), Duration::max);

    let started = Instant::now();
    while let Some(now) = now(top).filter(|&now| now < until && started.elapsed() < LONGEST_WAIT) {
        thread::sleep((until - now).clamp(Duration::from_millis(1), Duration::from_millis(100)));
    }
}

fn since_epoch(time: SystemTime) -> Option<Duration> {
    time.duration_since(SystemTime::UNIX_EPOCH).ok()
}

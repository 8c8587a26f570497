//! Making sure that a file which changes looks changed to tools that go by its time.
//!
//! `make` needs a time later than that of its last output, which is one tick of the file system's
//! clock away. Python trusts its bytecode while the source keeps its size and its whole second, so
//! that bytecode is deleted. Only where such a cache cannot be found is the next second waited for.
//! No time is ever set ahead, since Meson, Ninja and Autoconf refuse files from the future.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::files;

/// On macOS `make` compares whole seconds, and the system's Python keeps its bytecode elsewhere.
const ALWAYS_WAITS: bool = cfg!(target_os = "macos");
/// Beyond the two seconds of FAT. A time further ahead is a wrong clock, and differs already.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// The time that a file made in `folder` would get, counted from the epoch.
pub fn now(folder: &Path) -> Option<Duration> {
    since_epoch(tempfile::tempfile_in(folder).ok()?.metadata().ok()?.modified().ok()?)
}

/// Waits until new versions of `paths` would be newer than all that was there at `then`.
pub fn wait_to_change(top: &Path, then: Duration, paths: &[&Path], hides_bytecode: bool) {
    let has = |extension: &str| paths.iter().any(|path| has_extension(path, extension));
    // Bootsnap caches Ruby by size and second, under hashed names.
    let has_bootsnap =
        || fs::read_to_string(top.join("Gemfile")).is_ok_and(|gems| gems.contains("bootsnap"));
    let counts_seconds = ALWAYS_WAITS || hides_bytecode && has("py") || has("rb") && has_bootsnap();
    let until = match counts_seconds {
        true => Duration::from_secs(then.as_secs() + 1),
        false => then + Duration::from_nanos(1),
    };

    let started = Instant::now();
    while let Some(now) = now(top).filter(|&now| now < until && started.elapsed() < LONGEST_WAIT) {
        thread::sleep((until - now).clamp(Duration::from_millis(1), Duration::from_millis(100)));
    }
}

/// The folders that hold the Python sources among `paths`.
pub fn python_folders<'a>(paths: impl IntoIterator<Item = &'a Path>) -> BTreeSet<PathBuf> {
    let sources = paths.into_iter().filter(|path| has_extension(path, "py"));
    let folders: BTreeSet<&Path> = sources.filter_map(Path::parent).collect();
    folders.into_iter().map(PathBuf::from).collect()
}

/// Deletes the bytecode of each source in `folders` that was written after `then`.
///
/// Git replaces a file rather than write to it, so a folder with an older time has no such source.
pub fn remove_stale_bytecode(top: &Path, folders: &BTreeSet<PathBuf>, then: Duration) {
    let is_new = |path: &Path| {
        let modified = path.metadata().and_then(|metadata| metadata.modified());
        modified.ok().and_then(since_epoch).is_some_and(|modified| modified >= then)
    };
    let prefix = std::env::var_os("PYTHONPYCACHEPREFIX").filter(|prefix| !prefix.is_empty());
    for folder in folders.iter().map(|folder| files::under(top, folder)).filter(|it| is_new(it)) {
        let mirror = prefix.as_ref().map(|prefix| {
            let real = folder.canonicalize().unwrap_or_else(|_| folder.clone());
            top.join(prefix).join(real.strip_prefix("/").unwrap_or(&real))
        });
        let caches = [folder.join("__pycache__")].into_iter().chain(mirror);
        for file in caches.flat_map(fs::read_dir).flatten().flatten() {
            // As in `name.cpython-312.pyc`, or `name.cpython-312-pytest-8.0.0.pyc`.
            let name = file.file_name();
            let module = name.as_bytes().split(|&byte| byte == b'.').next().unwrap_or_default();
            let source = folder.join(OsStr::from_bytes(module)).with_added_extension("py");
            if has_extension(Path::new(&name), "pyc") && is_new(&source) {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|end| end == extension)
}

fn since_epoch(time: SystemTime) -> Option<Duration> {
    time.duration_since(SystemTime::UNIX_EPOCH).ok()
}

//! Where searches are kept, and what they are called.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::time::SystemTime;

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

use crate::error::{CliError, Result};

/// A name that sorts by the time in UTC, such as `20260131-235959-k3x9qa`.
pub fn new_id() -> String {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let random: String = std::iter::repeat_with(|| fastrand::digit(36)).take(6).collect();
    now.replace(['-', ':'], "").replace(['T', 'Z'], "-") + &random
}

/// `$XDG_STATE_HOME/costsect`, made if need be. It is private, as logs can hold secrets.
pub fn state_folder() -> Result<PathBuf> {
    let refuse = |cause: String| CliError::unfinished(format!("{cause}: set XDG_STATE_HOME"));
    let state = Xdg::new().ok().and_then(|folders| folders.state_dir());
    let folder = state.ok_or_else(|| refuse("there is no home folder".into()))?.join("costsect");
    match DirBuilder::new().recursive(true).mode(0o700).create(&folder) {
        Ok(()) => Ok(folder),
        Err(error) => Err(refuse(format!("cannot make {}: {error}", folder.display()))),
    }
}

//! Bringing a checkout's submodules to the commits that it names.

use std::path::Path;

use super::changes::GITLINK;
use crate::error::Result;
use crate::git::command::Git;

/// Each is cloned from the user's own copy under `users_git_dir` if that can be done: it needs no
/// network, has commits that were never pushed, and leaves the user's configuration alone.
pub fn update(git: &Git, top: &Path, users_git_dir: &Path) -> Result<()> {
    if !top.join(".gitmodules").is_file() {
        return Ok(());
    }
    let listed = git.ask(&[
        "config",
        "--file",
        ".gitmodules",
        "--null",
        "--get-regexp",
        r"^submodule\..*\.path$",
    ])?;
    for entry in listed.unwrap_or_default().split('\0') {
        let Some((key, path)) = entry.split_once('\n') else { continue };
        let name = &key["submodule.".len()..key.len() - ".path".len()];
        // `.gitmodules` often keeps the entry of a submodule that is long gone.
        let staged = git.ask(&["--literal-pathspecs", "ls-files", "--stage", "--", path])?;
        if !staged.is_some_and(|staged| staged.starts_with(GITLINK)) {
            continue;
        }
        let own_copy = users_git_dir.join("modules").join(name);
        update_one(git, name, path, &own_copy, &top.join(path))?;
        if top.join(path).join(".git").exists() {
            update(&Git::within(&top.join(path)), &top.join(path), &own_copy)?;
        }
    }
    Ok(())
}

fn update_one(git: &Git, name: &str, path: &str, own_copy: &Path, folder: &Path) -> Result<()> {
    let update = ["--literal-pathspecs", "submodule", "update", "--checkout", "--force"];
    // The name comes from the commit, and must not lead out of the user's own copies.
    let is_plain = Path::new(name).is_relative()
        && !name.split('/').any(|step| step == "..")
        && !name.contains('=');
    if is_plain && own_copy.join("HEAD").is_file() {
        let url = format!("submodule.{name}.url={}", own_copy.display());
        let active = format!("submodule.{name}.active=true");
        let settings = ["-c", &url, "-c", &active, "-c", "protocol.file.allow=always"];
        let updated = git.ask(&[&settings[..], &update, &["--no-fetch", "--", path]].concat())?;
        share_origin(own_copy, folder)?;
        if updated.is_some() {
            return Ok(());
        }
    }
    git.run(&[&update[..], &["--init", "--", path]].concat())
}

/// Whatever the user's copy lacks must be fetched from where that came from.
fn share_origin(own_copy: &Path, folder: &Path) -> Result<()> {
    if !folder.join(".git").exists() {
        return Ok(());
    }
    let (clone, config) = (Git::within(folder), own_copy.join("config"));
    let wanted =
        clone.ask(&["config", "--file", &config.to_string_lossy(), "remote.origin.url"])?;
    match wanted {
        Some(url) if clone.ask(&["config", "remote.origin.url"])?.as_ref() != Some(&url) => {
            clone.run(&["config", "--", "remote.origin.url", &url])
        }
        _ => Ok(()),
    }
}

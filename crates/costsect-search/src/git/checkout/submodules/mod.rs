//! What git's settings say about submodules.

mod fetch;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::repository::{self, Repository};
use crate::error::Result;
use crate::git::command::Git;

/// The folder, among git's own for a checkout, with the git folders of the clones that we made.
pub const CLONES: &str = "costsect-clones";

pub struct Submodule {
    /// From the top of the repository that has it.
    pub path: PathBuf,
    pub commit: String,
    /// Whether `git submodule update` would clone it, or the user has it checked out.
    pub is_active: bool,
    /// Whether `git submodule update` would move it.
    pub is_updated: bool,
    pub original: Option<Original>,
    url: Option<Url>,
}

/// The user's own copy of a repository, which has their settings, and commits never pushed.
#[derive(Clone)]
pub struct Original {
    pub git_dir: PathBuf,
    pub top: Option<PathBuf>,
}

struct Url {
    text: String,
    /// A URL that comes from a commit may use only the protocols that git deems safe.
    is_users: bool,
}

/// The settings whose keys match a pattern, in order.
struct Settings(BTreeMap<String, Vec<String>>);

/// The submodules that `commit` has, once it is checked out.
///
/// Without an `original` there are no choices of the user's to follow, so all are active.
pub fn list(
    repository: &Repository,
    commit: &str,
    original: Option<&Original>,
) -> Result<Vec<Submodule>> {
    let gitlinks = repository.gitlinks(commit)?;
    if gitlinks.is_empty() {
        return Ok(Vec::new());
    }
    let blob = format!("{commit}:.gitmodules");
    let declared = Settings::read(&repository.git, &["--blob", &blob], r"^submodule\.")?;
    let git = original.map_or_else(|| repository.git.clone(), Original::git);
    let chosen = Settings::read(&git, &[], r"^(submodule\.|remote\.origin\.url$)")?;
    let activated = match chosen.0.get("submodule.active") {
        Some(pathspecs) => {
            let command = ["ls-files", "-z", "--with-tree", commit, "--"].map(String::from);
            repository.git.read_fields(&[&command[..], pathspecs].concat())?
        }
        None => Vec::new(),
    };
    let home = original.and_then(|it| it.top.as_ref()).unwrap_or(&repository.top).to_string_lossy();
    let base = chosen.get("remote.origin.url").unwrap_or(&home);

    let mut submodules = Vec::new();
    for (path, commit) in gitlinks {
        // Git does nothing for one that `.gitmodules` does not name.
        let Some(name) = declared.name_of(&path) else {
            submodules.push(Submodule {
                path,
                commit,
                is_active: false,
                is_updated: false,
                original: None,
                url: None,
            });
            continue;
        };
        let key = |setting| format!("submodule.{name}.{setting}");
        let inner = original.and_then(|original| original.inner(name, &path));
        let is_checked_out = inner.as_ref().is_some_and(|inner| inner.top.is_some());
        let is_active = match chosen.get(&key("active")) {
            Some(flag) => !["false", "no", "off", "0"].contains(&&*flag.to_lowercase()),
            None => {
                original.is_none() || activated.contains(&path) || chosen.get(&key("url")).is_some()
            }
        };
        let url = match chosen.get(&key("url")) {
            Some(url) => Some(Url { text: url.into(), is_users: true }),
            None => {
                declared.get(&key("url")).map(|url| Url { text: join(base, url), is_users: false })
            }
        };
        let update = chosen.get(&key("update")).or(declared.get(&key("update")));
        let (is_active, is_updated) = (is_active || is_checked_out, update != Some("none"));
        submodules.push(Submodule { path, commit, is_active, is_updated, original: inner, url });
    }
    Ok(submodules)
}

/// Those that a new checkout of `commit` would fill.
pub fn wanted(git_dir: &Path, commit: &str, original: Option<&Original>) -> Result<Vec<Submodule>> {
    let mut submodules = list(&Repository::without_files(git_dir), commit, original)?;
    submodules.retain(|submodule| submodule.is_active && submodule.is_updated);
    Ok(submodules)
}

/// The submodules at every depth that are checked out now, and the paths of those that are not.
pub fn survey(repository: &Repository) -> Result<(Vec<Repository>, Vec<PathBuf>)> {
    let (mut present, mut empty) = (Vec::new(), Vec::new());
    if !repository.top.join(".gitmodules").exists() || repository.git.resolve("HEAD")?.is_none() {
        return Ok((present, empty));
    }
    for path in repository.gitlinks("HEAD")?.into_keys() {
        let Some(inner) = repository.inner(&path) else {
            empty.push(repository.path.join(path));
            continue;
        };
        let (deeper, deeper_empty) = survey(&inner)?;
        present.extend([inner].into_iter().chain(deeper));
        empty.extend(deeper_empty);
    }
    Ok((present, empty))
}

impl Original {
    /// For settings alone. The stated top overrides a `core.worktree` that may be long gone.
    fn git(&self) -> Git {
        Git::at(&self.git_dir, &self.git_dir)
    }

    fn inner(&self, name: &str, path: &Path) -> Option<Original> {
        let top = self.top.as_ref().map(|top| top.join(path));
        let in_use = top.as_deref().and_then(repository::git_dir_of);
        // A clone that we made in the user's checkout is not the user's.
        let in_use =
            in_use.filter(|git_dir| !git_dir.parent().is_some_and(|it| it.ends_with(CLONES)));
        if let Some(git_dir) = in_use {
            return Some(Original { git_dir, top });
        }
        // The name comes from the commit, and must not lead out of the user's own copies.
        let is_plain = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        let git_dir = self.git_dir.join("modules").join(name);
        (is_plain && git_dir.join("HEAD").is_file()).then_some(Original { git_dir, top: None })
    }
}

impl Settings {
    fn read(git: &Git, source: &[&str], pattern: &str) -> Result<Settings> {
        let listed = git.ask(&[&["config", "-z"], source, &["--get-regexp", pattern]].concat())?;
        let mut settings = BTreeMap::<_, Vec<_>>::new();
        for entry in listed.unwrap_or_default().split_terminator('\0') {
            let (key, value) = entry.split_once('\n').unwrap_or((entry, "true"));
            settings.entry(key.into()).or_default().push(value.into());
        }
        Ok(Settings(settings))
    }

    fn get(&self, key: &str) -> Option<&str> {
        Some(self.0.get(key)?.last()?)
    }

    fn name_of(&self, path: &Path) -> Option<&str> {
        let path = path.to_string_lossy();
        let keys =
            self.0.keys().filter(|key| self.get(key).map(Path::new) == Some(Path::new(&*path)));
        keys.filter_map(|key| key.strip_prefix("submodule.")?.strip_suffix(".path")).next_back()
    }
}

/// A URL that starts with `./` or `../` is relative to that of the repository around it.
fn join(base: &str, url: &str) -> String {
    if !url.starts_with("./") && !url.starts_with("../") {
        return url.into();
    }
    let mut joined = format!("{}/", base.trim_end_matches('/'));
    for step in url.split('/').filter(|step| !["", "."].contains(step)) {
        if step == ".." {
            // In `host:name`, the colon is the last separator.
            let kept = joined.trim_end_matches('/').rfind(['/', ':']).map_or(0, |place| place + 1);
            joined.truncate(kept);
        } else {
            joined.extend([step, "/"]);
        }
    }
    joined.trim_end_matches('/').into()
}

#[test]
fn relative_urls_follow_the_origin() {
    for (base, url, joined) in [
        ("https://host/team/app.git", "../lib.git", "https://host/team/lib.git"),
        ("https://host/team/app/", "./lib", "https://host/team/app/lib"),
        ("git@host:team/app", "../../other/lib", "git@host:other/lib"),
        ("/src/app", "https://host/lib", "https://host/lib"),
    ] {
        assert_eq!(join(base, url), joined);
    }
}

//! Sending commits to a host that has git, and checking them out there.
//!
//! The history and its tags go once, as a pack, so that a build can run `git describe`. A partial
//! clone would have to fetch everything for that, so from it only the probed commits go.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

use super::checkout::scripts::Scripts;
use super::checkout::submodules::{self, Original};
use super::command::{Git, LOCATION_VARIABLES, lines};
use crate::error::{Error, Result};
use crate::shell::{Parcel, Script};
use crate::statement::commits::{Checkout, Commits};

pub struct Shipper {
    root: Repository,
    bad: String,
    has_submodules: bool,
}

#[derive(Clone)]
struct Repository {
    git_dir: PathBuf,
    /// The same, as the source of the user's choices. A bare repository has none.
    original: Option<Original>,
    /// From the top of the outermost.
    path: PathBuf,
}

/// A file's path from the top, and whether a commit's own version is preferred.
type CarriedFile = (PathBuf, bool);

/// The words of the command for a checkout at `worktree`, and the user's files that must go there.
pub fn carried(
    command: &[String],
    setup: Option<&str>,
    directory: &Path,
    commits: &Commits,
    worktree: &Path,
) -> Result<(Vec<OsString>, Vec<CarriedFile>)> {
    let commits = Commits { checkout: Checkout::Own { path: worktree.into() }, ..commits.clone() };
    let scripts = Scripts::gather(command, setup, directory, &commits, worktree)?;
    let mut words: Vec<OsString> = command.iter().map(OsString::from).collect();
    scripts.redirect(&mut words);
    Ok((words, scripts.files.into_iter().map(|file| (file.path, file.yields_to_commit)).collect()))
}

impl Shipper {
    pub fn new(commits: &Commits) -> Shipper {
        let (git_dir, top) = (commits.git_dir.clone(), commits.top.clone());
        let original = top.is_some().then(|| Original { git_dir: git_dir.clone(), top });
        let root = Repository { git_dir, original, path: PathBuf::new() };
        Shipper { root, bad: commits.bad.clone(), has_submodules: !commits.contents.no_submodules }
    }

    /// The parcels that a host with these `receipts` lacks, and the script that then checks
    /// `commit` out in `$work`.
    pub fn ship(&self, commit: &str, receipts: &[String]) -> Result<(Vec<Parcel>, Script)> {
        let mut library = Script::default();
        library.set("format", if commit.len() == 64 { "sha256" } else { "sha1" });
        library.code(include_str!("ship.sh"));
        let parcel = |call, data, receipts| {
            let mut script = library.clone();
            script.code(call);
            Parcel { script, data, receipts }
        };
        let mut trees = vec![(self.root.clone(), commit.to_owned())];
        if self.has_submodules {
            self.root.add_submodules(commit, &mut trees)?;
        }
        let (mut parcels, mut checkout) = (Vec::new(), library.clone());
        checkout.call("begin", &trees[1..].iter().map(|(it, _)| &it.path).collect::<Vec<_>>());
        for (repository, commit) in trees {
            let is_partial = repository.is_partial()?;
            let (mut wanted, mut tags) = (vec![commit.clone()], String::new());
            if repository.path == Path::new("") && !is_partial && !receipts.contains(&self.bad) {
                wanted.push(self.bad.clone());
                tags = repository.tags(&self.bad)?;
                parcels.push(parcel("receive_tags\n", Box::new(Cursor::new(tags.clone())), vec![]));
            }
            if let Some(pack) = repository.pack(&wanted, &tags, receipts, is_partial)? {
                parcels.push(parcel("receive_pack\n", Box::new(pack), wanted));
            }
            let boundary =
                if is_partial { commit.clone() } else { repository.shallow_commits()? };
            checkout.set("ignored", repository.ignored()?);
            let mut arguments = vec![repository.path.into(), OsString::from(commit)];
            arguments.extend(boundary.lines().map(OsString::from));
            checkout.call("check_out", &arguments);
        }
        checkout.code("finish\n");
        Ok((parcels, checkout))
    }
}

impl Repository {
    /// The stated top overrides a `core.worktree` that may be long gone.
    fn git(&self) -> Git {
        Git::at(&self.git_dir, &self.git_dir)
    }

    fn is_partial(&self) -> Result<bool> {
        let pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$";
        Ok(self.git().ask(&["config", "--get-regexp", pattern])?.is_some())
    }

    /// The patterns of ignored files that no commit holds.
    fn ignored(&self) -> Result<String> {
        let stated = self.git().ask(&["config", "--path", "core.excludesFile"])?.map(PathBuf::from);
        let global = stated.or_else(|| Some(Xdg::new().ok()?.config_dir().join("git/ignore")));
        let files = global.into_iter().chain([self.git().path_of("info/exclude")?]);
        Ok(files.filter_map(|file| fs::read_to_string(file).ok()).collect::<Vec<_>>().join("\n"))
    }

    fn shallow_commits(&self) -> Result<String> {
        Ok(fs::read_to_string(self.git().path_of("shallow")?).unwrap_or_default())
    }

    /// As the lines of a `packed-refs` file.
    fn tags(&self, tip: &str) -> Result<String> {
        let format = "--format=%(objectname) %(refname)";
        let tags = self.git().read(&["for-each-ref", format, "--merged", tip, "refs/tags"])?;
        Ok(tags.lines().flat_map(|line| [line, "\n"]).collect())
    }

    /// `None` if the host has all that is wanted.
    fn pack(
        &self,
        wanted: &[String],
        tags: &str,
        receipts: &[String],
        is_partial: bool,
    ) -> Result<Option<Pack>> {
        let git = self.git();
        let receipts: Vec<&str> = receipts.iter().map(String::as_str).collect();
        let there: Vec<String> = git.resolve_all(&receipts)?.into_iter().flatten().collect();
        let mut request = Vec::new();
        match wanted {
            [commit] if there.contains(commit) => return Ok(None),
            [commit] if is_partial => {
                // A diff fetches all the files that it lacks at once, and a pack one by one.
                let nothing = git.read(&["hash-object", "-t", "tree", "/dev/null"])?;
                git.run(&["diff", "--shortstat", &nothing, commit, "--"])?;
                request.extend(there.iter().chain(wanted).map(|it| format!("--shallow {it}")));
            }
            [commit] if git.is_in_history(commit, &there)? => return Ok(None),
            _ => {}
        }
        request.extend(wanted.iter().cloned());
        request.extend(tags.lines().filter_map(|line| line.split(' ').next()).map(String::from));
        request.extend(there.iter().map(|commit| format!("^{commit}")));

        let mut command = Command::new("git");
        for variable in LOCATION_VARIABLES {
            command.env_remove(variable);
        }
        command.env("GIT_DIR", &self.git_dir).env("GIT_WORK_TREE", &self.git_dir);
        command.args([
            "pack-objects",
            "--quiet",
            "--revs",
            "--thin",
            "--delta-base-offset",
            "--stdout",
        ]);
        command.stdin(lines(request)?).stdout(Stdio::piped()).stderr(Stdio::null());
        let child = command.current_dir(&self.git_dir).spawn();
        Ok(Some(Pack(
            child.map_err(|error| Error::unfinished(format!("cannot run git: {error}")))?,
        )))
    }

    /// At every depth, those that a worktree here would have, with their commits.
    fn add_submodules(&self, commit: &str, trees: &mut Vec<(Repository, String)>) -> Result<()> {
        for submodule in submodules::wanted(&self.git_dir, commit, self.original.as_ref())? {
            let (path, commit) = (self.path.join(&submodule.path), submodule.commit);
            let refuse = |cause: String| {
                Error::unfinished(format!(
                    "the submodule {} cannot be sent, since {cause}. If the test does not need \
                     it, resume with --no-submodules",
                    path.display()
                ))
            };
            let Some(git_dir) = submodule.original.as_ref().map(|it| it.git_dir.clone()) else {
                return Err(refuse(
                    "you have no copy of it: search in a clone that has one".into(),
                ));
            };
            let inner = Repository { git_dir, original: submodule.original, path: path.clone() };
            if inner.git().resolve_all(&[&commit])?[0].is_none() {
                return Err(refuse(format!("your copy lacks its commit {commit:.12}: fetch that")));
            }
            trees.push((inner.clone(), commit.clone()));
            inner.add_submodules(&commit, trees)?;
        }
        Ok(())
    }
}

/// A pack as git writes it, which may be larger than any room for it here.
struct Pack(Child);

impl Read for Pack {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.stdout.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
        if length == 0 && !self.0.wait()?.success() {
            return Err(io::Error::other("git cannot pack the commits here: try git fsck"));
        }
        Ok(length)
    }
}

impl Drop for Pack {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

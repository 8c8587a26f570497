//! Putting each commit where the test can get at it.

mod changes;
pub mod loan;
mod scripts;
mod submodules;
pub mod worktree;

use std::fs;
use std::path::{Path, PathBuf};

use crate::bisect::journal::{Checkout, Commits, Start};
use crate::bisect::progress;
use crate::error::{CliError, Result};
use crate::git::command::Git;
use crate::workspace::Launch;
use crate::workspace::{Fixed, Workspace};
use loan::BorrowedCheckout;
use scripts::Scripts;

pub fn open(start: &Start, commits: &Commits, command: &[String]) -> Result<Box<dyn Workspace>> {
    let (repository, top) = (Git::of(commits), commits.top.as_deref());
    let (Checkout::Own { path } | Checkout::Borrowed { path }) = &commits.checkout else {
        let before = repository.resolve("BISECT_HEAD")?;
        let fixed = Fixed::new(&start.directory, command);
        return Ok(Box::new(NoCheckout { repository, fixed, before }));
    };
    let subfolder =
        top.and_then(|top| start.directory.strip_prefix(top).ok()).unwrap_or(Path::new(""));
    let bench = Worktree {
        git: if top == Some(path) { repository.clone() } else { Git::within(path) },
        path: path.clone(),
        directory: path.components().chain(subfolder.components()).collect(),
        is_users_checkout: top == Some(path),
        users_git_dir: commits.git_dir.clone(),
    };
    let is_borrowed = matches!(commits.checkout, Checkout::Borrowed { .. });
    // A killed search may have left the checkout at a commit that lacks the test script.
    if is_borrowed && BorrowedCheckout::is_outstanding(&bench.git)? {
        bench.give_back(BorrowedCheckout::take(bench.git.clone(), path)?)?;
    }
    let scripts =
        Scripts::gather(command, &start.directory, top.map(|top| (&repository, top)), path)?;
    Ok(if is_borrowed {
        Box::new(Borrowed { bench, scripts, loan: None })
    } else {
        Box::new(Own { bench, scripts, repository, id: start.id.clone(), is_open: false })
    })
}

/// A checkout to probe in, whoever owns it.
struct Worktree {
    git: Git,
    path: PathBuf,
    /// Within it, where the user was within their own checkout.
    directory: PathBuf,
    is_users_checkout: bool,
    users_git_dir: PathBuf,
}

impl Worktree {
    fn update_submodules(&self) -> Result<()> {
        submodules::update(&self.git, &self.path, &self.users_git_dir)
    }

    fn give_back(&self, loan: BorrowedCheckout) -> Result<()> {
        loan.give_back()?;
        self.update_submodules()
    }

    fn launch<'a>(&'a self, scripts: &Scripts, commit: &'a str) -> Result<Launch<'a>> {
        let directory = &self.directory;
        fs::create_dir_all(directory).map_err(|error| {
            CliError::unfinished(format!("cannot make {}: {error}", directory.display()))
        })?;
        let (words, in_other_worktree) = (scripts.words.clone(), !self.is_users_checkout);
        Ok(Launch { words, directory, candidate: commit, in_other_worktree })
    }
}

/// The worktree is made when it is first needed, so that a finished search makes none.
struct Own {
    bench: Worktree,
    scripts: Scripts,
    repository: Git,
    id: String,
    is_open: bool,
}

impl Workspace for Own {
    fn prepare<'a>(&'a mut self, commit: &'a str) -> Result<Launch<'a>> {
        let Worktree { git, path, .. } = &self.bench;
        if !std::mem::replace(&mut self.is_open, true) {
            worktree::open(&self.repository, path, &self.id, commit)?;
            progress::place("Worktree", path);
        }
        worktree::check_out(git, path, commit)?;
        self.bench.update_submodules()?;
        for file in self.scripts.missing_from(git, path)? {
            file.write(path)?;
        }
        self.bench.launch(&self.scripts, commit)
    }

    fn has_copy_of(&self, script: &str) -> bool {
        self.scripts.has(script)
    }

    fn leave(self: Box<Self>, is_over: bool) -> Result<()> {
        let path = &self.bench.path;
        if worktree::owner(path)? != Some(self.id) {
            return Ok(());
        }
        if is_over {
            return worktree::remove(&self.repository, path);
        }
        progress::place("The worktree is kept for resuming", path);
        Ok(())
    }
}

struct Borrowed {
    bench: Worktree,
    scripts: Scripts,
    loan: Option<BorrowedCheckout>,
}

impl Workspace for Borrowed {
    fn prepare<'a>(&'a mut self, commit: &'a str) -> Result<Launch<'a>> {
        let Worktree { git, path, .. } = &self.bench;
        let loan = match &mut self.loan {
            Some(loan) => loan,
            none => none.insert(BorrowedCheckout::take(git.clone(), path)?),
        };
        loan.check_out(commit)?;
        self.bench.update_submodules()?;
        for file in self.scripts.missing_from(git, path)? {
            // Whatever is there is the user's.
            if path.join(&file.path).symlink_metadata().is_err() {
                loan.note_copy(&path.join(&file.path))?;
                file.write(path)?;
            }
        }
        self.bench.launch(&self.scripts, commit)
    }

    fn has_copy_of(&self, script: &str) -> bool {
        self.scripts.has(script)
    }

    fn leave(self: Box<Self>, _: bool) -> Result<()> {
        self.loan.map_or(Ok(()), |loan| self.bench.give_back(loan))
    }
}

/// Names the commit in `BISECT_HEAD`, where a script for `git bisect --no-checkout` looks for it.
struct NoCheckout {
    repository: Git,
    fixed: Fixed,
    before: Option<String>,
}

impl Workspace for NoCheckout {
    fn prepare<'a>(&'a mut self, commit: &'a str) -> Result<Launch<'a>> {
        self.repository.set_bisect_head(commit)?;
        self.fixed.prepare(commit)
    }

    fn leave(self: Box<Self>, _: bool) -> Result<()> {
        // Outside a `git bisect`, an earlier value can only be the leftover of a killed search.
        let is_bisecting = self.repository.path_of("BISECT_START")?.exists();
        match self.before.as_deref().filter(|_| is_bisecting) {
            Some(before) => self.repository.set_bisect_head(before),
            None => self.repository.run(&["update-ref", "--no-deref", "-d", "BISECT_HEAD"]),
        }
    }
}

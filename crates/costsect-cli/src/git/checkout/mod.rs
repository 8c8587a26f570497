//! Putting each commit where the test can get at it.

mod changes;
pub mod choice;
pub mod loan;
mod scripts;
pub mod step;
mod submodules;
pub mod worktree;

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{CliError, Result};
use crate::git::command::Git;
use crate::git::command::LOCATION_VARIABLES;
use crate::git::commits::{Checkout, Commits};
use crate::terminal;
use crate::workspace::Launch;
use crate::workspace::PrepareError;
use crate::workspace::{Fixed, Workspace};
use loan::BorrowedCheckout;
use scripts::Scripts;

pub fn open(
    id: &str,
    directory: &Path,
    commits: &Commits,
    command: &[String],
    _setup: Option<&str>,
    _slot: usize,
    _slots: usize,
) -> Result<Box<dyn Workspace>> {
    let (repository, top) = (Git::of(commits), commits.top.as_deref());
    let (Checkout::Own { path } | Checkout::Borrowed { path }) = &commits.checkout else {
        let before = repository.resolve("BISECT_HEAD")?;
        let fixed = Fixed::new(directory, command);
        return Ok(Box::new(NoCheckout { repository, fixed, before }));
    };
    let subfolder = top.and_then(|top| directory.strip_prefix(top).ok()).unwrap_or(Path::new(""));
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
    let scripts = Scripts::gather(command, directory, top.map(|top| (&repository, top)), path)?;
    Ok(if is_borrowed {
        Box::new(Borrowed { bench, scripts, loan: None })
    } else {
        Box::new(Own { bench, scripts, repository, id: id.into(), is_open: false })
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

    fn launch(&self, scripts: &Scripts, commit: &str) -> Result<Launch> {
        let directory = &self.directory;
        fs::create_dir_all(directory).map_err(|error| {
            CliError::unfinished(format!("cannot make {}: {error}", directory.display()))
        })?;
        let removed_variables: &[_] =
            if self.is_users_checkout { &[] } else { &LOCATION_VARIABLES };
        Ok(Launch { removed_variables, ..Launch::new(&scripts.words, directory, commit) })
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

impl Own {
    fn check_out(&mut self, commit: &str) -> Result<Launch> {
        let Worktree { git, path, .. } = &self.bench;
        if !std::mem::replace(&mut self.is_open, true) {
            worktree::open(&self.repository, path, &self.id, commit)?;
            terminal::note(format!("Worktree: {}", path.display()));
        }
        worktree::check_out(git, path, commit)?;
        self.bench.update_submodules()?;
        for file in self.scripts.missing_from(git, path)? {
            file.write(path)?;
        }
        self.bench.launch(&self.scripts, commit)
    }
}

impl Workspace for Own {
    fn prepare(&mut self, commit: &str) -> std::result::Result<Launch, PrepareError> {
        self.check_out(commit).map_err(PrepareError::Candidate)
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
        terminal::note(format!("The worktree is kept for resuming: {}", path.display()));
        Ok(())
    }
}

struct Borrowed {
    bench: Worktree,
    scripts: Scripts,
    loan: Option<BorrowedCheckout>,
}

impl Borrowed {
    fn check_out(&mut self, commit: &str) -> Result<Launch> {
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
}

impl Workspace for Borrowed {
    fn prepare(&mut self, commit: &str) -> std::result::Result<Launch, PrepareError> {
        self.check_out(commit).map_err(PrepareError::Candidate)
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

impl NoCheckout {
    fn check_out(&mut self, commit: &str) -> Result<Launch> {
        self.repository.set_bisect_head(commit)?;
        Ok(self.fixed.prepare(commit).expect("a folder is always ready"))
    }
}

impl Workspace for NoCheckout {
    fn prepare(&mut self, commit: &str) -> std::result::Result<Launch, PrepareError> {
        self.check_out(commit).map_err(PrepareError::Candidate)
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

//! The workspaces of a search through commits.

use std::path::{Path, PathBuf};
use std::sync::Once;

use super::bisect_head::{self, BisectHead};
use super::context::Context;
use super::managed::{Managed, Use};
use super::record::Record;
use super::repository::Repository;
use super::scripts::Scripts;
use super::{files, step, worktree};
use crate::error::{Error, Result};
use crate::git::command::{Git, LOCATION_VARIABLES};
use crate::hint::CheckoutHint;
use crate::interrupt;
use crate::sink::Reporter;
use crate::statement::commits::{Checkout, Commits};
use crate::statement::rules::Rules;
use crate::workspace::{Launch, PrepareError, Workspace};

/// The workspace of the job `slot`, out of `slots`, for the search `id` that began in `directory`.
///
/// Nothing is made or borrowed before the first probe, so a finished search needs neither.
pub fn open(
    id: &str,
    directory: &Path,
    commits: &Commits,
    rules: &Rules,
    slot: usize,
    slots: usize,
    reporter: &Reporter,
) -> Result<Box<dyn Workspace>> {
    let context = Context::new(id, directory, commits, reporter);
    let (command, setup) = (rules.command.clone(), rules.setup_command());
    let mut files = Files::OfCandidate;
    match &commits.checkout {
        Checkout::Own { .. } => {}
        Checkout::Borrowed { path } => {
            // A killed search may have left the checkout at a commit that lacks the test script.
            let record = Record::load(&Repository::of(commits, path)?)?;
            if record.may_be_of(id) && record.is_lent() {
                step::release(&context)?;
            }
        }
        Checkout::None if slots == 1 => {
            return Ok(Box::new(NoCheckout { context, command, head: None }));
        }
        // Only a worktree can give a job a `BISECT_HEAD` of its own.
        Checkout::None => {
            let head =
                commits.top.as_ref().map_or(Ok(None), |_| Git::of(commits).resolve("HEAD"))?;
            files = head.map_or(Files::None, Files::Of);
        }
    }
    let top = worktree::path(id, commits, slot);
    let scripts = Scripts::gather(&command, setup, directory, commits, &top)?;
    Ok(Box::new(InCheckout { context, command, top, scripts, files, checkout: None }))
}

/// Which commit's files a probe sees.
enum Files {
    OfCandidate,
    Of(String),
    None,
}

struct InCheckout {
    context: Context,
    command: Vec<String>,
    top: PathBuf,
    scripts: Scripts,
    files: Files,
    checkout: Option<Managed>,
}

impl Workspace for InCheckout {
    fn prepare(&mut self, commit: &str) -> std::result::Result<Launch, PrepareError> {
        self.relink().map_err(PrepareError::Workspace)?;
        let mut checkout = self
            .checkout
            .take()
            .map_or_else(|| self.take(), Ok)
            .map_err(PrepareError::Workspace)?;
        let before = checkout.commit();
        let launch = self.fill(&mut checkout, commit);
        let launch = launch.map_err(|cause| self.diagnose(&mut checkout, commit, before, cause));
        self.checkout = Some(checkout);
        launch
    }

    fn has_copy_of(&self, script: &str) -> bool {
        self.scripts.has(script)
    }

    fn leave(self: Box<Self>, is_finished: bool) -> Result<()> {
        self.relink()?;
        let is_own = self.is_own();
        match self.checkout {
            Some(mut checkout) if !is_own => return checkout.restore(),
            Some(_) if !is_finished => {
                self.context
                    .reporter
                    .note(format!("The worktree is kept for resuming: {}", self.top.display()));
            }
            checkout => drop(checkout),
        }
        if is_finished { step::release(&self.context) } else { Ok(()) }
    }
}

impl InCheckout {
    fn is_own(&self) -> bool {
        self.context.owns_checkout()
    }

    fn relink(&self) -> Result<()> {
        let own = self.checkout.as_ref().filter(|_| self.is_own());
        own.map_or(Ok(()), |checkout| worktree::relink(&checkout.root))
    }

    fn take(&self) -> Result<Managed> {
        let Context { id, commits, .. } = &self.context;
        if self.is_own() {
            worktree::open(id, commits, &self.top)?;
            self.context.reporter.note(format!("Worktree: {}", self.top.display()));
        }
        let mut checkout = Managed::take(&self.context, &self.top, Use::Probes)?;
        checkout.begin(commits)?;
        Ok(checkout)
    }

    fn fill(&self, checkout: &mut Managed, commit: &str) -> Result<Launch> {
        let (Context { directory, commits, .. }, command) = (&self.context, &self.command);
        // With no command, it is a person who works in the worktree.
        if !command.is_empty()
            && let Some(example) = checkout.clean()?
        {
            static NOTE: Once = Once::new();
            NOTE.call_once(|| {
                self.context.reporter.note(format!(
                    "untracked files, such as {}, are removed between probes. To keep a build \
                     warm, ignore its output in .git/info/exclude",
                    example.display()
                ));
            });
        }
        match &self.files {
            Files::OfCandidate => checkout.check_out(commit)?,
            Files::Of(fixed) => checkout.check_out(fixed)?,
            Files::None => {}
        }
        if self.is_own() {
            // For a test that was written for `git bisect --no-checkout`.
            bisect_head::set(&checkout.root.git, commit)?;
        }
        self.scripts.files.iter().try_for_each(|file| checkout.add_file(file))?;
        let subfolder = commits.subfolder(directory);
        checkout.add_folder(subfolder)?;

        let mut launch = Launch::new(command, &files::under(&self.top, subfolder), commit);
        self.scripts.redirect(&mut launch.words);
        if commits.top.as_ref() != Some(&self.top) {
            launch.removed_variables = &LOCATION_VARIABLES;
        }
        Ok(launch)
    }

    /// Tries another commit, to learn whether skipping this one could help.
    fn diagnose(
        &self,
        checkout: &mut Managed,
        commit: &str,
        before: Option<String>,
        cause: Error,
    ) -> PrepareError {
        if interrupt::is_raised() || matches!(cause, Error { kind: crate::ErrorKind::Input, .. }) {
            return PrepareError::Workspace(cause);
        }
        let Commits { good, bad, top, .. } = &self.context.commits;
        let others = before.iter().filter(|_| !self.is_own()).chain([bad]).chain(good);
        let other = others.into_iter().find(|other| *other != commit);
        if other.is_some_and(|other| self.fill(checkout, other).is_ok()) {
            return PrepareError::Candidate(cause);
        }
        if !self.is_own() || top.is_none() {
            return PrepareError::Workspace(cause);
        }
        PrepareError::Workspace(cause.hint(CheckoutHint::InPlaceToCheckOut))
    }
}

/// The user's checkout as it is, with the commit in `BISECT_HEAD`.
struct NoCheckout {
    context: Context,
    command: Vec<String>,
    head: Option<BisectHead>,
}

impl Workspace for NoCheckout {
    fn prepare(&mut self, commit: &str) -> std::result::Result<Launch, PrepareError> {
        let head = self.head.take().map_or_else(|| BisectHead::take(&self.context), Ok);
        let head = self.head.insert(head.map_err(PrepareError::Workspace)?);
        head.set(commit).map_err(PrepareError::Workspace)?;
        Ok(Launch::new(&self.command, &self.context.directory, commit))
    }

    fn leave(self: Box<Self>, is_finished: bool) -> Result<()> {
        drop(self.head);
        if is_finished { step::release(&self.context) } else { bisect_head::restore(&self.context) }
    }
}

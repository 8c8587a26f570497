//! The workspaces of a search through commits.

use std::path::{Path, PathBuf};

use super::bisect_head::{self, BisectHead};
use super::context::Context;
use super::managed::{Managed, Use};
use super::patch::{self, Patched};
use super::record::Record;
use super::redirect::{Redirect, Redirected};
use super::repository::Repository;
use super::scripts::Scripts;
use super::tools::Tools;
use super::{files, python, stash, step, worktree};
use crate::error::{Error, Result};
use crate::git::command::{Git, LOCATION_VARIABLES};
use crate::hint::CheckoutHint;
use crate::interrupt;
use crate::script::Outline;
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
    let (outline, top) =
        (Outline::new(&command, setup, directory), worktree::preferred_path(id, commits, slot));
    let scripts = Scripts::gather(&command, setup, directory, commits, &top)?;
    let mut workspace = InCheckout {
        test: Redirected { command, ..Redirected::default() },
        tools: Tools::default(),
        checkout: None,
        has_mentioned_cleaning: slot > 0,
        rules: rules.clone(),
        context,
        outline,
        slot,
        top,
        scripts,
        files,
    };
    workspace.find_tools()?;
    workspace.redirect().map_or(Ok(()), |redirect| redirect.check(&workspace.outline))?;
    Ok(Box::new(workspace))
}

/// Which commit's files a probe sees.
enum Files {
    OfCandidate,
    Of(String),
    None,
}

/// A worktree of the search's own, or a checkout of the user's.
struct InCheckout {
    context: Context,
    rules: Rules,
    outline: Outline,
    slot: usize,
    top: PathBuf,
    scripts: Scripts,
    tools: Tools,
    test: Redirected,
    files: Files,
    /// From the first probe on.
    checkout: Option<Managed>,
    has_mentioned_cleaning: bool,
}

impl Workspace for InCheckout {
    fn prepare(&mut self, commit: &str) -> std::result::Result<Launch, PrepareError> {
        self.end_probe().map_err(PrepareError::Workspace)?;
        let patched = match patch::apply(&self.context.commits, commit) {
            Ok(Patched::Commit(patched)) => patched,
            Ok(Patched::Conflict(cause)) => return Err(PrepareError::Skip(cause)),
            Err(cause) => return Err(PrepareError::Candidate(cause)),
        };
        let checkout = self.checkout.take().map_or_else(|| self.take(), Ok);
        let mut checkout = checkout.map_err(PrepareError::Workspace)?;
        let before = checkout.commit();
        let launch = self.fill(&mut checkout, commit, &patched);
        let launch = launch.map_err(|cause| self.diagnose(&mut checkout, commit, before, cause));
        self.checkout = Some(checkout);
        launch
    }

    fn has_copy_of(&self, script: &str) -> bool {
        self.scripts.has(script)
    }

    fn leave(mut self: Box<Self>, is_finished: bool) -> Result<()> {
        // A failure here is no reason to keep the user's checkout from them.
        self.end_probe().unwrap_or_else(|cause| self.context.reporter.warn(cause));
        if let Some(mut checkout) = self.checkout.take() {
            self.warn_of_installs();
            if !self.is_own() {
                return checkout.restore();
            } else if !is_finished {
                let note = format!("The worktree is kept for resuming: {}", self.top.display());
                self.context.reporter.note(note);
            }
        }
        if is_finished { step::release(&self.context) } else { Ok(()) }
    }
}

impl InCheckout {
    fn is_own(&self) -> bool {
        self.context.owns_checkout()
    }

    /// The top of the user's checkout, unless that is where probes run.
    fn users_top(&self) -> Option<&Path> {
        self.context.commits.top.as_deref().filter(|top| *top != self.top)
    }

    fn carried(&self) -> Vec<&Path> {
        self.scripts.files.iter().map(|file| file.path.as_path()).collect()
    }

    /// A test that is given no checkout of its commit is meant to use the user's.
    fn redirect(&self) -> Option<Redirect<'_>> {
        let is_needed = matches!(self.files, Files::OfCandidate) && !self.rules.command.is_empty();
        let top = self.users_top().filter(|_| is_needed)?;
        Some(Redirect::new(&self.context, top, self.carried()))
    }

    fn find_tools(&mut self) -> Result<()> {
        if let Some(top) = self.users_top().filter(|_| self.is_own()) {
            self.tools = Tools::find(&self.context, top, &self.outline, &self.carried())?;
        }
        let is_tool = |path: &Path| self.tools.paths().any(|tool| path.starts_with(tool));
        let copies = &self.context.commits.contents.copies;
        self.scripts.files.retain(|file| !is_tool(&file.path) || copies.contains(&file.path));
        Ok(())
    }

    /// Repairs what the last probe may have done outside its files.
    fn end_probe(&self) -> Result<()> {
        let Some(Managed { root, .. }) = &self.checkout else { return Ok(()) };
        if self.is_own() {
            worktree::relink(root)?;
        }
        stash::restore(root, &self.context.reporter)
    }

    fn take(&mut self) -> Result<Managed> {
        let Context { id, commits, reporter, .. } = &self.context;
        if self.is_own() {
            let top = worktree::open(id, commits, self.slot)?;
            reporter.note(format!("Worktree: {}", top.display()));
            self.scripts.move_worktree(&self.top, &top);
            self.top = top;
        }
        let mut checkout = Managed::take(&self.context, &self.top, Use::Probes)?;
        checkout.surroundings.hides_bytecode = python::hides_bytecode(&self.outline);
        if let Some(redirect) = self.redirect() {
            self.test = redirect.apply(&self.rules, &self.outline, &checkout.root)?;
        }
        checkout.begin(commits)?;
        Ok(checkout)
    }

    /// Puts all that a probe of `commit` needs into the checkout, with the files of `patched`.
    fn fill(&mut self, checkout: &mut Managed, commit: &str, patched: &str) -> Result<Launch> {
        let Context { directory, commits, reporter, .. } = &self.context;
        // With no command, it is a person who works in the worktree.
        let is_by_hand = self.rules.command.is_empty();
        if !is_by_hand
            && let Some(example) = checkout.clean(&self.tools.paths().collect::<Vec<_>>())?
            && !std::mem::replace(&mut self.has_mentioned_cleaning, true)
        {
            reporter.note(format!(
                "untracked files, such as {}, are removed between probes. To keep a build \
                 warm, ignore its output in .git/info/exclude",
                example.display()
            ));
        }
        match &self.files {
            Files::OfCandidate => checkout.check_out_patched(commit, patched)?,
            Files::Of(fixed) => checkout.check_out(fixed)?,
            Files::None => {}
        }
        if self.is_own() {
            // For a test that was written for `git bisect --no-checkout`.
            checkout.root.set_bisect_head(commit)?;
        }
        self.users_top().map_or(Ok(()), |top| self.tools.supply(&self.context, top, &self.top))?;
        self.scripts.files.iter().try_for_each(|file| checkout.add_file(file))?;
        let subfolder = commits.subfolder(directory);
        checkout.add_folder(subfolder)?;

        let mut launch =
            Launch::new(&self.test.command, &files::under(&self.top, subfolder), commit);
        self.scripts.redirect(&mut launch.words);
        launch.setup.clone_from(&self.test.setup);
        launch.set_variables.extend(self.test.variables.clone());
        if !is_by_hand {
            launch
                .set_variables
                .extend(stash::save(&checkout.root, &checkout.root.head()?.commit)?);
        }
        if commits.top.as_ref() != Some(&self.top) {
            launch.removed_variables = &LOCATION_VARIABLES;
        }
        Ok(launch)
    }

    /// `pip install -e .` in a probe points the user's own environment to the worktree.
    fn warn_of_installs(&self) {
        if self.users_top().is_none() || !python::may_install(&self.outline) {
            return;
        }
        let worktree = files::real(&self.top);
        let installs = python::editable_installs(&self.outline, &self.context.directory);
        for (file, _) in
            installs.iter().filter(|(_, text)| text.contains(&*worktree.to_string_lossy()))
        {
            self.context.reporter.warn(format!(
                "the test has pointed {} to the worktree: install your own checkout again",
                file.display()
            ));
        }
    }

    /// Tries another commit, to learn whether skipping this one could help.
    fn diagnose(
        &mut self,
        checkout: &mut Managed,
        commit: &str,
        before: Option<String>,
        cause: Error,
    ) -> PrepareError {
        if interrupt::is_raised() || matches!(cause, Error { kind: crate::ErrorKind::Input, .. }) {
            return PrepareError::Workspace(cause);
        }
        let Commits { good, bad, .. } = &self.context.commits;
        let others = before.iter().filter(|_| !self.is_own()).chain([bad]).chain(good);
        let other = others.into_iter().find(|other| *other != commit).cloned();
        if other.is_some_and(|other| self.fill(checkout, &other, &other).is_ok()) {
            return PrepareError::Candidate(cause);
        }
        if !self.is_own() || self.users_top().is_none() {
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

//! Keeping a probe from running the user's checkout in place of its commit.
//!
//! Under `git bisect run` a path into the checkout leads to the probed commit. So each such path in
//! the command, the setup and the environment is changed to the same place in the worktree. Where
//! the path is out of our reach, as within a script, the search stops before its first probe.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use super::context::Context;
use super::repository::{Repository, lists};
use super::{files, python, worktree};
use crate::error::{Error, Result};
use crate::git::command::Git;
use crate::hint::CheckoutHint;
use crate::script::{self, Outline, find_on_path, script_place};
use crate::statement::rules::Rules;

/// What ends a path within a word or a line.
const SEPARATORS: &str = " \t\n:=,;&|()<>'\"`";
/// Variables that say where the user is, rather than where the code is.
const PERSONAL_VARIABLES: [&str; 5] = ["HOME", "PWD", "OLDPWD", "TMPDIR", "_"];
const PERSONAL_PREFIXES: [&str; 4] = ["GIT_", "XDG_", "COSTSECT_", "DIRENV_"];
/// The extensions of what a build makes, or is configured by.
const CODE_EXTENSIONS: [&str; 14] = [
    "a", "o", "so", "dylib", "jar", "class", "js", "mjs", "cjs", "wasm", "py", "h", "ninja",
    "cmake",
];

/// The test as it runs in one worktree.
#[derive(Default)]
pub struct Redirected {
    pub command: Vec<String>,
    pub setup: Option<String>,
    pub variables: BTreeMap<String, OsString>,
}

pub struct Redirect<'a> {
    context: &'a Context,
    git: Git,
    /// The top of the user's checkout.
    top: &'a Path,
    /// The files that are copied to the worktree.
    carried: Vec<&'a Path>,
}

/// What a path within the user's checkout leads to.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// Files that commits have.
    Source,
    /// What a build makes from them, or a script that is carried along.
    Code,
    /// Data, logs, a virtual environment, or another repository.
    Other,
}

/// A path within a text.
struct Mention {
    place: Range<usize>,
    /// Absolute, and without links.
    real: PathBuf,
    /// Whether it is only the folder of a pattern, as in `folder/*.c` or `folder/{}`.
    is_partial: bool,
    is_relative: bool,
}

impl<'a> Redirect<'a> {
    pub fn new(context: &'a Context, top: &'a Path, carried: Vec<&'a Path>) -> Redirect<'a> {
        Redirect { context, git: Git::of(&context.commits), top, carried }
    }

    /// Refuses a test that reaches the user's checkout in a way that cannot be redirected.
    pub fn check(&self, outline: &Outline) -> Result<()> {
        let directory = &self.context.directory;
        for (script, commands) in &outline.scripts {
            for words in commands {
                let program = script_place(words, directory);
                for (place, word) in words.iter().enumerate() {
                    // A script may well fetch a single file from the checkout, such as a new test.
                    let is_used = |path: &Path| path.is_dir() || program == Some(place);
                    if let Some(path) = self.source_in(word, is_used)? {
                        return Err(refusal(format!("{script} names {}", path.display())));
                    }
                }
            }
        }
        for (program, found) in outline.programs().filter_map(|it| Some((it, find_on_path(it)?))) {
            let (real, folder) =
                (files::real(&found), files::real(found.parent().unwrap_or(&found)));
            if !folder.starts_with(self.top) && self.target(&real)? == Target::Source {
                return Err(refusal(format!("{program} is a link to {}", real.display())));
            }
        }
        python::defeats_hook(outline).map_or(Ok(()), |word| self.refuse_editable(outline, word))
    }

    /// The test for `worktree`.
    pub fn apply(
        &self,
        rules: &Rules,
        outline: &Outline,
        worktree: &Repository,
    ) -> Result<Redirected> {
        let (command, setup) = self.command_and_setup(rules, &worktree.top)?;
        let mut variables = BTreeMap::new();
        for (name, value) in std::env::vars_os() {
            if let (Some(name), Some(value)) =
                (name.to_str().filter(|it| may_lead_to_code(it)), value.to_str())
            {
                let new = self.rewrite_variable(name, value, &worktree.top)?;
                variables.extend((new != value).then(|| (name.to_owned(), OsString::from(new))));
            }
        }
        if !Repository::of(&self.context.commits, self.top)?.python_sources()?.is_empty() {
            let first = worktree::preferred_path(&self.context.id, &self.context.commits, 0);
            let hook = python::install_hook(&self.git, self.top, worktree, &first)?;
            if hook.to_string_lossy().contains(':') {
                self.refuse_editable(outline, "the colon in the repository's path")?;
            }
            let rest = variables.remove("PYTHONPATH").or_else(|| std::env::var_os("PYTHONPATH"));
            variables.insert("PYTHONPATH".into(), python::search_path(&hook, rest));
        }
        Ok(Redirected { command, setup, variables })
    }

    /// The part of [`Redirect::apply`] that a host needs, whose environment is its own.
    pub fn command_and_setup(
        &self,
        rules: &Rules,
        worktree: &Path,
    ) -> Result<(Vec<String>, Option<String>)> {
        let rewrite = |text: &str, is_line| self.rewrite(text, is_line, worktree);
        let is_line = |place: usize| script::is_line(&rules.command, place);
        let words = rules.command.iter().enumerate();
        let command =
            words.map(|(place, word)| rewrite(word, is_line(place))).collect::<Result<_>>()?;
        let setup = rules.setup_command().map(|line| rewrite(line, true)).transpose()?;
        Ok((command, setup))
    }

    fn refuse_editable(&self, outline: &Outline, obstacle: &str) -> Result<()> {
        for (file, text) in python::editable_installs(outline, &self.context.directory) {
            if let Some(path) = self.source_in(&text, |_| true)? {
                return Err(refusal(format!(
                    "{obstacle} keeps Python's imports from being redirected, and the editable \
                     install {} leads to {}",
                    file.display(),
                    path.display()
                )));
            }
        }
        Ok(())
    }

    /// The first tracked file or folder that `text` names by its full path, of those that count.
    fn source_in(&self, text: &str, counts: impl Fn(&Path) -> bool) -> Result<Option<PathBuf>> {
        for mention in self.mentions(text).into_iter().filter(|it| !it.is_relative) {
            if counts(&mention.real) && self.target_of(&mention)? == Target::Source {
                return Ok(Some(mention.real));
            }
        }
        Ok(None)
    }

    fn rewrite_variable(&self, name: &str, value: &str, worktree: &Path) -> Result<String> {
        let is_search_path = name.ends_with("PATH") || name.ends_with("LIB");
        self.replace(value, false, |mention| {
            Ok(match self.target_of(mention)? {
                Target::Source => vec![self.counterpart(&mention.real, worktree)],
                // The folder may be a build, or hold tools that no commit builds.
                Target::Code if is_search_path => {
                    vec![self.counterpart(&mention.real, worktree), mention.real.clone()]
                }
                Target::Code if mention.real.is_file() => {
                    vec![self.counterpart(&mention.real, worktree)]
                }
                Target::Code | Target::Other => Vec::new(),
            })
        })
    }

    fn rewrite(&self, text: &str, is_line: bool, worktree: &Path) -> Result<String> {
        self.replace(text, is_line, |mention| {
            // After `cd`, there is no telling where a relative path leads.
            let before = &text[..mention.place.start];
            if mention.is_relative
                && before.split(is_separator).any(|it| it == "cd" || it == "pushd")
            {
                return Ok(Vec::new());
            }
            Ok(match self.target_of(mention)? {
                Target::Source | Target::Code => vec![self.counterpart(&mention.real, worktree)],
                // The worktree has other neighbours than the checkout.
                Target::Other if mention.is_relative && mention.real.exists() => {
                    vec![self.context.directory.join(&text[mention.place.clone()])]
                }
                Target::Other => Vec::new(),
            })
        })
    }

    /// Replaces each path in `text` for which `choose` gives others.
    fn replace(
        &self,
        text: &str,
        is_line: bool,
        choose: impl Fn(&Mention) -> Result<Vec<PathBuf>>,
    ) -> Result<String> {
        let mut text_after = text.to_owned();
        for mention in self.mentions(text).iter().rev() {
            let paths = choose(mention)?;
            let old = &text[mention.place.clone()];
            // Within a line we cannot quote, so the path may add no character that needs it.
            let is_safe = |c: char| {
                !is_line || c.is_alphanumeric() || "/._-+@".contains(c) || old.contains(c)
            };
            let paths: Option<Vec<&str>> = paths
                .iter()
                .map(|path| path.to_str().filter(|it| it.chars().all(is_safe)))
                .collect();
            match paths {
                Some(paths) if paths.is_empty() => {}
                Some(paths) => text_after.replace_range(mention.place.clone(), &paths.join(":")),
                None if self.target_of(mention)? == Target::Other => {}
                None => {
                    return Err(refusal(format!(
                        "the worktree's path would need quoting in place of {old}"
                    )));
                }
            }
        }
        Ok(text_after)
    }

    /// The paths in `text` that are absolute, or that climb out of the checkout.
    fn mentions(&self, text: &str) -> Vec<Mention> {
        let logical = std::env::var("PWD").ok();
        let roots = [self.top.to_str(), logical.as_deref()];
        let (mut mentions, mut start) = (Vec::new(), 0);
        while start < text.len() {
            // As in `-I/path`.
            let rest = &text[start..];
            let flag = if rest.starts_with('-') && rest.get(2..3) == Some("/") { 2 } else { 0 };
            let rest = &rest[flag..];
            // A separator within a path that is known to exist does not end it.
            let known = roots.iter().flatten().filter(|root| rest.starts_with(**root));
            let known = known.map(|root| root.len()).max().unwrap_or(0);
            let length = match rest.starts_with('/') && Path::new(rest).exists() {
                true => rest.len(),
                false => rest[known..].find(is_separator).map_or(rest.len(), |end| known + end),
            };
            mentions.extend(self.mention(&rest[..length], start + flag));
            start += flag + length + 1;
        }
        mentions
    }

    fn mention(&self, word: &str, start: usize) -> Option<Mention> {
        let from_home = ["~/", "$HOME/", "${HOME}/"].iter().find_map(|it| word.strip_prefix(it));
        let rest = from_home.unwrap_or(word);
        let pattern = rest.find(['$', '{', '*', '?', '[']);
        let fixed = pattern.map_or(Some(rest), |at| Some(rest[..at].rsplit_once('/')?.0))?;
        let fixed = fixed.trim_end_matches('/');
        let is_relative = from_home.is_none() && !fixed.starts_with('/');
        if is_relative && !self.climbs_out(Path::new(fixed)) {
            return None;
        }
        let base = if from_home.is_some() {
            std::env::home_dir()?
        } else {
            self.context.directory.clone()
        };
        Some(Mention {
            place: start..start + word.len() - rest.len() + fixed.len(),
            real: files::real(&base.join(fixed)),
            is_partial: pattern.is_some(),
            is_relative,
        })
    }

    fn climbs_out(&self, path: &Path) -> bool {
        let depth = self.context.commits.subfolder(&self.context.directory).components().count();
        let end = path.components().try_fold(depth, |depth, step| match step {
            Component::ParentDir => depth.checked_sub(1),
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir | Component::RootDir | Component::Prefix(_) => Some(depth),
        });
        end.is_none()
    }

    fn counterpart(&self, real: &Path, worktree: &Path) -> PathBuf {
        files::under(worktree, real.strip_prefix(self.top).unwrap_or(real))
    }

    fn target_of(&self, mention: &Mention) -> Result<Target> {
        // A pattern such as `builds/{}` or `log-$1` names something that is kept for each commit.
        Ok(match self.target(&mention.real)? {
            Target::Source if !mention.is_partial || mention.real != self.top => Target::Source,
            Target::Code if !mention.is_partial => Target::Code,
            Target::Source | Target::Code | Target::Other => Target::Other,
        })
    }

    fn target(&self, real: &Path) -> Result<Target> {
        let path = real.strip_prefix(self.top).ok().filter(|path| !path.starts_with(".git"));
        let Some(path) = path else { return Ok(Target::Other) };
        let folders = || path.ancestors().filter(|folder| *folder != "");
        // Git lists a submodule, but nothing within it.
        let inner = folders().filter(|folder| self.top.join(folder).join(".git").exists()).last();
        if path == "" || self.is_tracked(inner.unwrap_or(path))? {
            return Ok(Target::Source);
        }
        if inner.is_some() || folders().any(|folder| python::is_environment(&self.top.join(folder)))
        {
            return Ok(Target::Other);
        }
        // With the slash, a pattern such as `build/` matches a folder that is not there yet.
        let ignores =
            |path: &Path| self.git.ask(&[Path::new("check-ignore"), Path::new("--"), path]);
        let is_replaced = self.carried.contains(&path) || ignores(&path.join(""))?.is_some();
        Ok(if is_replaced && holds_code(real, 2) { Target::Code } else { Target::Other })
    }

    /// Whether the user's index, or an end of the search, has anything at `path`.
    fn is_tracked(&self, path: &Path) -> Result<bool> {
        let commits = &self.context.commits;
        for end in commits.good.iter().chain([&commits.bad]) {
            if lists(&self.git, &["--cached", "--with-tree", end], path)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn refusal(cause: String) -> Error {
    Error::input(format!("{cause}, so probes would use your checkout in place of their commit"))
        .hint(CheckoutHint::InPlace)
}

fn is_separator(character: char) -> bool {
    SEPARATORS.contains(character)
}

fn may_lead_to_code(variable: &str) -> bool {
    let is_exportable = variable.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !variable.starts_with(|c: char| c.is_ascii_digit());
    is_exportable
        && !PERSONAL_VARIABLES.contains(&variable)
        && !PERSONAL_PREFIXES.iter().any(|prefix| variable.starts_with(prefix))
}

/// Whether `path` is a program or a library, has one at most `depth` folders down, or may become one.
fn holds_code(path: &Path, depth: usize) -> bool {
    if let Ok(entries) = fs::read_dir(path) {
        let mut entries = entries.flatten();
        return depth > 0 && entries.any(|entry| holds_code(&entry.path(), depth - 1));
    }
    match path.extension() {
        Some(extension) if CODE_EXTENSIONS.iter().any(|known| extension == *known) => true,
        None if !files::exists(path) => true,
        Some(_) | None => files::is_executable(path),
    }
}

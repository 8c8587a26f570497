//! The untracked programs that a test runs, and the installed packages that they need.
//!
//! Each is put into a new worktree once, and stays there between probes. A build may replace it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::context::Context;
use super::files::{self, cannot};
use super::python;
use super::repository::lists;
use super::scripts::{inside, locate};
use crate::error::Result;
use crate::git::command::Git;
use crate::script::{Outline, find_on_path, is_one_of, is_text};
use crate::statement::commits::Commits;

const NODE_PROGRAMS: &[&str] = &["node", "npm", "npx", "yarn", "pnpm", "bun"];
/// The time of a copied program, so that any build finds it out of date. Ninja takes 0 for absent.
const LONG_AGO: Duration = Duration::from_secs(86_400);

/// By their paths from the top of the checkout.
#[derive(Default)]
pub struct Tools(BTreeMap<PathBuf, Tool>);

enum Tool {
    /// A virtual environment, or a program that must find its neighbours. Neither can be moved.
    Link(PathBuf),
    /// A link to a tracked file, which must be the commit's own.
    LinkWithin(PathBuf),
    /// A program that the test may build anew.
    Program,
    /// Such as `node_modules`, whose links and relative paths must lead to the commit's own files.
    Packages,
}

impl Tools {
    /// `top` is the user's checkout, and `carried` are the files that are copied anyway.
    pub fn find(
        context: &Context,
        top: &Path,
        outline: &Outline,
        carried: &[&Path],
    ) -> Result<Tools> {
        let Context { directory, commits, .. } = context;
        let git = Git::of(commits);
        let programs: BTreeSet<&str> = outline.programs().collect();
        // A word may also be a setting, as in `VENV=.venv`.
        let words: BTreeSet<&str> =
            outline.words().flat_map(|word| word.rsplit('=').next()).collect();
        let makes_environment = outline.commands().any(makes_environment);
        let mut uses_node = words.iter().any(|word| is_one_of(NODE_PROGRAMS, word));
        let mut tools = BTreeMap::new();
        for word in words {
            let is_on_path = programs.contains(word) && !word.contains('/');
            let found = match is_on_path {
                true => find_on_path(word).filter(|path| is_node_package(path)),
                false => locate(directory, word).or_else(|| locate(top, word)),
            };
            let Some(path) = found.as_deref().and_then(|path| inside(commits, path)) else {
                continue;
            };
            let enclosing = |is_it: fn(&Path) -> bool| {
                path.ancestors().find(|it| *it != "" && is_it(&top.join(it)))
            };
            let (place, tool) = if is_node_package(path) {
                uses_node = true;
                continue;
            } else if let Some(folder) = enclosing(python::is_environment) {
                (folder, (!makes_environment).then(|| Tool::Link(top.join(folder))))
            } else if let Some(folder) = enclosing(is_composer_folder) {
                (folder, Some(Tool::Packages))
            } else if programs.contains(word) {
                let is_first = outline.starts_with(word);
                (
                    path,
                    Tool::for_program(commits, &top.join(path), is_first, carried.contains(&path))?,
                )
            } else {
                continue;
            };
            if let Some(tool) = tool
                && !tools.contains_key(place)
                && lists(&git, &["--others"], path)?
            {
                tools.insert(place.to_owned(), tool);
            }
        }
        if uses_node && !outline.commands().any(installs_node_packages) {
            let untracked = git.read_fields(&["ls-files", "-z", "--others", "--directory"])?;
            let folders = untracked.iter().filter(|path| path.ends_with("node_modules"));
            tools.extend(folders.map(|folder| (folder.components().collect(), Tool::Packages)));
        }
        Ok(Tools(tools))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Adds those that `worktree` lacks. The user's checkout is at `top`.
    pub fn supply(&self, context: &Context, top: &Path, worktree: &Path) -> Result<()> {
        for (path, tool) in &self.0 {
            let (original, target) = (top.join(path), worktree.join(path));
            let folder = target.parent().unwrap_or(worktree);
            let is_needless = matches!(tool, Tool::Packages) && !folder.is_dir();
            if files::exists(&target) || is_needless || files::has_link_on_the_way(worktree, path) {
                continue;
            }
            // Half a copy must not pass for a whole one.
            let draft = target.with_added_extension("costsect-draft");
            files::make_folder(folder)?;
            files::remove(&draft)?;
            match tool {
                Tool::Link(original) => symlink(original, &draft),
                Tool::LinkWithin(file) => symlink(worktree.join(file), &draft),
                Tool::Program => fs::copy(&original, &draft).and_then(|_| {
                    File::open(&draft)?.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO)
                }),
                Tool::Packages => {
                    context.reporter.note(format!("copying {} to the worktree", path.display()));
                    copy_tree(&original, &draft, [top, worktree])
                }
            }
            .and_then(|()| fs::rename(&draft, &target))
            .map_err(cannot("copy", &original))?;
        }
        Ok(())
    }
}

impl Tool {
    /// If the program `is_first`, nothing runs before it that could build it.
    fn for_program(
        commits: &Commits,
        file: &Path,
        is_first: bool,
        is_carried: bool,
    ) -> Result<Option<Tool>> {
        if !files::is_executable(file) || is_carried && is_text(file) && !file.is_symlink() {
            return Ok(None);
        }
        let real = files::real(file);
        Ok(Some(match inside(commits, &real) {
            Some(target)
                if file.is_symlink() && lists(&Git::of(commits), &["--cached"], target)? =>
            {
                Tool::LinkWithin(target.into())
            }
            Some(_) if !is_first => Tool::Program,
            Some(_) | None => Tool::Link(file.into()),
        }))
    }
}

fn is_composer_folder(folder: &Path) -> bool {
    folder.join("composer/installed.json").exists()
}

fn is_node_package(path: &Path) -> bool {
    path.iter().any(|step| step == "node_modules")
}

fn makes_environment(words: &[String]) -> bool {
    let has = |first: &[&str], second: &[&str]| {
        words.windows(2).any(|pair| is_one_of(first, &pair[0]) && second.contains(&&*pair[1]))
    };
    words.iter().any(|word| is_one_of(&["virtualenv", "tox", "nox"], word))
        || has(&["-m"], &["venv"])
        || has(&["uv", "poetry", "pdm", "pipenv"], &["venv", "sync", "run", "install"])
        || has(&["conda", "mamba", "micromamba", "env"], &["create"])
}

fn installs_node_packages(words: &[String]) -> bool {
    matches!(words, [program, verb, ..] if is_one_of(NODE_PROGRAMS, program) && verb == "ci")
}

/// Links stay links. One into the folder `from` is made to lead into `to`.
fn copy_tree(original: &Path, copy: &Path, [from, to]: [&Path; 2]) -> io::Result<()> {
    fs::create_dir(copy)?;
    for entry in fs::read_dir(original)? {
        let entry = entry?;
        let (kind, path, copy) = (entry.file_type()?, entry.path(), copy.join(entry.file_name()));
        if kind.is_dir() {
            copy_tree(&path, &copy, [from, to])?;
        } else if kind.is_symlink() {
            let target = files::real(&original.join(fs::read_link(&path)?));
            symlink(
                target.strip_prefix(from).map_or(target.clone(), |it| files::under(to, it)),
                copy,
            )?;
        } else if kind.is_file() {
            fs::copy(path, copy)?;
        }
    }
    Ok(())
}

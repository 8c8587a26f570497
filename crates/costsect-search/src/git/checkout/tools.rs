//! The untracked programs that a test runs, and the installed packages that they need.
//!
//! Each is put into a new worktree once, and stays there between probes. A build may replace it.

use std::collections::BTreeMap;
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
    /// `carried` are the scripts that are copied before each probe anyway.
    pub fn find(
        context: &Context,
        top: &Path,
        outline: &Outline,
        carried: &[&Path],
    ) -> Result<Tools> {
        let Context { directory, commits, .. } = context;
        let git = Git::of(commits);
        let within = |word: &str| {
            let found = match word.contains('/') {
                true => locate(directory, word).or_else(|| locate(top, word)),
                false => find_on_path(word).filter(|path| has_packages(path)),
            };
            found.and_then(|path| inside(commits, &path).map(PathBuf::from))
        };
        let is_untracked =
            |path: &Path| lists(&git, &["--cached"], path).map(|is_listed| !is_listed);
        let has_word = |words: &[&str]| outline.words().any(|word| is_one_of(words, word));
        let makes_environment = outline.commands().any(|words| makes_environment(words));
        let installs_packages = outline.commands().any(|words| installs_node_packages(words));

        let (mut tools, mut uses_node) = (BTreeMap::new(), has_word(NODE_PROGRAMS));
        let named = outline.words().filter(|word| word.contains('/')).chain(outline.programs());
        for (word, path) in named.filter_map(|word| Some((word, within(word)?))) {
            let folder = |is_it: &dyn Fn(&Path) -> bool| {
                path.ancestors().skip(1).find(|it| *it != "" && is_it(it))
            };
            let (place, tool) = if has_packages(&path) {
                uses_node = true;
                continue;
            } else if let Some(folder) = folder(&|it| python::is_environment(&top.join(it))) {
                if makes_environment {
                    continue;
                }
                (folder, Tool::Link(top.join(folder)))
            } else if let Some(folder) =
                folder(&|it| top.join(it).join("composer/installed.json").exists())
            {
                (folder, Tool::Packages)
            } else if outline.programs().any(|program| program == word)
                && files::is_executable(&top.join(&path))
            {
                let file = top.join(&path);
                if carried.contains(&&*path) && is_text(&file) && !file.is_symlink() {
                    continue;
                }
                let real = files::real(&file);
                let tool = match inside(commits, &real) {
                    Some(target) if file.is_symlink() && !is_untracked(target)? => {
                        Tool::LinkWithin(target.into())
                    }
                    Some(_) if !outline.starts_with(word) => Tool::Program,
                    Some(_) | None => Tool::Link(file),
                };
                (&*path, tool)
            } else {
                continue;
            };
            if !tools.contains_key(place) && lists(&git, &["--others"], &path)? {
                tools.insert(place.to_owned(), tool);
            }
        }
        if uses_node && !installs_packages {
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

/// Whether `path` is within the packages of Node.
fn has_packages(path: &Path) -> bool {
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

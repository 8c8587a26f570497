//! Keeping an editable install from leading Python to the user's checkout.
//!
//! A `sitecustomize` on `PYTHONPATH` redirects such imports in any Python that a probe starts.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::files::{self, cannot};
use super::repository::Repository;
use crate::error::Result;
use crate::git::command::Git;
use crate::script::{Outline, find_on_path, is_one_of};

/// The folder, among git's own for a worktree, that goes on `PYTHONPATH`.
pub const HOOK: &str = "costsect-python";
/// An untracked folder with one of these in its name is a build of the user's checkout.
const BUILD_FOLDERS: [&str; 3] = ["build", "target", "__pycache__"];

/// Whether `folder` is a virtual environment, or one of conda's.
pub fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

/// Writes the hook for `worktree`, and gives its folder. The other jobs' are named after `first`.
pub fn install_hook(git: &Git, top: &Path, worktree: &Repository, first: &Path) -> Result<PathBuf> {
    let mut foreign = git.read_fields(&["ls-files", "-z", "--others", "--directory"])?;
    foreign.retain(|path| !is_build_output(&top.join(path)));
    let paths = [top.into(), files::real(&worktree.top), files::real(first)].into_iter();
    let paths: Vec<PathBuf> = paths.chain(foreign.iter().map(|it| files::under(top, it))).collect();
    let paths: Vec<&[u8]> = paths.iter().map(|path| path.as_os_str().as_bytes()).collect();

    let folder = worktree.git_dir.join(HOOK);
    files::make_folder(&folder)?;
    fs::write(folder.join("paths"), paths.join(&0))
        .and_then(|()| fs::write(folder.join("sitecustomize.py"), include_str!("sitecustomize.py")))
        .map_err(cannot("write in", &folder))?;
    Ok(folder)
}

fn is_build_output(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !path.is_dir() {
        return name.ends_with(".so");
    }
    BUILD_FOLDERS.iter().any(|word| name.contains(word)) && !is_environment(path)
}

/// The word by which the test would keep Python from loading the hook, if it has one.
pub fn defeats_hook(outline: &Outline) -> Option<&str> {
    outline.commands().find_map(|words| {
        let after = |programs: &'static [&str]| {
            let rest = words.iter().skip_while(move |word| !is_one_of(programs, word)).skip(1);
            rest.map(String::as_str)
        };
        let is_flag = |word: &&str| word.starts_with('-') && !["-c", "-m"].contains(word);
        let replaces_path = |word: &&str| {
            word.strip_prefix("PYTHONPATH=").is_some_and(|value| !value.contains("PYTHONPATH"))
        };
        let mut python_flags = after(&["python", "pypy"]).take_while(is_flag);
        (python_flags.find(|flag| !flag.starts_with("--") && flag.contains(['I', 'E'])))
            .or_else(|| after(&["env"]).take_while(is_flag).find(|flag| *flag == "-i"))
            .or_else(|| after(&["unset", "env"]).find(|word| *word == "PYTHONPATH"))
            .or_else(|| words.iter().map(String::as_str).find(replaces_path))
    })
}

/// Whether the test may install the probed commit into an environment of the user's.
pub fn may_install(outline: &Outline) -> bool {
    outline.words().any(|word| ["install", "develop", "sync", "uv"].contains(&word))
}

/// Whether the test moves Python's bytecode to a folder that we do not know.
pub fn hides_bytecode(outline: &Outline) -> bool {
    outline.words().any(|it| it.contains("PYTHONPYCACHEPREFIX") || it.contains("pycache_prefix"))
}

/// The files that make editable installs work, with their text, for each Python that the test
/// names or would find.
pub fn editable_installs(outline: &Outline, directory: &Path) -> Vec<(PathBuf, String)> {
    let named = outline.words().filter(|word| word.contains('/')).filter_map(|word| {
        let path = directory.join(word);
        let environment = path.ancestors().find(|folder| is_environment(folder));
        let own = is_one_of(&["python", "pypy"], word).then(|| path.clone());
        own.or(environment.map(|folder| folder.join("bin/python")))
    });
    let bare = outline.words().filter(|it| !it.contains('/') && is_one_of(&["python", "pypy"], it));
    let on_path = bare.chain(["python", "python3"]).filter_map(find_on_path);
    let pythons: BTreeSet<PathBuf> = named.chain(on_path).collect();
    let folders: BTreeSet<PathBuf> = pythons.iter().flat_map(|it| package_folders(it)).collect();

    let files = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|file| file.path());
    let is_pointer = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".pth") || name.ends_with(".py") && name.contains("editable")
    };
    let read = |file: PathBuf| fs::read_to_string(&file).ok().map(|text| (file, text));
    files.filter(is_pointer).filter_map(read).collect()
}

fn package_folders(python: &Path) -> Vec<PathBuf> {
    let mut command = Command::new(python);
    command.args(["-E", "-c", "import sys; print('\\n'.join(sys.path))"]);
    let listed = command.current_dir("/").stdin(Stdio::null()).output();
    let listed = listed.map(|output| output.stdout).unwrap_or_default();
    let lines = String::from_utf8_lossy(&listed);
    lines.lines().filter(|line| line.ends_with("-packages")).map(PathBuf::from).collect()
}

/// `PYTHONPATH`, with the hook's folder first.
pub fn search_path(hook: &Path, rest: Option<OsString>) -> OsString {
    let mut path = OsString::from(hook);
    if let Some(rest) = rest.filter(|rest| !rest.is_empty()) {
        path.extend([":".into(), rest]);
    }
    path
}

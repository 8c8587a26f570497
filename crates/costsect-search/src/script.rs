//! Telling from the words of a command what it runs, and which of them is the test script.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Programs whose first argument that names a file is the test itself.
const INTERPRETERS: &[&str] = &[
    "sh", "bash", "dash", "zsh", "ksh", "fish", "pwsh", "python", "pypy", "pytest", "node", "deno",
    "bun", "ruby", "perl", "php", "lua", "julia", "Rscript", "tclsh", "expect", "bats",
];
/// Programs and keywords that run the command which follows their own options.
const WRAPPERS: &[&str] = &[
    "env", "exec", "!", "if", "then", "else", "do", "timeout", "nice", "time", "nohup", "xvfb-run",
    "stdbuf",
];
/// The most bytes of a script that is looked into.
const LARGEST_SCRIPT: u64 = 1 << 20;
/// The most scripts that are looked into.
const MOST_SCRIPTS: usize = 50;

/// The commands that a probe runs, as far as they can be seen without running it.
pub(crate) struct Outline {
    /// Those of the setup and of the test, in order.
    direct: Vec<Vec<String>>,
    /// The scripts and makefiles that these lead to, each with its name and roughly its commands.
    pub scripts: Vec<(String, Vec<Vec<String>>)>,
    directory: PathBuf,
}

impl Outline {
    pub fn new(command: &[String], setup: Option<&str>, directory: &Path) -> Outline {
        let mut direct: Vec<Vec<String>> = setup.into_iter().flat_map(commands_in).collect();
        direct.extend([command.to_vec()].into_iter().chain(inner_commands(command)));
        direct.retain(|words| !words.is_empty());
        let mut scripts: Vec<(String, Vec<Vec<String>>)> = Vec::new();
        let mut pending: Vec<String> =
            direct.iter().rev().filter_map(|it| script_of(it, directory)).collect();
        while let Some(name) = pending.pop().filter(|_| scripts.len() < MOST_SCRIPTS) {
            if scripts.iter().all(|(known, _)| *known != name)
                && let Some(commands) = read_script(&directory.join(&name))
            {
                pending.extend(commands.iter().filter_map(|words| script_of(words, directory)));
                scripts.push((name, commands));
            }
        }
        Outline { direct, scripts, directory: directory.into() }
    }

    pub fn commands(&self) -> impl Iterator<Item = &[String]> {
        let in_scripts = self.scripts.iter().flat_map(|(_, commands)| commands);
        self.direct.iter().chain(in_scripts).map(Vec::as_slice)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.commands().flatten().map(String::as_str)
    }

    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.commands().filter_map(|words| Some(&*words[program_place(words, &self.directory)?]))
    }

    /// Whether `program` runs before anything could have built it.
    pub fn starts_with(&self, program: &str) -> bool {
        self.programs().find(|it| !is_one_of(&["sh", "bash"], it)) == Some(program)
    }
}

/// The file that says what this command does.
fn script_of(words: &[String], directory: &Path) -> Option<String> {
    if is_one_of(&["make", "gmake"], words.first()?) {
        let names = ["GNUmakefile", "makefile", "Makefile"];
        return names.into_iter().find(|name| directory.join(name).is_file()).map(String::from);
    }
    Some(words[script_place(words, directory)?].clone())
}

fn read_script(path: &Path) -> Option<Vec<Vec<String>>> {
    let is_script = is_text(path) && path.metadata().ok()?.len() <= LARGEST_SCRIPT;
    let text = is_script.then(|| fs::read(path))?.ok()?;
    let text = String::from_utf8_lossy(&text);
    // In a makefile, `@` only keeps a line from being shown.
    let lines = text.lines().map(|line| line.trim_start().trim_start_matches('@'));
    Some(lines.filter(|line| !line.starts_with('#')).flat_map(commands_in).collect())
}

/// Whether `word` names one of `programs`, in any folder and of any version.
pub(crate) fn is_one_of(programs: &[&str], word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    programs.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// The file that `PATH` gives for a program whose name has no slash.
pub(crate) fn find_on_path(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").filter(|_| !program.contains('/'))?;
    let folders = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
    folders.map(|folder| folder.join(program)).find(|file| file.is_file())
}

/// The scripts that a command runs, as it names them.
pub fn scripts(command: &[String], directory: &Path) -> Vec<String> {
    let commands = [command.to_vec()].into_iter().chain(inner_commands(command));
    let scripts =
        commands.filter_map(|words| Some(words[script_place(&words, directory)?].clone()));
    scripts.filter(|script| is_text(&directory.join(script))).collect()
}

/// Whether `path` is a file that is no compiled program.
pub fn is_text(path: &Path) -> bool {
    let mut opening = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(1024).read_to_end(&mut opening)).is_ok()
        && !opening.contains(&0)
}

/// Which word of the command is the test script, if one is.
pub fn script_place(command: &[String], directory: &Path) -> Option<usize> {
    let program = program_place(command, directory)?;
    if !is_one_of(INTERPRETERS, &command[program]) {
        return Some(program);
    }
    // After `-c` the script is in the command itself, and any file is its data.
    let arguments =
        (program + 1..command.len()).take_while(|&place| !takes_a_line(&command[place]));
    arguments.into_iter().find(|&place| directory.join(&command[place]).is_file())
}

/// Which word is the program, after any wrappers and assignments.
fn program_place(command: &[String], directory: &Path) -> Option<usize> {
    let first = command.first()?;
    let is_assignment = first.split_once('=').is_some_and(|(name, _)| !name.contains('/'));
    if !is_assignment && !is_one_of(WRAPPERS, first) {
        return Some(0);
    }
    let is_program = |word: &String| {
        !word.contains('=') && is_one_of(INTERPRETERS, word)
            || word.contains('/') && directory.join(word).is_file()
    };
    Some(1 + command[1..].iter().position(is_program)?)
}

/// Roughly, the commands within those words of `command` that are lines.
pub fn inner_commands(command: &[String]) -> impl Iterator<Item = Vec<String>> {
    let lines = (0..command.len()).filter(|&place| is_line(command, place));
    lines.flat_map(|place| commands_in(&command[place]))
}

/// Whether the word at `place` is a line of commands, as for `sh -c` or for hyperfine.
pub(crate) fn is_line(command: &[impl AsRef<OsStr>], place: usize) -> bool {
    let word = |place: usize| command[place].as_ref().to_string_lossy();
    let is_benchmarked = || (0..place).any(|earlier| is_one_of(&["hyperfine"], &word(earlier)));
    place > 0 && takes_a_line(&word(place - 1)) || !word(place).starts_with('-') && is_benchmarked()
}

/// Roughly, the commands in a line for a shell.
pub fn commands_in(line: &str) -> impl Iterator<Item = Vec<String>> {
    line.split([';', '&', '|', '(', ')', '\n']).filter_map(shlex::split)
}

/// `-c`, alone or after other flags, as in `bash -ec`.
fn takes_a_line(word: &str) -> bool {
    word.starts_with('-') && !word.starts_with("--") && word.ends_with('c')
}

//! Telling from the words of a command which of them is the test script.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Programs whose first argument that names a file is the test itself.
const INTERPRETERS: &[&str] = &[
    "sh", "bash", "dash", "zsh", "ksh", "fish", "pwsh", "python", "pypy", "pytest", "node", "deno",
    "bun", "ruby", "perl", "php", "lua", "julia", "Rscript", "tclsh", "expect", "bats",
];
/// Programs that run the command which follows their own options.
const WRAPPERS: &[&str] =
    &["env", "exec", "!", "timeout", "nice", "time", "nohup", "xvfb-run", "stdbuf"];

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
    let is_one_of = |programs: &[&str], word: &str| {
        let name = word.rsplit('/').next().unwrap_or(word);
        programs.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
    };
    let mut program = 0;
    if is_one_of(WRAPPERS, command.first()?) {
        let is_program = |word: &String| {
            is_one_of(INTERPRETERS, word) || word.contains('/') && directory.join(word).is_file()
        };
        program = 1 + command[1..].iter().position(is_program)?;
    }
    if !is_one_of(INTERPRETERS, &command[program]) {
        return Some(program);
    }
    // After `-c` the script is in the command itself, and any file is its data.
    let arguments =
        (program + 1..command.len()).take_while(|&place| !takes_a_line(&command[place]));
    arguments.into_iter().find(|&place| directory.join(&command[place]).is_file())
}

/// Roughly, the commands within the line that `sh -c` is given.
pub fn inner_commands(command: &[String]) -> impl Iterator<Item = Vec<String>> {
    let lines = command.windows(2).filter(|pair| takes_a_line(&pair[0])).map(|pair| &pair[1]);
    lines.flat_map(|line| commands_in(line))
}

/// Roughly, the commands in a line for a shell.
pub fn commands_in(line: &str) -> impl Iterator<Item = Vec<String>> {
    line.split([';', '&', '|', '(', ')', '\n']).filter_map(shlex::split)
}

/// `-c`, alone or after other flags, as in `bash -ec`.
fn takes_a_line(word: &str) -> bool {
    word.starts_with('-') && !word.starts_with("--") && word.ends_with('c')
}

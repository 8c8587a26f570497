//! Why every probe may have failed in a new worktree.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::scripts::Scripts;
use super::tools::Tools;
use crate::git::command::Git;
use crate::hint::{CheckoutHint, Message};
use crate::script::Outline;
use crate::sink::Reporter;
use crate::statement::commits::{Checkout, Commits};
use crate::statement::rules::Rules;

/// Files that tests read without naming them, and that are rarely committed.
const IMPLICIT: [&str; 3] = [".env", ".env.local", ".env.test"];
/// How programs say that they did not find something, in lower case.
const COMPLAINTS: [&str; 10] = [
    "no such",
    "not found",
    "notfound",
    "cannot",
    "can't",
    "could not",
    "not exist",
    "missing",
    "no module",
    "no rule",
];

/// Names a file that the user's checkout has, a new worktree lacks, and the test seems to need.
///
/// `output` is that of a failed probe. Gives nothing if there is no sign of such a file.
pub fn explain_failures(
    commits: &Commits,
    directory: &Path,
    rules: &Rules,
    output: &str,
) -> Option<Message> {
    let (Checkout::Own { path: worktree }, Some(top)) = (&commits.checkout, &commits.top) else {
        return None;
    };
    let setup = rules.setup_command();
    let scripts = Scripts::gather(&rules.command, setup, directory, commits, worktree).ok()?;
    let mut supplied: Vec<&Path> = scripts.files.iter().map(|file| file.path.as_path()).collect();
    let context = Context::new("", directory, commits, &Reporter::default());
    let outline = Outline::new(&rules.command, setup, directory);
    let tools = Tools::find(&context, top, &outline, &supplied).ok()?;
    supplied.extend(tools.paths());
    let mut absent =
        Git::of(commits).read_fields(&["ls-files", "-z", "--others", "--directory"]).ok()?;
    absent.retain(|path| !supplied.contains(&path.as_path()) && !path.ends_with("__pycache__"));

    // A full path to the user's own file does not need the worktree to have it.
    let own = format!("{}/", top.display());
    let named_in = |lines: &[&str]| {
        let words = lines.iter().flat_map(|line| line.split(' '));
        let text = words.filter(|word| !word.contains(&own)).collect::<Vec<_>>().join(" ");
        absent.iter().find(|path| is_named(path, &text))
    };
    let is_complaint = |line: &&str| COMPLAINTS.iter().any(|it| line.to_lowercase().contains(it));
    let complaints: Vec<&str> = output.lines().filter(is_complaint).collect();
    let command: Vec<&str> = rules.command.iter().map(String::as_str).chain(setup).collect();
    let (path, evidence) = if let Some(path) = named_in(&complaints) {
        (path, "which the test's output names")
    } else if let Some(path) = named_in(&command) {
        (path, "which the command names")
    } else {
        let is_implicit = |path: &&PathBuf| IMPLICIT.iter().any(|name| path.ends_with(name));
        (absent.iter().find(is_implicit)?, "which the test may read")
    };
    let mut message = Message::new(format!(
        "A new worktree lacks your {}, {evidence}, since git does not track it.",
        path.display()
    ));
    if top.join(path).is_file() {
        message = message.hint(CheckoutHint::Copy(top.join(path)));
    }
    Some(message.hint(CheckoutHint::InPlace))
}

/// Whether `text` has the name of the file, or of the Python module that it is.
fn is_named(path: &Path, text: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_module = name.ends_with(".py") || name.ends_with(".so");
    let module = name.split('.').next().filter(|module| is_module && !module.is_empty());
    let words =
        |is_part: fn(char) -> bool| text.split(move |c: char| !(c.is_alphanumeric() || is_part(c)));
    // A folder's name is often a plain word, such as `build`, so it counts only within a path.
    let is_path =
        !path.as_os_str().to_string_lossy().ends_with('/') || text.contains(&format!("{name}/"));
    is_path && words(|c| "._-".contains(c)).any(|word| word.trim_end_matches('.') == name)
        || (text.contains("ImportError") || text.contains("ModuleNotFoundError"))
            && words(|c| c == '_').any(|word| Some(word) == module)
}

//! Why every probe may have failed in a new worktree.

use std::path::{Path, PathBuf};

use super::scripts::Scripts;
use crate::git::command::Git;
use crate::hint::{CheckoutHint, Message};
use crate::statement::commits::{Checkout, Commits};
use crate::statement::rules::Rules;

/// Files that tests read without naming them, and that are rarely committed.
const IMPLICIT: [&str; 3] = [".env", ".env.local", ".env.test"];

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
    let is_carried = |path: &PathBuf| scripts.files.iter().any(|file| file.path == *path);
    let mut absent =
        Git::of(commits).read_fields(&["ls-files", "-z", "--others", "--directory"]).ok()?;
    absent.retain(|path| !is_carried(path) && !path.ends_with("__pycache__"));

    let command = [&rules.command.join(" "), setup.unwrap_or_default()].join("\n");
    let named_in = |text: &str| absent.iter().find(|path| is_named(path, text));
    let (path, evidence) = if let Some(path) = named_in(output) {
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

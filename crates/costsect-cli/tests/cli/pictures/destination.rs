use std::fs;
use std::path::Path;

use crate::support::{self, Run};

fn report(folder: &Path, line: &str) -> Run {
    support::run(support::command().current_dir(folder).arg("report").args(line.split(' ')), "")
}

fn folder_with(name: &str, text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}

#[track_caller]
fn assert_holds_only(folder: &Path, name: &str, start: &str) {
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    assert!(fs::read_to_string(folder.join(name)).unwrap().starts_with(start));
}

#[test]
fn a_page_replaces_the_old_one_unless_the_problem_is_refused() {
    let folder = folder_with("page.html", "old");
    report(folder.path(), "9..3 -o page.html").assert_refused(&[]);
    assert_holds_only(folder.path(), "page.html", "old");
    assert_eq!(report(folder.path(), "10 -o page.html").text(), "");
    assert_holds_only(folder.path(), "page.html", "<!doctype html>");
}

#[test]
fn a_place_that_cannot_take_the_page_is_refused() {
    let folder = folder_with("costs.csv", "1\n2\n");
    let report = |line| report(folder.path(), line);
    report("10 -o missing/page.html").assert_refused(&["missing/page.html", "-o"]);
    report("10 -o .").assert_refused(&["folder"]);
    report("--costs costs.csv -o ./costs.csv").assert_refused(&["holds the costs"]);
    assert_holds_only(folder.path(), "costs.csv", "1\n2\n");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_keeps_the_old_page() {
    let folder = folder_with("page.html", "old");
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" report 10 -o page.html";
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(&folder).args(["-c", script, env!("CARGO_BIN_EXE_costsect")]);
    let run = support::run(&mut shell, "");
    assert_eq!(run.status, Some(1));
    assert!(run.stderr.contains("cannot write page.html"), "{}", run.stderr);
    assert_holds_only(folder.path(), "page.html", "old");
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_behind_it_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = folder_with("page.html", "old");
    let (page, link) = (folder.path().join("page.html"), folder.path().join("link.html"));
    fs::set_permissions(&page, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&page, &link).unwrap();
    report(folder.path(), "10 -o link.html").text();
    assert!(link.is_symlink() && fs::read_to_string(&page).unwrap().contains("</html>"));
    assert_eq!(page.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

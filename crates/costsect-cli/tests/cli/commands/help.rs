use super::{assert_has, run};

fn commands() -> Vec<String> {
    let help = run("--help");
    let list = help.text().split("Options:\n").next().unwrap();
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.map(String::from).collect();
    assert!(names.len() >= 25, "{list}");
    names
}

#[test]
fn every_help_ends_with_examples() {
    for command in commands().into_iter().chain([String::new()]) {
        let help = run(&format!("{command} --help"));
        let closing = help.text().rsplit("\n\n").next().unwrap();
        assert!(closing.starts_with("Examples:\n"), "{}", help.text());
        assert_has(closing, &[&format!("costsect {command}")]);
    }
}

#[test]
fn every_short_help_fits_in_forty_lines() {
    for command in commands().into_iter().chain([String::new()]) {
        let help = run(&format!("{command} -h"));
        assert!(help.text().lines().count() <= 40, "{}", help.text());
    }
    assert_has(run("git -h").text(), &["--good", "--flaky", "--jobs", "--help has"]);
    assert!(!run("git -h").text().contains("--sheet"));
    assert_has(run("git --help").text(), &["--sheet", "--kill-after"]);
}

#[test]
fn the_commands_are_grouped() {
    let help = run("--help");
    let groups = ["The game and planning:\n  solve", "Searching:\n  run", "Step by step:\n  start"];
    assert_has(help.text(), &groups);
}

#[test]
fn every_shell_completes_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert_has(run(&format!("completions {shell}")).text(), &["replay", "adversary", "exact"]);
    }
    run("completions csh").assert_refused(&["bash"]);
}

#[test]
fn the_man_page_has_every_command_and_flag() {
    let page = run("man").text().replace("\\-", "-");
    for command in commands() {
        assert_has(&page, &[&format!(".SH \"COSTSECT {}\"", command.to_uppercase())]);
        let help = run(&format!("{command} --help"));
        let flags = help.text().lines().filter(|line| line.starts_with("      --"));
        assert_has(
            &page,
            &flags.filter_map(|line| line.split_whitespace().next()).collect::<Vec<_>>(),
        );
    }
    assert_has(&page, &["EXIT STATUS", "plain minimax"]);
}

#[test]
fn man_pages_can_be_written_to_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let write_into = |name: &str| {
        crate::support::run(
            crate::support::command().current_dir(&folder).args(["man", "--out-dir", name]),
            "",
        )
    };
    assert_eq!(write_into("man/man1").text(), "");
    let read =
        |name: &str| std::fs::read_to_string(folder.path().join("man/man1").join(name)).unwrap();
    assert_eq!(read("costsect.1"), run("man").text());
    for command in commands() {
        assert_has(
            &read(&format!("costsect-{command}.1")),
            &[&format!(".TH costsect-{command} 1"), "EXAMPLES"],
        );
    }
    assert_eq!(write_into("man/man1/costsect.1").status, Some(1));
}

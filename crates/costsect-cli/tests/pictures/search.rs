//! `report --journal`.

use tempfile::TempDir;

use crate::support::{self, Run};

struct Folder(TempDir);

impl Folder {
    /// A folder in which `costsect run` has searched with a shell's test.
    fn after(flags: &str, test: &str) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        std::fs::write(folder.0.path().join("list"), "a\n<b>&\n</style>\nd\n").unwrap();
        folder.run(&format!("run --journal search.jsonl {flags} -- sh -c"), &[test]);
        folder
    }

    fn run(&self, line: &str, more: &[&str]) -> Run {
        let mut command = support::command();
        command.current_dir(&self.0).env("XDG_STATE_HOME", self.0.path());
        support::run(command.args(line.split_whitespace()).args(more), "")
    }

    fn page(&self) -> String {
        self.run("report --journal search.jsonl -o -", &[]).text().into()
    }

    fn status(&self) -> serde_json::Value {
        serde_json::from_str(&self.run("status --journal search.jsonl --json", &[]).stdout).unwrap()
    }
}

/// What stands between each `start` and the next `<`.
fn texts<'a>(page: &'a str, start: &str) -> Vec<&'a str> {
    page.split(start).skip(1).map(|rest| rest.split('<').next().unwrap()).collect()
}

#[test]
fn a_plain_search_shows_its_result_and_each_probe_in_order() {
    let folder = Folder::after("--good 0 --bad 100 --cost x", "test $COSTSECT_PROBE -lt 37");
    let page = folder.page();
    assert_eq!(texts(&page, "<h1>"), ["37 is the first bad candidate"]);
    let probes = folder.status()["probes"].as_array().unwrap().clone();
    let probed = Vec::from_iter(probes.iter().map(|probe| probe["candidate"].to_string()));
    assert_eq!(texts(&page, "<span><bdi>"), probed);
    assert!(!page.contains("<script") && !page.contains("id=\"chances\""));
    assert!(!page.contains("id=\"timeline\""));
    assert_eq!(page, folder.page());
}

#[test]
fn a_measured_search_shows_every_measurement_and_the_step() {
    let test = "echo . >> runs; echo $((100 + $(wc -l < runs) % 7 + 50 * (COSTSECT_PROBE >= 37)))";
    let folder = Folder::after("--good 0 --bad 100 --metric output --cost 1", test);
    let page = folder.page();
    let (plot, _) = page.split_once("id=\"chances\"").unwrap();
    let runs = folder.status()["probes"].as_array().unwrap().len();
    assert_eq!(plot.matches("<circle").count(), runs);
    assert_eq!(plot.matches("class=\"level ").count(), 2);
    assert_eq!(texts(&page, "<dt><bdi>")[0], "37");
}

#[test]
fn a_flaky_search_counts_each_candidates_verdicts() {
    let test = "echo . >> runs; test $COSTSECT_PROBE -lt 9 || test $(($(wc -l < runs) % 3)) = 0";
    let folder = Folder::after("--good 0 --bad 16 --flaky --cost 1", test);
    let probes = folder.status()["probes"].as_array().unwrap().clone();
    let count = |verdict: &str| {
        probes.iter().filter(|probe| probe["candidate"] == 9 && probe["verdict"] == verdict).count()
    };
    let row =
        format!("<bdi>9</bdi></td><td>{}</td><td class=\"bad\">{}<", count("good"), count("bad"));
    assert!(folder.page().contains(&row), "{row}");
}

#[test]
fn a_parallel_search_shows_what_each_worker_did() {
    let folder = Folder::after("--good 0 --bad 200 -j 3", "test $COSTSECT_PROBE -lt 37");
    let (page, status) = (folder.page(), folder.status());
    let runs = ["probes", "cancelled"].map(|list| status[list].as_array().map_or(0, Vec::len));
    let (_, timeline) = page.split_once("id=\"timeline\"").unwrap();
    assert_eq!(texts(timeline, ">Worker "), ["0", "1", "2"]);
    assert_eq!(texts(timeline, "<title>").len(), runs[0] + runs[1]);
    assert!(texts(timeline, "<title>").iter().any(|title| title.starts_with("37: bad, ")));
}

#[test]
fn a_search_in_git_shows_its_commits_as_text() {
    let folder = Folder(tempfile::tempdir().unwrap());
    let script = "git init -q; for n in 0 1 2 3 4 5 6; do echo $n > n; git add n; \
                  git -c user.name='<i>' -c user.email=a@example.com commit -qm \"<b>step $n\"; done";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-ec", script]).env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(&folder.0);
    assert!(shell.status().unwrap().success());
    folder.run("git --good HEAD~6 --journal search.jsonl -- sh -c", &["test $(cat n) -lt 4"]);
    let page = folder.page();
    let culprit = folder.status()["first_bad"].as_str().unwrap().to_owned();
    assert_eq!(texts(&page, "<h1>"), [format!("{culprit} is the first bad commit")]);
    assert!(texts(&page, "<pre>")[0].contains("&#60;b&#62;step 4"));
    assert!(texts(&page, "<dd><bdi>")[0].ends_with("&#60;b&#62;step 3"));
    assert!(!page.contains("<b>step") && !page.contains("<i>"));
}

#[test]
fn candidates_are_named_as_the_search_names_them() {
    for (flags, test, answer) in [
        ("--good 1", "test $COSTSECT_PROBE -lt 700", "700"),
        ("--good 9 --bad -9", "test $COSTSECT_PROBE -gt -3", "-3"),
        ("--good 2026-01-01 --bad 2026-06-30", "expr $COSTSECT_PROBE '<' 2026-03", "2026-03-01"),
    ] {
        let page = Folder::after(flags, test).page();
        assert!(page.contains(&format!("\">{answer}</text>")), "{flags}");
        assert!(texts(&page, "<span><bdi>").contains(&answer), "{flags}");
    }
}

#[test]
fn a_search_with_no_answer_names_none() {
    let skipping = "case $COSTSECT_PROBE in 4|5) exit 125;; esac; test $COSTSECT_PROBE -lt 5";
    let page = Folder::after("--good 0 --bad 9", skipping).page();
    assert!(page.contains("hide the answer") && page.contains("4 to 6 (3 in all)"));
    let page = Folder::after("--good 0 --bad 9", "true").page();
    assert!(page.contains("The search failed") && !page.contains("class=\"mark\""));
    let reversed = "test $COSTSECT_PROBE -gt 4";
    let page = Folder::after("--good 0 --bad 9 --flaky --cost 1", reversed).page();
    assert!(page.contains("<h1>Undecided") && page.contains("id=\"readings\""));
    assert!(!page.contains("class=\"mark\""));
}

#[test]
fn names_stay_text() {
    let page = Folder::after("--list list", "test \"$COSTSECT_PROBE\" = a").page();
    assert!(page.contains("is the first bad candidate") && !page.contains("<b>&"));
    assert_eq!(page.matches("</style>").count(), 1);
}

#[test]
fn the_journal_is_neither_replaced_nor_mixed_with_a_problem() {
    let folder = Folder::after("--good 0 --bad 2", "test $COSTSECT_PROBE -lt 1");
    let report = |flags| folder.run(&format!("report --journal search.jsonl {flags}"), &[]);
    report("-o ./search.jsonl").assert_refused(&["it is the journal"]);
    report("10 --cost x -o -").assert_refused(&["drop 10 --cost x"]);
}

//! `report --journal`.

use tempfile::TempDir;

use crate::support::{self, Run};

struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// A repository of the commits `<b>step 0` to `<b>step 20`, each with its number in `n`.
    fn with_commits() -> Folder {
        let folder = Folder::new();
        let commit = |n| {
            format!(
                "commit refs/heads/main\ncommitter I & Co <a@example.com> {n} +0000\n\
                 data <<E\n<b>step {n}\nE\nM 644 inline n\ndata <<E\n{n}\nE\n"
            )
        };
        std::fs::write(folder.0.path().join("stream"), String::from_iter((0..=20).map(commit)))
            .unwrap();
        folder.shell("git init -qb main; git fast-import --quiet < stream; git reset -q --hard");
        folder
    }

    fn shell(&self, script: &str) {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-ec", script]).env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(&self.0);
        assert!(shell.status().unwrap().success());
    }

    fn records(&self) -> Vec<serde_json::Value> {
        let journal = std::fs::read_to_string(self.0.path().join("search.jsonl")).unwrap();
        journal.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// A folder in which `costsect run` has searched with a shell's test.
    fn after(flags: &str, test: &str) -> Folder {
        let folder = Folder::new();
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

/// The words of a page, as a reader sees them.
fn visible(page: &str) -> String {
    let (_, body) = page.split_once("<body>").unwrap();
    let words = body.split(['<', '>']).step_by(2).flat_map(str::split_whitespace);
    let text = Vec::from_iter(words).join(" ");
    text.replace("&#39;", "'").replace("&#60;", "<").replace("&#62;", ">").replace("&#38;", "&")
}

#[track_caller]
fn assert_says(page: &str, phrases: &[&str]) {
    let text = visible(page);
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in: {text}");
    }
}

/// The number that follows each `start`.
fn numbers(page: &str, start: &str) -> Vec<f64> {
    let digits =
        |rest: &str| rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.parse().ok();
    page.split(start).skip(1).filter_map(digits).collect()
}

#[test]
fn a_plain_search_shows_its_result_and_each_probe_in_order() {
    let folder = Folder::after("--good 0 --bad 100 --cost x", "test $COSTSECT_PROBE -lt 37");
    let page = folder.page();
    assert_eq!(texts(&page, "<h1>"), ["37 is the first bad candidate"]);
    let probes = folder.status()["probes"].as_array().unwrap().clone();
    let mut probed = Vec::from_iter(probes.iter().map(|probe| probe["candidate"].to_string()));
    let mut shown = texts(&page, "<span><bdi>");
    probed.dedup();
    shown.dedup();
    assert_eq!(shown, probed);
    assert!(!page.contains("<script") && !page.contains("id=\"probabilities\""));
    assert!(!page.contains("id=\"timeline\""));
    assert_eq!(page, folder.page());
}

#[test]
fn a_measured_search_shows_every_measurement_and_the_step() {
    let test = "echo . >> runs; echo $((100 + $(wc -l < runs) % 7 + 50 * (COSTSECT_PROBE >= 37)))";
    let folder = Folder::after("--good 0 --bad 100 --metric output --cost 1", test);
    let page = folder.page();
    let (plot, _) = page.split_once("id=\"probabilities\"").unwrap();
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
    assert_says(&folder.page(), &["Failure rate ", "% before, ", "% after Spent"]);
}

#[test]
fn a_parallel_search_shows_each_run_under_its_logs_number_and_at_its_time() {
    // 75 is cancelled, and takes a second more to exit. 50 fails once that is sure to be so.
    let test = "case $COSTSECT_PROBE in \
                75) trap 'sleep 1; exit' TERM; touch ready; while :; do sleep 0.1; done;; \
                50) until test -e ready; do sleep 0.05; done;; esac; test $COSTSECT_PROBE -lt 37";
    let folder = Folder::after("--good 0 --bad 100 -j 3 --cost 1 --no-check-ends", test);
    let (page, records) = (folder.page(), folder.records());
    let (_, timeline) = page.split_once("id=\"timeline\"").unwrap();
    assert_eq!(texts(timeline, ">Job "), ["0", "1", "2"]);
    let runs = Vec::from_iter(records.iter().filter(|record| record["log"].is_string()));
    assert_eq!(texts(timeline, "<title>Probe ").len(), runs.len());
    for run in &runs {
        let number: u64 = run["log"].as_str().unwrap().trim_end_matches(".log").parse().unwrap();
        let candidate = run["candidate"].as_str().unwrap();
        assert!(timeline.contains(&format!("<title>Probe {number}, {candidate}: ")), "{run}");
    }

    let seconds = |run: &serde_json::Value, field| run[field].as_f64().unwrap();
    let end = runs.iter().map(|run| seconds(run, "clock")).fold(0.0, f64::max);
    let slow = runs.iter().find(|run| run["candidate"] == "75").unwrap();
    let bar = timeline.split(", 75: cancelled").next().unwrap().rsplit("<rect").next().unwrap();
    let drawn_end = (numbers(bar, " x=\"")[0] + numbers(bar, "width=\"")[0]) * end / 100.0;
    assert!(drawn_end < seconds(slow, "clock") - 0.9, "{drawn_end} {slow}");
}

#[test]
fn a_search_in_git_says_what_was_tested_and_how_the_answer_was_checked() {
    let folder = Folder::with_commits();
    let test = "test $(cat n) -lt 14 || { echo '<i>broken'; exit 3; }";
    folder.run("git --good HEAD~20 --journal search.jsonl -- sh -c", &[test]);
    let page = folder.page();
    let culprit = folder.status()["first_bad"].as_str().unwrap().to_owned();
    assert_eq!(texts(&page, "<h1>"), [format!("{culprit} is the first bad commit")]);
    let top = folder.0.path().canonicalize().unwrap();
    let repository = format!("Repository {} Good end ", top.display());
    assert_says(
        &page,
        &[
            "commit <b>step 14 I & Co",
            "Checked: it failed",
            "Its failing output ends: <i>broken",
            "<b>step 13 Spent",
            "Test sh -c ",
            "test $(cat n) -lt 14",
            &repository,
            "<b>step 0 Bad end",
            "<b>step 20 Started 2",
            "bad (status 3)",
            "to check the answer",
        ],
    );
    assert!(!page.contains("<b>step") && !page.contains("<i>"));
}

#[test]
fn the_axis_of_a_search_in_git_runs_from_end_to_end_with_its_skipped_stretches() {
    let folder = Folder::with_commits();
    let step = |line: &str| folder.run(&format!("{line} --journal search.jsonl"), &[]);
    step("start --good HEAD~20 --bad HEAD --no-checkout").text();
    step("skip main~18..main~12").text();
    step("bad main~5").text();
    let page = folder.page();
    folder.shell("git rev-parse main~20 main > ends");
    let ends = std::fs::read_to_string(folder.0.path().join("ends")).unwrap();
    let names =
        Vec::from_iter(texts(&page, "dy=\"24\"").into_iter().map(|it| &it[it.len() - 12..]));
    assert_eq!(names, Vec::from_iter(ends.lines().map(|hash| &hash[..12])));
    let (_, stretch) = page.split_once("class=\"stretch\"").unwrap();
    let (from, width) = (numbers(stretch, " x=\"")[0], numbers(stretch, "width=\"")[0]);
    let probe = numbers(stretch, "cx=\"")[0];
    assert!(5.0 < from && width > 10.0 && from + width < probe && probe < 95.0, "{stretch:.900}");
    assert_says(
        &page,
        &[
            "The search waits for a verdict.",
            "skipped untested 6 candidates",
            "Test next: ",
            "15 candidates left",
            "costsect good",
        ],
    );
}

#[test]
fn a_search_is_drawn_from_another_clone() {
    let folder = Folder::with_commits();
    folder.run("git --good HEAD~20 --journal search.jsonl -- sh -c", &["test $(cat n) -lt 4"]);
    folder.shell("git clone -q . clone; rm -rf .git; cp search.jsonl before");
    let report = |flags| folder.run(&format!("report --journal search.jsonl -o - {flags}"), &[]);
    report("").assert_refused(&["--repo"]);
    assert_says(report("--repo clone").text(), &["is the first bad commit <b>step 4"]);
    folder.shell("cmp search.jsonl before");
}

#[test]
fn skipped_suspects_are_listed_with_their_subjects() {
    let folder = Folder::with_commits();
    let test = "case $(cat n) in 7|8) exit 125;; esac; test $(cat n) -lt 8";
    folder.run("git --good HEAD~20 --journal search.jsonl -- sh -c", &[test]);
    let page = folder.page();
    assert_eq!(texts(&page, "<h1>"), ["Skipped probes hide the answer."]);
    let subjects = texts(&page, "<li><bdi>").into_iter().map(|it| it.rsplit(';').next().unwrap());
    assert_eq!(Vec::from_iter(subjects), ["step 7", "step 8", "step 9"]);
}

#[test]
fn an_unfinished_search_says_why_what_is_left_and_how_to_go_on() {
    let plain = "test $COSTSECT_PROBE -lt 37";
    let limited = Folder::after("--good 0 --bad 100 --cost 1 --max-probes 3", plain).page();
    assert_says(&limited, &["reached --max-probes", "is among: ", "with: costsect resume /"]);
    assert!(limited.contains("class=\"suspects\""));

    let test = format!("test $COSTSECT_PROBE = 25 && exit 200; {plain}");
    let aborted = Folder::after("--good 0 --bad 100 --cost 1", &test).page();
    assert_eq!(texts(&aborted, "<h1>"), ["The search stopped at 25."]);
    assert_says(&aborted, &["at 25 (status 200)", "is among: 1 to 50", "--bad-status 200"]);
    assert_eq!(aborted.matches("go on with: <code").count(), 1);

    let interrupted = Folder::after("--good 0 --bad 100", "kill -INT $PPID; sleep 60").page();
    assert_says(&interrupted, &["was interrupted. It stopped after ", "costsect resume /"]);
}

#[test]
fn a_search_that_is_running_says_what_is() {
    let report = format!("{} report --journal search.jsonl", env!("CARGO_BIN_EXE_costsect"));
    let folder = Folder::after("--good 0 --bad 2 --max-probes 1", &format!("{report} -o page"));
    let page = std::fs::read_to_string(folder.0.path().join("page")).unwrap();
    assert_says(&page, &["The search is running. Running: ", " (job 0 on ", "2 candidates left"]);
}

#[test]
fn a_wrong_end_has_a_short_headline_with_the_rest_below() {
    let page = Folder::after("--good 0 --bad 9", "true").page();
    let headline = "The search failed: the bad end, 9, passes, so nothing fails";
    assert_eq!(texts(&page, "<h1>"), [headline]);
    assert_says(&page, &["What to do next check the test, or name another --bad"]);
    assert!(!page.contains("class=\"mark\""));
}

#[test]
fn the_prices_of_the_rows_add_up_to_the_total() {
    let flags = "--good 0 --bad 40 --pass-cost x --fail-cost 3 --setup true --setup-cost 7 \
                 --timeout 2s --on-timeout bad --confirm 0";
    let test = "test $COSTSECT_PROBE = 30 && sleep 60; test $COSTSECT_PROBE -lt 30";
    let folder = Folder::after(flags, test);
    let page = folder.page();
    let (runs, setups) = (numbers(&page, "class=\"cost\">"), numbers(&page, "class=\"setup\">+ "));
    let spent = folder.status()["spent"]["cost"].as_f64().unwrap();
    assert_eq!(runs.iter().chain(&setups).sum::<f64>(), spent);
    assert_eq!(numbers(&page, "id=\"total\">"), [spent]);
    assert_says(&page, &["30 bad (timed out)", "+ 7 setup", "Setup true", "Not checked"]);
}

#[test]
fn a_few_flaky_probes_mark_no_answer() {
    let page = Folder::after("--good 0 --bad 999 --flaky --cost 1 --max-probes 12", "true").page();
    assert_says(&page, &["No candidate stands out yet."]);
    assert!(!page.contains("class=\"mark\"") && !page.contains("<dt><bdi>"));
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
    assert!(page.contains("hide the answer") && page.contains("<li><bdi>5</bdi>"));
    let page = Folder::after("--good 0 --bad 9 --metric output --cost 1", "echo 5").page();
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
    std::fs::copy(folder.0.path().join("search.jsonl"), folder.0.path().join("other")).unwrap();
    report("-o other").assert_refused(&["it is the journal"]);
    folder.run("report 10 -o other", &[]).assert_refused(&["it is the journal"]);
    report("--repo . -o -").assert_refused(&["only for a search of commits"]);
    report("10 --cost x -o -").assert_refused(&["drop 10 --cost x"]);
}

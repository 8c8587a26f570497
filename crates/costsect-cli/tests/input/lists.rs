//! The candidates of a search, and the guesses that must not be made in silence.

use crate::support::{self, Run};
use crate::{assert_read, assert_read_with_warning, read, solve_table, solve_with_input};

/// A search in which the labels in `good` pass.
fn search(flags: &str, list: &str, good: &[&str]) -> Run {
    let state = tempfile::tempdir().unwrap();
    let test = r#"for good; do [ "$good" = "$COSTSECT_PROBE" ] && exit; done; exit 1"#;
    let mut command = support::command();
    command.env("XDG_STATE_HOME", state.path()).args(["run", "--json"]).args(flags.split(' '));
    support::run(command.args(["--", "sh", "-c", test, "sh"]).args(good), list)
}

/// Asserts that the search has these rows in this order, and gives its warnings.
#[track_caller]
fn assert_rows(flags: &str, list: &str, rows: &[&str]) -> String {
    let runs = (0..rows.len()).map(|bad| {
        let run = search(flags, list, &rows[..bad]);
        assert_eq!(run.json()["first_bad"], rows[bad], "{list}");
        run.stderr.lines().filter(|line| line.starts_with("warning: standard")).collect()
    });
    runs.collect::<Vec<String>>().remove(0)
}

#[test]
fn a_list_is_taken_as_it_is() {
    let rows = ["version", "# a, \"b\"", "v1 20s", "---", "Total"];
    assert_eq!(assert_rows("--list -", &rows.join(" \r\n\r\n"), &rows), "");
    assert_eq!(
        assert_rows("--list -", "[\n\"name\", 1.10,\n\"a,b\"]", &["name", "1.10", "a,b"]),
        ""
    );
    assert_eq!(assert_rows("--list -", "{\"a\":1}\n{}\n", &["{\"a\":1}", "{}"]), "");
    assert_eq!(assert_rows("--list -", "[1]\n[2]\n", &["[1]", "[2]"]), "");
    search("--list -", "\n", &[]).assert_refused(&["no rows"]);
    search("--list -", "[{\"name\":\"a\",\"id\":1}]", &[]).assert_refused(&["line 1", "--costs"]);
    search("--list -", "[\n'a', 'b'\n]", &[]).assert_refused(&["line 2", "not valid JSON"]);
    for table in ["{\n\"a\": 1,\n\"b\": 2\n}", "<testsuite>\n<testcase name=\"a\"/>\n</testsuite>"]
    {
        search("--list -", table, &[]).assert_refused(&["not a list", "--costs"]);
    }
    search("--list - --header", "a\nb\n", &[]).assert_refused(&["--list", "--costs"]);
}

#[test]
fn a_plan_takes_a_list_too() {
    let solve = |flags| solve_with_input(&format!("--list - {flags}"), "v1.10\nv1.2\nv1.9\n");
    assert_eq!(solve("--cost 1").json()["first_probe_label"], "v1.2");
    assert_eq!(solve("--cost 1 --order version").json()["first_probe_label"], "v1.9");
    solve("--header").assert_refused(&["--list", "--costs"]);
}

#[test]
fn a_doubtful_header_is_named_with_the_flag_that_keeps_it() {
    for list in ["build\nlink\ndeploy\n", "build,a\nlink,b\ndeploy,c\n"] {
        let warning = assert_rows("--costs -", list, &["link", "deploy"]);
        assert!(warning.contains("line 1 (\"build\")") && warning.contains("--no-header"));
        assert_eq!(assert_rows("--costs - --header", list, &["link", "deploy"]), "");
        assert_rows("--costs - --no-header", list, &["build", "link", "deploy"]);
    }
    assert_eq!(assert_rows("--costs -", "version\n1.0\n1.1\n", &["1.0", "1.1"]), "");
    assert_eq!(
        read(&["--header", "--cost-column", "2"], "x,2024\na,1\n"),
        ("a=1".into(), "".into())
    );
    assert_read_with_warning("first\nsecond\na,1\nb,2\n", "a=1 b=2", "to line 2: --no-header");
}

#[test]
fn no_cell_is_ignored_in_silence() {
    for (list, rows, warning) in [
        ("1.0.0, 1.0.1\n1.1.0, 1.1.1\n", ["1.0.0", "1.1.0"], "\"1.0.1\", is not read"),
        ("1.0.0 1.0.1\n1.1.0 1.1.1\n", ["1.0.0 1.0.1", "1.1.0 1.1.1"], "as one label"),
        ("t[a;0]\nt[a;1]\n", ["0]", "1]"], "\"t[a\", is not read"),
        ("1.8,1.9\n1.10,1.11\n", ["1.8", "1.10"], "\"1.9\" is read as a price"),
        ("job,version\nx,1.0.0\ny,1.0.1\n", ["x", "y"], "and not 2 (\"version\"): --label-column"),
        ("5,a\n7,b\n", ["5", "7"], "\"a\", is not read"),
        ("step 1\nstep 2\n", ["step 1", "step 2"], "as one label"),
        ("Chrome 120\nFirefox 119\n", ["Chrome", "Firefox"], "--list"),
    ] {
        let warnings = assert_rows("--costs -", list, &rows);
        assert!(warnings.contains(warning), "{list}{warnings}");
    }
}

#[test]
fn a_search_reads_a_file_as_a_plan_does() {
    for list in
        ["v1 20s\nv2 25m\n", "ok  \tv1\t20s\nok  \tv2\t25m\n", "20s call  v1\n25m call  v2\n"]
    {
        assert_read(list, "v1=20 v2=1500");
        assert_rows("--costs -", list, &["v1", "v2"]);
        assert_eq!(search("--costs -", list, &["v1"]).json()["spent"]["cost"], 1520);
    }
    assert_eq!(search("--costs -", "seconds\n5\n7\n", &["1"]).json()["spent"]["cost"], 12);
}

#[test]
fn the_subjects_of_a_git_log_are_never_cells() {
    for rows in [
        ["abc1234 Fix a, b", "1234567 Bump to 2, 3", "12e4567 \"Add\" c; d, e"],
        ["abc1234 commit 1", "abc1235 commit 2", "abc1236 commit 3"],
    ] {
        assert_eq!(assert_rows("--costs -", &rows.join("\n"), &rows), "");
    }
}

#[test]
fn versions_are_sorted_on_request_and_text_order_is_pointed_out() {
    let (tags, sorted) = ("v1.1\nv1.10\nv1.2\nv2.0\n", ["v1.1", "v1.2", "v1.10", "v2.0"]);
    for flag in ["--costs -", "--list -"] {
        let warning = assert_rows(flag, tags, &["v1.1", "v1.10", "v1.2", "v2.0"]);
        assert!(warning.contains("\"v1.10\" comes before") && warning.contains("--order version"));
        assert_eq!(assert_rows(&format!("{flag} --order version"), tags, &sorted), "");
        assert_eq!(assert_rows(flag, &sorted.join("\n"), &sorted), "");
    }
    assert_read_with_warning(
        "v1 a,1\nv10 b,2\nv2 c,3\n",
        "v1 a=1 v10 b=2 v2 c=3",
        "sorted as text",
    );
    let versions = "0.9 1.0.dev1 1.0a1 1.0-beta 1.0-rc2 1.0rc10 v1.0 1.0a 1.0.post1 1.0.1 1.02 1.10 \
                    20240101000000000000000";
    let rows: Vec<_> =
        versions.split(' ').zip(1..).map(|(tag, cost)| format!("{tag}={cost}")).collect();
    let table: String = rows.iter().rev().map(|row| row.replace('=', ",") + "\n").collect();
    assert_eq!(read(&["--order", "version"], table), (rows.join(" "), String::new()));
    assert_eq!(read(&["--order", "file"], "v1.1,1\nv1.10,2\nv1.2,4\n").1, "");
    solve_table("--order version", "1\n2\n").assert_refused(&["no labels"]);
}

#[test]
fn summaries_are_no_candidates() {
    let table = "a,1\nb,2\nc,4\nTotal,7\nAverage:,2.3\nMax,4\nStd dev,1.5\n";
    assert_read_with_warning(table, "a=1 b=2 c=4", "line 5 is skipped");
    assert_read_with_warning("a,1\nb,2\nmax,4\nsum,7\n", "a=1 b=2 max=4", "--no-footer keeps it");
    assert_read_with_warning("a,1\nb,2\nmean,9\n", "a=1 b=2 mean=9", "is read as a candidate");
    assert_eq!(read(&["--no-footer"], "a,1\nb,3\nmean,2\n"), ("a=1 b=3 mean=2".into(), "".into()));
}

#[test]
fn units_do_not_mix() {
    for table in
        ["cost\n$5\n€6\n", "cost\n$5\n7%\n", "cost\n1m\n$5\n", "cost,fail_cost\n1,2\n$5,€6\n"]
    {
        solve_table("", table).assert_refused(&["line 3", "does not mix"]);
    }
    assert_read("cost,weight\n$5,100%\n6,0\n", "=5 =6");
    assert_read_with_warning("cost,weight\n5,70%\n6,30\n", "=5 =6", "other cells have no %");
}

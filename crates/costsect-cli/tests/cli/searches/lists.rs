use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;

const VERSIONS: [&str; 6] = ["1.8", "1.9", "1.10", "2.0", "007", "3"];

/// A list of versions, and a test that fails for those in the file `broken`.
fn versions() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("versions", VERSIONS.join("\n"));
    sandbox.script("test", r#"! grep -qxF -e "$1" broken"#);
    sandbox
}

#[test]
fn a_lone_column_holds_labels_and_every_row_is_a_candidate() {
    let sandbox = versions();
    for (row, culprit) in VERSIONS.into_iter().enumerate() {
        sandbox.write("broken", VERSIONS[row..].join("\n"));
        let run = sandbox.costsect("run --costs versions --json -- ./test {}");
        if row == 0 {
            run.assert_status(3);
        } else {
            run.assert_found(culprit);
        }
    }
}

#[test]
fn the_ends_are_labels_in_either_order() {
    let sandbox = versions();
    for culprit in 2..=4 {
        sandbox.write("broken", VERSIONS[culprit..].join("\n"));
        let run = sandbox.costsect("run --costs versions --good 1.9 --bad 007 --json -- ./test {}");
        run.assert_found(VERSIONS[culprit]);
        sandbox.write("broken", VERSIONS[..culprit].join("\n"));
        let run = sandbox.costsect("run --costs versions --good 007 --bad 1.9 --json -- ./test {}");
        run.assert_found(VERSIONS[culprit - 1]);
    }
}

#[test]
fn rows_have_their_own_prices_and_so_do_the_ends() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.csv", "version,cost\na,1\nb,20\nc,300\nd,4000\n");
    let spent = |flags: &str, test: &str| {
        sandbox
            .costsect(&format!(
                "run --costs rows.csv {flags} --confirm 0 --json -- test {{}} {test}"
            ))
            .json()["spent"]["cost"]
            .clone()
    };
    assert_eq!(spent("--good b", "= b"), 320);
    assert_eq!(spent("--good b", "!= d"), 4300);
    assert_eq!(spent("--good b --cumulative", "= b"), 321 + 21);
}

#[test]
fn a_rows_setup_is_paid_on_moving_to_it() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.csv", "version,build,run\na,1000,1\nb,,1\nc,10,1\n");
    let search = "run --costs rows.csv --good a --setup-cost-column build --cost-column run";
    sandbox
        .costsect(&format!("{search} -- false"))
        .assert_refused(&["candidate 2", "--setup-cost"]);
    let flags = "--setup-cost 100 --confirm 2 --json -- test {} != c";
    let result = sandbox.costsect(&format!("{search} {flags}")).json();
    let probes = result["probes"].as_array().unwrap();
    let moves = Vec::from_iter(probes.chunk_by(|a, b| a["candidate"] == b["candidate"]));
    let setup = |stay: &&[Value]| if stay[0]["candidate"] == "b" { 100 } else { 10 };
    assert!(moves.len() < probes.len());
    assert_eq!(result["spent"]["cost"], moves.iter().map(setup).sum::<usize>() + probes.len());
}

#[test]
fn a_commits_setup_comes_from_its_row_or_from_the_formula() {
    let (sandbox, hashes) = Sandbox::with_history(3);
    sandbox.write("../cached.csv", format!("commit,setup_cost\n{},0\n", hashes[2]));
    let flags = "--costs ../cached.csv --setup-cost 1h --cost 1m --confirm 0 --no-check-ends";
    let test = format!("test {{}} = {}", hashes[1]);
    let run = sandbox.costsect(&format!("git --good {} {flags} --json -- {test}", hashes[0]));
    assert_eq!(run.assert_found(&*hashes[2]).json()["spent"]["cost"], 60 + 3660);
}

#[test]
fn versions_that_fall_need_both_ends_or_an_order() {
    let sandbox = versions();
    sandbox.write("versions", "3.0\n2.1\n2.0\n1.1\n1.0\n");
    sandbox.write("broken", "3.0\n2.1\n1.0\n");
    let search = |flags: &str| {
        sandbox.costsect(&format!("run --list versions --good 1.1 {flags} --json -- ./test {{}}"))
    };
    search("").assert_refused(&["newest", "--order version"]);
    search("--bad 3.0").assert_found("2.1");
    search("--order version").assert_found("2.1");
    search("--order file").assert_found("1.0");
}

#[test]
fn a_cumulative_probe_gets_the_rows_up_to_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.json", r#"{"a b": 1, "c": 2, "d": 4, "e": 8}"#);
    sandbox.script("test", r#"tail -1 "$COSTSECT_PREFIX" | grep -qx "$1" || exit 255; ! grep -qx d "$COSTSECT_PREFIX""#);
    let run = sandbox.costsect(
        "run --costs rows.json --cumulative --setup-cost 100 --confirm 0 --json -- ./test {}",
    );
    assert_eq!(run.assert_found("d").json()["last_good"], "c");
    assert_eq!(run.json()["spent"]["cost"], 103 + 107);
}

#[test]
fn rows_without_labels_go_by_their_numbers() {
    let sandbox = Sandbox::new();
    sandbox
        .costsect_with_input("run --costs - --json -- test {} -lt 3", "cost\n5\n1\n5\n5\n")
        .assert_found(3);
    sandbox
        .costsect_with_input("run --costs - --bad 9 -- true", "cost\n5\n1\n")
        .assert_refused(&["the bad end", "9"]);
}

#[test]
fn labels_reach_the_command_as_they_are_and_never_the_terminal() {
    let sandbox = Sandbox::new();
    let label = "$(touch owned); `id` 'a' * {} \u{1b}[31m";
    sandbox.write("labels.csv", format!("label\nfirst\n\"{label}\"\n"));
    sandbox.script("test", r#"printf '%s|%s' "$1" "$COSTSECT_PROBE" > seen; [ "$1" = "<first>" ]"#);
    let run = sandbox.costsect("run --costs labels.csv --confirm 0 -- ./test <{}>");
    assert!(!run.text().contains('\u{1b}') && !run.stderr.contains('\u{1b}'));
    assert_eq!(sandbox.read("seen"), format!("<{label}>|{label}"));
    assert!(!sandbox.path("owned").exists());
}

#[test]
fn a_list_that_cannot_be_searched_is_refused() {
    let sandbox = versions();
    sandbox
        .costsect("run --costs versions --good 1.1 -- true")
        .assert_refused(&["the good end", "1.1"]);
    sandbox.costsect("run --costs versions --good 3 -- true").assert_refused(&["the same"]);
    sandbox
        .costsect_with_input("run --costs - -- true", "a\nb\na\n")
        .assert_refused(&["rows 1 and 3"]);
    sandbox.costsect_with_input("run --costs -", "a\nb\n").assert_refused(&["standard input"]);
}

/// What `run` and then `start` find, when the labels in `bad` fail.
fn found_both_ways(sandbox: &Sandbox, flags: &str, bad: &[&str]) -> [Value; 2] {
    sandbox.write("broken", bad.join("\n"));
    let run = sandbox.costsect(&format!("run {flags} --confirm 0 --json -- ./test {{}}")).json();
    let mut now = sandbox.costsect(&format!("start {flags} --json")).json();
    while let Some(next) = now["next"][0].as_str() {
        let verdict = if bad.contains(&next) { "bad" } else { "good" };
        now = sandbox.costsect(&format!("{verdict} --json")).json();
    }
    sandbox.costsect("reset").text();
    [run, now]
}

#[test]
fn every_format_gives_the_same_plan_and_the_same_search() {
    let sandbox = versions();
    for table in [
        "test,seconds\nd,1\nc,20\nb,300\na,4000\n",
        r#"{"d": 1, "c": 20, "b": 300, "a": 4000}"#,
        r#"[{"name": "d", "seconds": 1}, {"name": "c", "seconds": 20},
            {"seconds": 300, "name": "b"}, {"name": "a", "seconds": 4000}]"#,
        r#"{"name": "d", "ms": 1e3}
           {"name": "c", "ms": 2e4}
           {"name": "b", "ms": 3e5}
           {"name": "a", "ms": 4e6}"#,
        r#"<testsuites><testsuite name="s"><testcase name="d" time="1"/>
           <testsuite name="t"><testcase name="c" time="20"/><testcase name="b" time="300"/></testsuite>
           <testcase name="a" time="4000"/></testsuite></testsuites>"#,
    ] {
        sandbox.write("rows", table);
        let plan = sandbox.costsect("solve --costs rows --feedback pass-fail --json").json();
        assert_eq!((&plan["cost"], &plan["first_probe_label"]), (&json!(320), &json!("c")));
        // A search keeps the average low, and so starts with the cheapest row.
        for result in found_both_ways(&sandbox, "--costs rows", &["b", "a"]) {
            assert_eq!(
                (&result["first_bad"], &result["spent"]["cost"]),
                (&json!("b"), &json!(321))
            );
        }
    }
}

#[test]
fn what_git_and_npm_print_is_a_list() {
    let sandbox = versions();
    sandbox.sh("git init -q ../repo && cd ../repo
        for v in 1.1 1.2 1.9 1.10 1.11; do git commit -q --allow-empty -m \"Bump to $v, at last\"; git tag v$v; done
        git tag > ../work/tags && git log --oneline > ../work/log");
    sandbox
        .write("npm", "[\n  \"v1.1\",\n  \"v1.2\",\n  \"v1.9\",\n  \"v1.10\",\n  \"v1.11\"\n]\n");
    let log = sandbox.read("log");
    let lines: Vec<_> = log.lines().collect();
    for flag in ["--list", "--costs"] {
        for file in ["tags --order version", "npm"] {
            let flags = format!("{flag} {file}");
            let results = found_both_ways(&sandbox, &flags, &["v1.9", "v1.10", "v1.11"]);
            assert_eq!(results.map(|it| it["first_bad"].clone()), ["v1.9"; 2], "{flags}");
        }
        let flags = format!("{flag} log --good {:.7} --bad {:.7}", lines[4], lines[0]);
        let results = found_both_ways(&sandbox, &flags, &lines[..2]);
        assert_eq!(results.map(|it| it["first_bad"].clone()), [lines[1]; 2], "{flags}");
    }
}

use crate::sandbox::Sandbox;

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
        assert_eq!(run.assert_found(culprit).stderr.contains("warning: nothing passed"), row == 0);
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
        sandbox.costsect(&format!("run --costs rows.csv {flags} --json -- test {{}} {test}")).json()
            ["spent"]["cost"]
            .clone()
    };
    assert_eq!(spent("--good b", "= b"), 320);
    assert_eq!(spent("--good b", "!= d"), 4300);
    assert_eq!(spent("--good b --cumulative", "= b"), 321 + 21);
}

#[test]
fn a_cumulative_probe_gets_the_rows_up_to_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.json", r#"{"a b": 1, "c": 2, "d": 4, "e": 8}"#);
    sandbox.script("test", r#"tail -1 "$COSTSECT_PREFIX" | grep -qx "$1" || exit 255; ! grep -qx d "$COSTSECT_PREFIX""#);
    let run =
        sandbox.costsect("run --costs rows.json --cumulative --setup-cost 100 --json -- ./test {}");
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
        .assert_refused(&["--bad", "9"]);
}

#[test]
fn labels_reach_the_command_as_they_are_and_never_the_terminal() {
    let sandbox = Sandbox::new();
    let label = "$(touch owned); `id` 'a' * {} \u{1b}[31m";
    sandbox.write("labels.csv", format!("label\nfirst\n\"{label}\"\n"));
    sandbox.script("test", r#"printf '%s|%s' "$1" "$COSTSECT_PROBE" > seen; [ "$1" = "<first>" ]"#);
    let run = sandbox.costsect("run --costs labels.csv -- ./test <{}>");
    assert!(!run.text().contains('\u{1b}') && !run.stderr.contains('\u{1b}'));
    assert_eq!(sandbox.read("seen"), format!("<{label}>|{label}"));
    assert!(!sandbox.path("owned").exists());
}

#[test]
fn a_list_that_cannot_be_searched_is_refused() {
    let sandbox = versions();
    sandbox.costsect("run --costs versions --good 1.1 -- true").assert_refused(&["--good", "1.1"]);
    sandbox.costsect("run --costs versions --good 3 -- true").assert_refused(&["the same"]);
    sandbox
        .costsect_with_input("run --costs - -- true", "a\nb\na\n")
        .assert_refused(&["rows 1 and 3"]);
    sandbox.costsect_with_input("run --costs -", "a\nb\n").assert_refused(&["standard input"]);
}

//! The flags that describe a table, and the reading of its file.

use super::{cost, solve, solve_table, solve_with_input};
use crate::support::costsect;

#[test]
fn a_refusal_names_the_flags_that_settle_it() {
    for (table, settings) in [
        (&b"build\nlink\ndeploy\n"[..], &["--header", "--no-header"][..]),
        (b"a,1\nb,4\nmax,4\n", &["--footer", "--no-footer"]),
        (b"v1.10\nv1.2\nv1.9\n", &["--order version", "--order file"]),
        (b"a;1,234\nb;5\n", &["--decimal-mark point", "--decimal-mark comma"]),
        (b"1,5\n2,5\n", &["--separator ,", "--separator none"]),
    ] {
        solve_table("--cost 1", table).assert_refused(settings);
        let [one, other] =
            [0, 1].map(|it| solve_table(&format!("--cost x {}", settings[it]), table));
        assert_ne!(one.json(), other.json(), "{settings:?}");
    }
    let table = "name,cold time,warm time\na,20,2\nb,30,3\n";
    solve_table("", table).assert_refused(&["--cost-column", "3 (\"warm time\")"]);
    assert_eq!(solve_table("--cost-column 3", table).json()["cost"], 2);
    solve_table("", "label,cost\na,\nb,1\n").assert_refused(&["line 2", "--cost gives"]);
    solve_table("--sheet March", "1\n2\n").assert_refused(&["drop --sheet"]);
    solve_table("--feedback pass-fail", "pass_cost\n1\n2\n").assert_refused(&["--fail-cost"]);
    let cyrillic = solve_table("--encoding cp1251", b"\xe9,1\nb,2\n");
    assert_eq!(cyrillic.json()["first_probe_label"], "й");
}

#[test]
fn a_plan_takes_a_list_too() {
    let solve = |flags| solve_with_input(&format!("--list - {flags}"), "v1.10\nv1.2\nv1.9\n");
    assert_eq!(solve("--cost 1 --order version").json()["first_probe_label"], "v1.9");
    solve("--header").assert_refused(&["--list", "--costs"]);
}

#[test]
fn weights_and_outcomes_match_their_formulas() {
    let flags = "--feedback pass-fail --objective expected";
    let expected = cost(&format!("9 {flags} --pass-cost x*1m --fail-cost 30s --weight 10-x"));
    let rows: String = (1..=9).map(|x| format!("{x}m,30,{}\n", 10 - x)).collect();
    for (header, naming) in [
        ("pass_cost,fail_cost,weight\n", ""),
        ("Pass time,Time to failure (s),Probability\n", ""),
        ("cost,Fail Cost,weight\n", ""),
        ("a,b,c\n", "--pass-cost-column a --fail-cost-column b --weight-column c"),
        ("", "--pass-cost-column 1 --fail-cost-column 2 --weight-column 3"),
    ] {
        let found = solve_table(&format!("{flags} {naming}"), format!("{header}{rows}"));
        assert_eq!(found.json()["cost"], expected, "{header}");
    }
}

#[test]
fn a_file_is_read_like_standard_input() {
    const TABLE: &str = "label,cost\na,1.5\nb,30\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my costs (2).CSV");
    std::fs::write(&path, TABLE).unwrap();
    let from_file = costsect(&["solve", "--json", "--costs", path.to_str().unwrap()]);
    assert_eq!(from_file.json(), solve_table("", TABLE).json());
}

#[test]
fn a_long_table_is_read_in_order() {
    let table: String = (1..=100_000).map(|x| format!("\"row\n{x}\",{x}\n")).collect();
    let (listed, game) = (solve_table("", &table).json(), solve("100000").json());
    assert_eq!(listed["cost"], game["cost"]);
    assert_eq!(listed["first_probe_label"], format!("row\n{}", game["first_probe"]));
    solve_table("", table + "last,-1\n").assert_refused(&["line 200001"]);
}

#[test]
fn json_may_be_on_one_long_line() {
    let rows = (1..=6_000).map(|x| format!(r#"{{"cost":{x},"log":"{}"}}"#, "x".repeat(1_000)));
    let json = format!("[{}]", rows.collect::<Vec<_>>().join(","));
    assert_eq!(solve_table("", json).json()["cost"], cost("6000"));
}

#[test]
fn a_cell_cannot_act_on_the_terminal() {
    let refusal = solve_table("", format!("cost\n1\n\u{1b}[2J{}\n", "x".repeat(9_999)));
    refusal.assert_refused(&["line 3", "…"]);
    assert!(!refusal.stderr.contains('\u{1b}') && refusal.stderr.len() < 300);
}

#[test]
fn lines_and_columns_have_limits() {
    let with_label = |length| format!("a,1\n{},2\n", "x".repeat(length));
    assert_eq!(solve_table("", with_label((1 << 20) - 2)).json()["cost"], 1);
    solve_table("", with_label(1 << 20)).assert_refused(&["line 2", "limit of 1 MiB"]);
    solve_table("", vec![b'1'; 5 << 20]).assert_refused(&["line 1", "limit of 1 MiB"]);
    solve_table("", format!("{0}\n{0}\n", "1;".repeat(20_000))).assert_refused(&["16384 columns"]);
}

#[test]
fn rows_have_a_limit() {
    solve_table("", "1\n".repeat((1 << 24) + 1)).assert_refused(&["16777216 rows", "--cost"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_method_that_would_not_fit_in_memory_is_refused() {
    let script = "ulimit -v 1000000; exec \"$0\" solve 30000 --method queue";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_costsect")]);
    crate::support::run(&mut shell, "").assert_refused(&["--memory"]);
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    solve("--costs no-such.csv").assert_refused(&["no-such.csv", "no such file"]);
    solve("--costs .").assert_refused(&[".: this is a folder"]);
}

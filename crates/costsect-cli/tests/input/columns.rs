//! What the columns of a table mean.

use crate::{assert_read, assert_read_with_warning, cost, read, solve_table};

#[test]
fn a_heading_gives_its_unit() {
    for (heading, seconds) in [
        ("seconds", "2"),
        ("Duration (s)", "2"),
        ("Time [ms]", "0.002"),
        ("elapsed_ms", "0.002"),
        ("buildTimeMinutes", "120"),
        ("Laufzeit in Sekunden", "2"),
        ("cost (min)", "120"),
        ("time/h", "7200"),
        ("Hours to build", "7200"),
        ("Min time", "2"),
        ("Price per hour", "2"),
        ("Duration\n,min", "120"),
    ] {
        assert_read(format!("Test name,{heading}\na,2\nb,30s\n"), &format!("a={seconds} b=30"));
    }
    assert_read("step,time (mm:ss)\na,75:30\n", "a=4530");
    assert_read("step,time (h:mm)\na,1:30\n", "a=5400");
    assert_eq!(read(&["--cost-column", "min"], "command,min,max\na,2,3\n").0, "a=2");
}

#[test]
fn a_column_may_give_each_rows_unit() {
    assert_read("name,duration,unit\na,2,min\nb,500,ms\n", "a=120 b=0.5");
    assert_read("build 2 min\ntest 45 s\n", "build=120 test=45");
    solve_table("", "cost,unit\n2,min\n3,ages\n").assert_refused(&["line 3", "\"ages\""]);
}

#[test]
fn the_price_is_found_among_other_numbers() {
    assert_read("id,name,size,seconds\n7,a,100,2\n9,b,200,3\n", "a=2 b=3");
    assert_read("name,seconds,cost\na,9,2\nb,9,3\n", "a=2 b=3");
    assert_read("start time,duration,version\n10:00:00,2,1.9\n11:00:00,3,1.10\n", "1.9=2 1.10=3");
    assert_read("1\t20\n2\t30\n", "1=20 2=30");
    assert_read_with_warning(
        "what,effort\na,2\nb,3\n",
        "a=2 b=3",
        "column 2 (\"effort\") is read as the price",
    );
}

#[test]
fn two_possible_prices_need_a_flag() {
    let table = "name,cold time,warm time\na,20,2\nb,30,3\n";
    solve_table("", table).assert_refused(&[
        "line 1",
        "\"cold time\"",
        "\"warm time\"",
        "--cost-column",
    ]);
    solve_table("", "a,1,5\nb,7,2\n").assert_refused(&["columns 2, 3", "--cost-column"]);
    solve_table("", "cost,cost\n1,2\n").assert_refused(&["could each be the price"]);
    for column in ["Warm Time", "warm_time", "3"] {
        assert_eq!(read(&["--cost-column", column], table), ("a=2 b=3".into(), String::new()));
    }
    assert_eq!(read(&["--cost-column", "2024"], "x,2023,2024\na,1,2\n").0, "a=2");
    assert_eq!(read(&["--cost-column", "2", "--label-column", "3"], table).0, "2=20 3=30");
    solve_table("--cost-column hot", table)
        .assert_refused(&["no column \"hot\"", "3 (\"warm time\")"]);
    solve_table("--cost-column 4", table).assert_refused(&["no column \"4\""]);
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
fn a_formula_prices_the_rows_that_have_no_price() {
    assert_eq!(read(&["--cost", "1h"], "label,cost\na,\nb,1m\nc\n").0, "a=3600 b=60 c=3600");
    assert_eq!(read(&["--cost", "10*x"], "alpha\nbeta\n").0, "alpha=10 beta=20");
    assert!(read(&["--cost", "5"], "a,1\nb,2\n").1.contains("--cost is not used"));
    assert!(read(&["--cost", "5"], "name,effort\na,1\n").1.contains("is not read as the price"));
    assert_read_with_warning("label,weight\na,1\nb,3\n", "a=1 b=2", "row x costs x");
}

#[test]
fn cumulative_rows_add_up() {
    assert_eq!(read(&["--cumulative"], "a,0.5\nb,1m\nc,0\n").0, "a=0.5 b=60.5 c=60.5");
}

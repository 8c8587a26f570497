//! What the columns of a table mean.

use crate::{assert_read, assert_read_with_warning, plan};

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
    assert_eq!(plan("command,min,max\na,2,3\n").cost_column("min").read().0, "a=2");
}

#[test]
fn a_column_may_give_each_rows_unit() {
    assert_read("name,duration,unit\na,2,min\nb,500,ms\n", "a=120 b=0.5");
    assert_read("build 2 min\ntest 45 s\n", "build=120 test=45");
    plan("cost,unit\n2,min\n3,ages\n").assert_refused(&["line 3", "\"ages\""]);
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
    plan(table).assert_refused(&["line 1", "\"cold time\"", "\"warm time\"", "ChooseColumn"]);
    plan("a,1,5\nb,7,2\n").assert_refused(&["columns 2, 3", "ChooseColumn"]);
    plan("cost,cost\n1,2\n").assert_refused(&["could each be the price"]);
    for column in ["Warm Time", "warm_time", "3"] {
        assert_eq!(plan(table).cost_column(column).read(), ("a=2 b=3".into(), String::new()));
    }
    assert_eq!(plan("x,2023,2024\na,1,2\n").cost_column("2024").read().0, "a=2");
    assert_eq!(plan(table).cost_column("2").label_column("3").read().0, "2=20 3=30");
    plan(table).cost_column("hot").assert_refused(&["no column \"hot\"", "warm time"]);
    plan(table).cost_column("4").assert_refused(&["no column \"4\""]);
}

#[test]
fn a_formula_prices_the_rows_that_have_no_price() {
    assert_eq!(plan("label,cost\na,\nb,1m\nc\n").cost("1h").read().0, "a=3600 b=60 c=3600");
    assert_eq!(plan("alpha\nbeta\n").cost("10*x").read().0, "alpha=10 beta=20");
    assert!(plan("a,1\nb,2\n").cost("5").read().1.contains("it is not used"));
    assert!(plan("name,effort\na,1\n").cost("5").read().1.contains("is not read as the price"));
    assert_read_with_warning("label,weight\na,1\nb,3\n", "a=1 b=2", "row x costs x");
}

#[test]
fn cumulative_rows_add_up() {
    let mut case = plan("a,0.5\nb,1m\nc,0\n");
    case.formulas.cumulative = true;
    assert_eq!(case.read().0, "a=0.5 b=60.5 c=60.5");
    case.bytes = "name,cost,setup_cost\na,1,10\nb,2,20\n".into();
    assert_eq!(case.read().0, "a=11 b=23");
}

#[test]
fn each_probe_of_a_plan_pays_for_its_setup() {
    assert_read("name,Setup cost (min),time\na,1,2.5\nb,0,3\n", "a=62.5 b=3");
    assert_read("name,setup_cost\na,7\nb,0\n", "a=7 b=0");
    assert_eq!(plan("name,setup_cost\na,7\nb,0\n").cost("2*x").read().0, "a=9 b=4");
    plan("name,setup_cost,cost\na,,1\nb,2,1\n").assert_refused(&["candidate 1 has no setup price"]);
}

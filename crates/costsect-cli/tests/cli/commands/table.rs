use super::{HOSTILE_TABLE, KINDS, assert_has, number, run, run_with};

fn records(csv: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(csv.as_bytes()).records().map(Result::unwrap).collect()
}

#[test]
fn csv_is_a_matrix() {
    assert_eq!(run("table 2..4 --format csv").text(), "from,2,3,4\n2,0,2,3\n3,,0,3\n4,,,0\n");
    assert_eq!(run("table 2 --pay-hit --format csv").text(), "from,1,2\n1,1,3\n2,,2\n");
    assert_eq!(run("table 2 --cost 1m --format csv").text(), "from,1,2\n1,0,60\n2,,0\n");
}

#[test]
fn the_formats_agree_with_each_other_and_with_solve() {
    for kind in KINDS {
        let json = run(&format!("table {kind} --json")).json();
        let matrix = records(run(&format!("table {kind} --format csv")).text());
        let cells = json["cells"].as_array().unwrap();
        assert_eq!(cells.len(), 36);
        for cell in cells {
            let (from, to) = (number(&cell["from"]) as usize, number(&cell["to"]) as usize);
            assert_eq!(matrix[from - 1][to].parse().ok(), cell["cost"].as_f64(), "{kind}: {cell}");
            if to - from == 5 {
                let alone = run(&format!("solve {from}..{to} {} --json", &kind[1..])).json();
                assert_eq!(alone["cost"], cell["cost"], "{kind}: {cell}");
            }
        }
        assert_eq!(run(&format!("table {kind} --format json")).json(), json);
    }
}

#[test]
fn a_table_is_filled_once_unless_a_method_is_named() {
    let [auto, reach] =
        ["auto", "reach"].map(|name| run(&format!("table 40 --method {name} --json")).json());
    assert_eq!((&auto["method"], &reach["method"]), (&"queue".into(), &"reach".into()));
    assert_eq!((&auto["cells"], &auto["first_probe"]), (&reach["cells"], &reach["first_probe"]));
}

#[test]
fn labels_in_csv_stay_text() {
    let run = run_with("table --costs - --format csv", HOSTILE_TABLE);
    let labels: Vec<String> = records(run.text()).iter().map(|row| row[1].into()).collect();
    assert_eq!([&labels[0], &labels[3], &labels[4]], ["'=1+1", "two\\nlines", "日本語"]);

    let table = "label,cost\n@a,1\n-b,1\n+c,1\n\"d,\"\"e\"\"\",1\n";
    let run = run_with("table --costs - --format csv", table);
    let labels: Vec<String> = records(run.text()).iter().map(|row| row[1].into()).collect();
    assert_eq!(labels, ["'@a", "'-b", "'+c", "d,\"e\""]);
}

#[test]
fn an_approximate_table_says_so_in_every_format() {
    assert_has(run("table 5 --method midpoint").text(), &["approximate"]);
    assert_has(&run("table 5 --method midpoint --format csv").stderr, &["approximate"]);
    assert_eq!(run("table 5 --method midpoint --json").json()["guarantee"], "approximate");
}

#[test]
fn refuses_past_its_limits() {
    run("table 501").assert_refused(&["500", "--format csv"]);
    run("table 1e9").assert_refused(&["2000", "costsect solve"]);
    run("table 2001 --json").assert_refused(&["2000"]);
}

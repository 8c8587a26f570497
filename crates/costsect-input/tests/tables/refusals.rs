//! Tables that are wrong, and tables past a limit.

use crate::plan;

const BAD_CELLS: [(&str, &str); 11] = [
    ("-5", "is negative"),
    ("NaN", "not a finite number"),
    ("inf", "not a finite number"),
    ("n/a", "not a number"),
    ("#DIV/0!", "not a number"),
    ("1O", "not a number"),
    ("about 5", "not a number"),
    ("1:30", "1m30s"),
    ("5M", "minutes or millions"),
    ("1e400", "too large"),
    ("1e37", "too large"),
];

#[test]
fn a_bad_price_is_named_with_its_line_wherever_it_is() {
    for (cell, fault) in BAD_CELLS {
        let quoted = format!("\"{cell}\"");
        for (table, place) in [
            (
                format!("Title\r\n\r\nlabel,cost\r\n\"a\r\nb\",1\r\nc,{cell}\r\n"),
                "line 6, column 2 (\"cost\")",
            ),
            (format!("a,{cell}\nb,1\nc,2\n"), "line 1, column 2"),
            (format!("{cell}\n1\n2\n"), "line 1, column 1"),
            (format!("1\r2\r{cell}\r"), "line 3, column 1"),
        ] {
            plan(table).assert_refused(&["the file", place, &quoted, fault]);
        }
    }
    plan("3 1 -4 1").assert_refused(&["item 3"]);
}

#[test]
fn a_row_is_never_dropped_as_a_header() {
    plan("a,1\nb,2\nc,time out\nd,3\n").assert_refused(&["line 3", "\"time out\""]);
    plan("cost\n1\ncost\n2\n").assert_refused(&["line 3"]);
    plan("one\ntwo\n").assert_refused(&["line 1", "\"one\""]);
}

#[test]
fn an_empty_cell_is_refused() {
    for table in ["label,cost\na,\nb,1\n", "b,1\na\nc,2\n", "\na,\nb,1\n", "cost\n\"\"\n1\n"] {
        plan(table).assert_refused(&["line 2", "the price is empty", "GiveFormula(Cost)"]);
    }
    plan("cost,weight\n1,1\n2,\n").assert_refused(&["line 3", "the weight is empty"]);
}

#[test]
fn a_misshapen_table_is_refused() {
    plan("label,cost\na,1\nb,2,5\n").assert_refused(&["line 3, column 3", "quotes"]);
    plan("a,1\n\"b,2\nc,3\n").assert_refused(&["line 2", "never closed"]);
    plan("a,1\n\"b,2\n\"c\",3\n").assert_refused(&["line 2", "never closed"]);
    plan("a;1.5\nb;2,5\n").assert_refused(&["line 2", "\"2,5\"", "one mark"]);
    plan("cost,weight\n1,0\n2,0\n").assert_refused(&["every weight is zero", "weight above zero"]);
    for empty in ["", "\n \n", "label,cost\n", "\u{feff}"] {
        plan(empty).assert_refused(&["no rows"]);
    }
}

#[test]
fn what_is_no_table_is_called_by_its_name() {
    for (bytes, kind) in [
        (&b"\x1f\x8b\x08\0"[..], "compressed"),
        (b"\xd0\xcf\x11\xe0\xa1", ".xls"),
        (b"PK\x03\x04 cut short", ".xlsx"),
        (b"\xff\xfe1\0\n\x002", "cut short"),
        (b"\x01\x02\x03\x04\x05\x06\x07\x08\x0e\x0f", "not text"),
    ] {
        plan(bytes).assert_refused(&[kind, "save it as"]);
    }
}

//! One table, saved in every way.

use costsect_input::Notation;

use crate::{assert_read, assert_read_with_warning, plan};

const CSV: &str = "label,cost\ncafé,1.5\nb,1234.25\nc,30\n";
const ROWS: &str = "café=1.5 b=1234.25 c=30";
const PRICES: &str = "=1.5 =1234.25 =30";

#[test]
fn any_separator_line_end_and_decimal_mark() {
    for separator in [",", ";", "\t", "|", " , ", "   "] {
        for (ending, mark) in [("\n", "."), ("\r\n", ","), ("\r", "."), ("\r\r\n", ",")] {
            let mark = if separator.contains(',') { "." } else { mark };
            let table = CSV.replace(',', separator).replace('.', mark).replace('\n', ending);
            assert_read(&table, ROWS);
            assert_read(table.split_once(ending).unwrap().1.trim_end(), ROWS);
        }
    }
}

#[test]
fn any_trimmings() {
    for table in [
        &format!("sep=,\n{CSV}"),
        &format!("Test durations, March\n\n{CSV}"),
        &format!("Costs,\nExported,2024-03-01\n,\n{CSV},\n , \n\n"),
        &format!("# made by hand\n{CSV}# the end\n\u{1a}"),
        &format!("```csv\n{CSV}```\n"),
        "sep=:\r\ncafé:1.5\r\nb:1234.25\r\nc:30\r\n",
        " COST , Label ,\n1.5, café ,\n\n1234.25,b,\n30.0,c,\n",
        "\"label\", \"cost\"\n\"café\", \"1.5\"\n\"b\", \"1,234.25\"\n\"c\", \"3E+01\"\n",
        "label,cost\ncafé,\"1,5\"\nb,\"1.234,25\"\nc,30\n",
        "Name;Preis\n;€\ncafé;1,50 €\nb;1\u{a0}234,25 €\nc;30,00 €\n",
        ",name,cost,notes\n0,café,1.5,slow\n1,b,1234.25\n2,c,30,\n",
        "| label | cost |\n|---|---:|\n| café | 1.5 |\n| b | 1234.25 |\n| c | 30 |\n",
        "Durations\n,seconds\ncafé,1.5\nb,1234.25\nc,30\n",
        "# label,cost\ncafé,1.5\nb,1234.25\nc,30\n",
    ] {
        assert_read(table, ROWS);
    }
}

#[test]
fn a_bare_list() {
    for list in [
        "1.5\n1234.25\n30",
        "cost\n1.5\n1234.25\n30\n",
        "1,5\n1234,25\n30\n",
        "Times, in March\nSeconds\n1,5\n1.234,25\n30,0\n",
        "1.5\n1,234.25\n30\n",
        "1.5,\n1234.25,\n30,\n",
        "1.5 s\n20m 34.25s\n0.5 min\n",
        "1.5 1234.25 30\n",
        "1.5,1234.25,30",
        "1,5; 1234,25; 30",
    ] {
        assert_read(list, PRICES);
    }
    assert_read("7", "=7");
    assert_read("0\n0\n", "=0 =0");
    assert_read("1,05\n2,5\n", "=1.05 =2.5");
    assert_read("1,5\n1,25\n", "=1.5 =1.25");
    plan("1,5\n1234,25\n30,0\n").assert_refused(&["one number or two cells"]);
    assert_read_with_warning("1.5\n\n1234.25\n30\n", PRICES, "line 2 holds no price");
}

#[test]
fn any_encoding() {
    for mark in ["", "\u{feff}"] {
        let table = format!("{mark}sep=\t\r\n{}", CSV.replace(',', "\t"));
        assert_read(&table, ROWS);
        assert_read(table.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), ROWS);
        assert_read(table.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), ROWS);
    }
    for (encoding, label) in [
        (encoding_rs::WINDOWS_1252, "café"),
        (encoding_rs::WINDOWS_1251, "проверка сборки"),
        (encoding_rs::SHIFT_JIS, "ビルドのテスト"),
    ] {
        let table = CSV.replace("café", label);
        assert_read_with_warning(
            encoding.encode(&table).0,
            &ROWS.replace("café", label),
            encoding.name(),
        );
    }
}

#[test]
fn quotes_protect_anything() {
    assert_read(
        "\"a,\"\"b\"\"\",1\n\"two\nlines\",2\n5\" disk,3\n\"so\" called,4\n",
        "a,\"b\"=1 two\nlines=2 5\" disk=3 \"so\" called=4",
    );
    assert_read("t[a;b],1\nt[c;d],2\n#3,3\n", "t[a;b]=1 t[c;d]=2 #3=3");
}

#[test]
fn durations_may_be_mixed() {
    assert_read("cost\n90\n45 s\n1m30s\n00:10:00\n2d\n1.5E+01\n", "=90 =45 =90 =600 =172800 =15");
}

#[test]
fn a_doubtful_mark_is_settled_by_another_cell_or_a_flag() {
    assert_read("a;1,234\nb;0,5\n", "a=1.234 b=0.5");
    assert_read("a;1,234\nb;0.5\n", "a=1234 b=0.5");
    assert_read("a;1.234\nb;0,5\n", "a=1234 b=0.5");
    assert_read("a,1.234\nb,5\n", "a=1.234 b=5");
    assert_read_with_warning("1.234\n5\n", "=1.234 =5", "read as decimal");
    for table in ["a;1,234\nb;5\n", "a;1.234\nb;5\n", "a,\"1,234\"\nb,5\n"] {
        plan(table).assert_refused(&["line 1, column 2", "234\"", "ChooseDecimalMark"]);
    }
    assert_eq!(
        plan("a;1,234\nb;5\n").with(|it| it.decimal_mark = Some(Notation::Point)).read().0,
        "a=1234 b=5"
    );
    assert_eq!(
        plan("a;1,234\nb;5\n").with(|it| it.decimal_mark = Some(Notation::Comma)).read().0,
        "a=1.234 b=5"
    );
    plan("1,5\n2,5\n").assert_refused(&["one number or two cells", "add a header"]);
    assert_eq!(plan("1,5\n2,5\n").with(|it| it.separator = ",".parse().ok()).read().0, "1=5 2=5");
    assert_eq!(
        plan("1,5\n2,5\n").with(|it| it.separator = "none".parse().ok()).read().0,
        "=1.5 =2.5"
    );
}

#[test]
fn what_is_skipped_is_named() {
    assert_read_with_warning(
        format!("{CSV}Total,1265.75\n"),
        ROWS,
        "line 5 is skipped, as the total",
    );
    assert_read_with_warning("My tests\ncafé,1.5\nb,1234.25\nc,30\n", ROWS, "line 1 is skipped");
}

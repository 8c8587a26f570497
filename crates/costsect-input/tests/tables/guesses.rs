//! A guess at the candidates is certain, or is refused.

use costsect_input::Separator;

use crate::{assert_read, assert_read_with_warning, list, plan, search};

#[test]
fn a_list_is_taken_as_it_is() {
    let rows = ["version", "# a, \"b\"", "v1 20s", "---", "Total"];
    assert_eq!(list(rows.join(" \r\n\r\n")).labels(), rows);
    assert_eq!(list("[\n\"name\", 1.10,\n\"a,b\"]").labels(), ["name", "1.10", "a,b"]);
    assert_eq!(list("{\"a\":1}\n{}\n").labels(), ["{\"a\":1}", "{}"]);
    assert_eq!(list("[1]\n[2]\n").labels(), ["[1]", "[2]"]);
    list("\n").assert_refused(&["no rows"]);
    list("[{\"name\":\"a\",\"id\":1}]").assert_refused(&["line 1", "ReadAsTable"]);
    list("[\n'a', 'b'\n]").assert_refused(&["line 2", "not valid JSON"]);
    list("{\n\"a\": 1,\n\"b\": 2\n}").assert_refused(&["not a list", "ReadAsTable"]);
    list("<testsuite>\n<testcase name=\"a\"/>\n</testsuite>").assert_refused(&["not a list"]);
}

#[test]
fn a_first_row_that_could_be_either_needs_the_users_word() {
    for table in ["build\nlink\ndeploy\n", "build\nlink.sh\ndeploy\n"] {
        let rows = Vec::from_iter(table.lines());
        search(table).assert_refused(&["line 1 (\"build\")", "ChooseHeader"]);
        plan(table).cost("1").assert_refused(&["ChooseHeader"]);
        assert_eq!(search(table).with(|it| it.has_header = Some(true)).labels(), rows[1..]);
        assert_eq!(search(table).with(|it| it.has_header = Some(false)).labels(), rows);
    }
    search("alpha,pending\nbeta,5\ngamma,7\n").assert_refused(&["ChooseHeader"]);
    for table in
        ["version\n1.0\n1.1\n", "label\na\nb\n", "test\nt/a.py\nt/b.py\n", "step,effort\na,1\nb,2"]
    {
        assert_eq!(search(table).labels().len(), 2, "{table}");
    }
    let named = plan("x,2024\na,1\n").cost_column("2").with(|it| it.has_header = Some(true));
    assert_eq!(named.read(), ("a=1".into(), String::new()));
}

#[test]
fn a_row_above_the_header_is_a_title_only_if_it_is_no_candidate() {
    let sorted = "a,1\nlabel,cost\nz,2\n";
    search(sorted).assert_refused(&["line 1", "ChooseHeader"]);
    assert_eq!(search(sorted).with(|it| it.has_header = Some(true)).labels(), ["z"]);
    assert_read_with_warning("Rows,1\n\nlabel,cost\nz,2\n", "z=2", "line 1 is skipped");
    assert_read_with_warning("first\nsecond\na,1\nb,2\n", "a=1 b=2", "and so on to line 2");
}

#[test]
fn a_label_that_could_be_another_cell_is_refused() {
    for (table, cause) in [
        ("1.0.0, 1.0.1\n1.1.0, 1.1.1\n", "\"1.0.1\", has no clear meaning"),
        ("1.0.0 1.0.1\n1.1.0 1.1.1\n", "one label or several"),
        ("t[a;0]\nt[a;1]\n", "ReadAsList"),
        ("1.8,1.9\n1.10,1.11\n", "\"1.9\" could be a price"),
        ("job,version\nx,1.0.0\ny,1.0.1\n", "or 2 (\"version\")"),
        ("5,a\n7,b\n", "ChooseColumn"),
        ("a,x,5\nb,y,2\n", "ChooseColumn"),
        ("Chrome 120\nFirefox 119\n", "ChooseSeparator"),
        ("cost\n1\n\n3\n", "line 3 holds no price"),
    ] {
        search(table).assert_refused(&[cause]);
    }
    search("Chrome 120\nFirefox 119\n").cost("1").assert_refused(&["ChooseSeparator"]);
    let split = |how| search("Chrome 120\nFirefox 119\n").with(|it| it.separator = Some(how));
    assert_eq!(split(Separator::Spaces).labels(), ["Chrome", "Firefox"]);
    assert_eq!(split(Separator::None).labels(), ["Chrome 120", "Firefox 119"]);
    assert_eq!(search("5,a\n7,b\n").label_column("2").labels(), ["a", "b"]);
    // A plan only shows its labels.
    assert_read_with_warning("job,version,cost\nx,v1,1\ny,v2,2\n", "x=1 y=2", "could be column");
}

#[test]
fn lines_with_spaces_that_can_be_read_only_one_way() {
    for rows in [
        ["step 1", "step 2", "step 3"],
        ["2026-01-01 10:00", "2026-01-01 11:00", "2026-01-02 10:00"],
        ["abc1234 Fix a, b", "1234567 Bump to 2, 3", "12e4567 \"Add\" c; d, e"],
        ["abc1234 commit 1", "abc1235 commit 2", "abc1236 commit 3"],
    ] {
        assert_eq!(search(rows.join("\n")).labels(), rows);
    }
    for table in
        ["v1 20s\nv2 25m\n", "ok  \tv1\t20s\nok  \tv2\t25m\n", "20s call  v1\n25m call  v2\n"]
    {
        assert_read(table, "v1=20 v2=1500");
        assert_eq!(search(table).read().0, "v1=20 v2=1500");
    }
}

#[test]
fn a_test_is_never_given_a_label_in_a_guessed_encoding() {
    let table = b"label,cost\ncaf\xe9,1\nb,2\n";
    search(table).assert_refused(&["café", "ChooseEncoding"]);
    assert_eq!(
        search(table).with(|it| it.encoding = "cp1251".parse().ok()).labels(),
        ["cafй", "b"]
    );
    assert_eq!(search(b"label,dur\xe9e\na,1\nb,2\n").labels(), ["a", "b"]);
}

#[test]
fn summaries_are_skipped_if_their_amounts_show_it() {
    let table = "a,1\nb,2\nc,4\nTotal,7\nAverage:,2.3\nMax,4\nStd dev,1.5\n";
    assert_read_with_warning(table, "a=1 b=2 c=4", "line 5 is skipped");
    assert_read_with_warning("a,1\nb,2\nmax,4\nsum,7\n", "a=1 b=2 max=4", "ChooseFooter");
    assert_read_with_warning("a,1\nb,3\nmean,2\n", "a=1 b=3", "line 3 is skipped");
    assert_read("a,1\nb,2\nmean,9\n", "a=1 b=2 mean=9");
    assert_eq!(search("abs\nmin\nmax\nsum\n").labels().len(), 4);
    for last in ["max,4", "mean,3.5", "total,9"] {
        let table = format!("a,1\nb,4\n{last}\n");
        search(&table).assert_refused(&["line 3", "ChooseFooter"]);
        assert_eq!(search(&table).with(|it| it.has_footer = Some(true)).labels().len(), 2);
        assert_eq!(search(&table).with(|it| it.has_footer = Some(false)).labels().len(), 3);
    }
}

#[test]
fn units_do_not_mix() {
    for table in
        ["cost\n$5\n€6\n", "cost\n$5\n7%\n", "cost\n1m\n$5\n", "cost,fail_cost\n1,2\n$5,€6\n"]
    {
        plan(table).assert_refused(&["line 3", "does not mix"]);
    }
    assert_read("cost,weight\n$5,100%\n6,0\n", "=5 =6");
    assert_read("cost,weight\n5,70%\n6,0.3\n", "=5 =6");
    plan("cost,weight\n5,70%\n6,30\n").assert_refused(&["numbers that have no %"]);
}

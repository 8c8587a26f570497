//! JSON, JSON Lines and JUnit XML.

use crate::{assert_read, assert_read_with_warning, plan, search};

const ROWS: &str = "b=1.5 a=0.25 1.10=30";

#[test]
fn json_is_read_in_the_order_of_the_file() {
    for json in [
        r#"{"b": 1.5, "a": 2.5e-1, "1.10": "30 s"}"#,
        r#"[["b", 1.5], ["a", 0.25], [1.10, 30]]"#,
        r#"[["test", "ms"], ["b", 1500], ["a", 250], [1.10, 3e4]]"#,
        r#"{"b": {"time": 1.5}, "\u0061": {"ok": true, "time": 0.25}, "1.10": {"time": 30}}"#,
        r#"[{"name": "b", "id": 7, "stats": {"time": 1.5}, "tags": [1]},
            {"stats": {"time": 0.25}, "name": "a", "id": 9, "note": null},
            {"name": 1.10, "stats": {"time": 30}}]"#,
        "{\"name\":\"b\",\"cost\":1.5}\n\n{\"name\":\"a\",\"cost\":0.25}\r\n{\"name\":1.10,\"cost\":30}",
    ] {
        assert_read(json, ROWS);
        assert_read(format!("// exported\n```json\n{json}\n```\n"), ROWS);
        let saved = format!("\u{feff}\r\n{json}\r\n");
        assert_read(saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), ROWS);
    }
    assert_read("[1.234, 5, \"2m\"]", "=1.234 =5 =120");
    assert_read_with_warning(r#"["1.9", "1.10"]"#, "1.9=1 1.10=2", "no prices");
    assert_eq!(plan(r#"{"a": null, "b": 1}"#).cost("7").read().0, "a=7 b=1");
}

#[test]
fn the_runs_of_a_ci_service_are_named_by_their_commits() {
    let runs = r#"[{"databaseId":91,"name":"CI","headSha":"abc1234"},
        {"databaseId":90,"name":"CI","headSha":"abc1235"},
        {"databaseId":88,"name":"Docs","headSha":"abc1236"}]"#;
    assert_read_with_warning(runs, "abc1234=1 abc1235=2 abc1236=3", "no prices");
}

#[test]
fn a_label_in_brackets_is_no_json() {
    assert_read("[linux] build,1\n[mac] build,2\n", "[linux] build=1 [mac] build=2");
    assert_read("[1/2] a,1\n[2/2] b,2\n", "[1/2] a=1 [2/2] b=2");
    assert_read("{a},1\n{b},2\n", "{a}=1 {b}=2");
}

#[test]
fn what_is_wrong_in_json_is_named_with_its_line() {
    for (json, words) in [
        ("{\n\"a\": 1,\n\"b\": 2,\n}", ["line 4", "not valid JSON"]),
        ("[\n  '0.1.0', '0.1.1',\n  '0.2.0'\n]", ["line 2", "--json"]),
        ("{\"cost\":1}\n{\"cost\":2}\n{\"cost\":", ["line 3", "not valid JSON"]),
        ("{\n\"a\": 1,\n\"b\": -2\n}", ["line 3, item 2", "negative"]),
        ("[\n1,\nnull,\n3]", ["line 3", "the price is empty"]),
        ("[\n{\"cost\":1},\n2]", ["line 3", "same kind"]),
        ("[\n1,\n{\"cost\":1}]", ["line 3", "same kind"]),
        ("[{\"cost\":1},\n{\"cost\":1,\"cost\":2}]", ["line 2", "twice"]),
        ("{\"count\":1,\n\"runs\":[]}", ["line 2", "\"runs\" holds a list"]),
        ("{\"a\":1,\n\"\\ud800\":2}", ["line 2", "half of a character"]),
        (&"[".repeat(1 << 20), ["line 1", "not valid JSON"]),
        (&format!("[\n\"{}\"]", "x".repeat(2 << 20)), ["line 2", "1 MiB"]),
        ("npm warn old\n[\n\"1.0\"\n]\n", ["line 1", "not valid JSON"]),
        ("\n// note\n[\n1,,\n]", ["line 4", "not valid JSON"]),
        ("[]", ["no rows", "candidate"]),
    ] {
        plan(json).assert_refused(&words);
    }
}

const JUNIT: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="outer" time="99">
  <properties><property name="seed" value="1"/></properties>
  <testcase classname="m.A" name="z[a&lt;b]" time="1.234"/>
  <testsuite name="inner">
    <testcase classname="m.B" name="y" time="1,200.5"><failure><![CDATA[<testcase name="no"/>]]></failure></testcase>
  </testsuite>
  <testcase name="x" time="0"><skipped/></testcase>
</testsuite></testsuites>"#;

#[test]
fn junit_gives_each_test_of_nested_suites() {
    assert_read(JUNIT, "m.A.z[a<b]=1.234 m.B.y=1200.5 x=0");
    assert_eq!(plan(JUNIT).label_column("name").read().0, "z[a<b]=1.234 y=1200.5 x=0");
    let twins = JUNIT.replace("m.B", "m.A").replace("z[a&lt;b]", "y");
    assert_read(twins, "outer.m.A.y=1.234 outer.inner.m.A.y=1200.5 outer.x=0");
    let declared = JUNIT.replace("utf-8", "ISO-8859-15").replace("\"x\"", "\"€\"");
    assert_read(encoding_rs::ISO_8859_15.encode(&declared).0, "m.A.z[a<b]=1.234 m.B.y=1200.5 €=0");
    assert_read_with_warning(
        JUNIT.replace("time=", "took="),
        "m.A.z[a<b]=1 m.B.y=2 x=3",
        "no prices",
    );
}

#[test]
fn tests_of_one_name_are_told_apart_however_far_apart_they_are() {
    let tests: String = (0..300).map(|n| format!(r#"<testcase name="t{n}" time="1"/>"#)).collect();
    let xml = format!(
        r#"<testsuite name="a">{tests}</testsuite><testsuite name="b">{tests}</testsuite>"#
    );
    assert_eq!(search(xml).labels()[299..301], ["a.t299", "b.t0"]);
}

fn suite(name: &str, tests: &[&str]) -> String {
    let tests: String = tests.iter().map(|it| format!(r#"<testcase {it} time="1"/>"#)).collect();
    format!(r#"<testsuite name="{name}">{tests}</testsuite>"#)
}

#[test]
fn junit_has_no_summaries_and_no_order_but_its_own() {
    let names = [r#"name="t1""#, r#"name="t10""#, r#"name="t2""#, r#"name="max""#];
    assert_read(suite("s", &names), "t1=1 t10=1 t2=1 max=1");
}

#[test]
fn tests_that_only_a_runner_could_tell_apart_are_one_candidate() {
    let xml = suite("s", &[r#"name="a""#, r#"name="b""#, r#"name="a""#, r#"name="c""#]);
    assert_eq!(search(&xml).read().0, "a=2 b=1 c=1");
    assert_read(&xml, "a=1 b=1 a=1 c=1");
}

#[test]
fn a_search_of_pytests_report_has_pytests_ids() {
    for (test, id) in [
        (r#"classname="tests.test_api" name="test_a[1.5]""#, "tests/test_api.py::test_a[1.5]"),
        (r#"classname="Pkg.api_test.TestA.TestB" name="t""#, "Pkg/api_test.py::TestA::TestB::t"),
        (r#"classname="" name="tests.test_skipped""#, "tests/test_skipped.py"),
        (r#"classname="v1.2.spec.case" name="t" file="v1.2/spec.py""#, "v1.2/spec.py::case::t"),
        (r#"classname="test_b.TestB" name="t" file="base.py""#, "test_b.py::TestB::t"),
    ] {
        assert_eq!(search(suite("pytest", &[test])).labels(), [id]);
    }
    let unclear = suite("pytest", &[r#"classname="spec.case" name="t""#]);
    search(&unclear).assert_refused(&["\"spec.case.t\"", "--collect-only"]);
    assert_eq!(search(&unclear).label_column("label").labels(), ["spec.case.t"]);
}

#[test]
fn what_is_wrong_in_xml_is_named_with_its_line() {
    let entities =
        r#"?><!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "c.txt">]>"#;
    for (xml, words) in [
        (JUNIT.replace("</testsuites>", ""), ["line 9", "cut short"]),
        (JUNIT.replace("</failure>", ""), ["line 6", "JUnit XML"]),
        (JUNIT.replace(r#"time="0""#, ""), ["line 8", "the price is empty"]),
        (JUNIT.replace("?>", entities).replace("&lt;", "&b;"), ["line 4", "entity"]),
        (JUNIT.replace("?>", entities).replace("&lt;", "&c;"), ["line 4", "entity"]),
        ("<?xml version=\"1.0\"?>\n<project/>".into(), ["line 2", "no <testcase>"]),
        ("<testsuite>".repeat(100_000), ["line 1", "too deep"]),
    ] {
        plan(xml).assert_refused(&words);
    }
}

use super::*;

/// The value and the unit's symbol.
fn read(selector: Selector, output: &str) -> Result<(f64, String), MeasurementError> {
    let Measurement { value, unit } = selector.find(output)?.measurement;
    Ok((value, unit.into()))
}

fn matched(pattern: &str, output: &str) -> Result<(f64, String), MeasurementError> {
    read(Selector::Pattern(&pattern.parse().unwrap()), output)
}

#[test]
fn the_last_number_is_read_as_people_print_it() {
    for (output, value, unit) in [
        ("3 runs\nscore: 41.5\ndone\n", 41.5, ""),
        ("delta -1.5e3.", -1500.0, ""),
        ("run-3", 3.0, ""),
        ("ratio .25", 0.25, ""),
        ("1,234,567.5 ops", 1_234_567.5, "ops"),
        ("\x1b[1m7\x1b[0m\r\n", 7.0, ""),
        ("18 on x86_64 at p99", 18.0, ""),
        ("18 p99", 18.0, ""),
        ("4 information", 4.0, "information"),
        ("count:5", 5.0, ""),
        ("took 250ms", 0.25, "s"),
        ("took 12.5 µs", 12.5e-6, "s"),
        ("990 ps", 990e-12, "s"),
        ("1,500 ns/iter", 1.5e-6, "s"),
        ("real\t1m2.500s", 62.5, "s"),
        ("1h2m3s", 3723.0, "s"),
        ("1min 3s", 63.0, "s"),
        ("5m 2m", 120.0, "s"),
        ("elapsed 1:02.5", 62.5, "s"),
        ("5m 990 MB", 990e6, "B"),
        ("1.5GiB", 1_610_612_736.0, "B"),
        ("2 kB/ms", 2e6, "B/s"),
        ("3 m/s", 3.0, "m/s"),
        ("1.2M", 1.2, "M"),
    ] {
        assert_eq!(read(Selector::Auto, output), Ok((value, unit.into())), "{output}");
    }
}

#[test]
fn what_is_not_a_number_is_never_passed_over() {
    for last in ["nan", "-NaN", "inf", "1e999", "1.2.3", "12,5", "0,125", "1.5,250"] {
        let refusal = MeasurementError::NotANumber(last.into());
        assert_eq!(read(Selector::Auto, &format!("run 1\nepoch 3 {last}\n")), Err(refusal));
    }
    assert_eq!(read(Selector::Auto, "done"), Err(MeasurementError::NoNumber));
}

#[test]
fn a_pattern_takes_the_first_group_of_the_last_match_and_the_unit_beside_it() {
    let output = "mean 9 ms of 3\nmean 12.5 ms of 4\nerror n/a\nscore 7 ok\npower 8 mW\n";
    for (pattern, value, unit) in [
        (r"^mean (\S+ \w+) of (\d)$", 0.0125, "s"),
        (r"mean ([\d.]+)", 0.0125, "s"),
        (r"mean ([\d.]+) m?s", 0.0125, "s"),
        (r"mean \d+", 0.012, "s"),
        (r"score (\d+)", 7.0, "ok"),
        (r"score (\d+) \w+", 7.0, ""),
        (r"power (\d+) \w+", 8.0, "mW"),
    ] {
        assert_eq!(matched(pattern, output), Ok((value, unit.into())), "{pattern}");
    }
    assert_eq!(matched("median (.*)", output), Err(MeasurementError::NoMatch));
    assert_eq!(matched("error (.*)", output), Err(MeasurementError::NotANumber("n/a".into())));
}

/// Written after criterion's manual. The files in `samples` are what the other tools printed.
const CRITERION: &str = "\
Benchmarking parse/small: Collecting 100 samples in estimated 5.0012 s (81k iterations)
parse/small             time:   [985.12 ps 990.50 ps 1.0021 ns]
                        thrpt:  [1.8588 GiB/s 1.8805 GiB/s 1.8908 GiB/s]
                 change:
                        time:   [-1.2000% +0.3000% +1.9000%] (p = 0.71 > 0.05)
parse/a rather long name
                        time:   [1.2001 ms 1.2500 ms 1.3003 ms]
Found 3 outliers among 100 measurements (3.00%)
";
const CRITERION_MESSAGES: &str = r#"{"reason":"benchmark-complete","id":"parse","unit":"ns","typical":{"estimate":250.0,"lower_bound":240.0,"unit":"ns"}}
{"reason":"group-complete","group_name":"parse","benchmarks":["parse"]}"#;
const CRITERION_ESTIMATES: &str =
    r#"{"mean":{"point_estimate":300.0,"standard_error":2.0},"slope":null}"#;

#[test]
fn each_tools_report_gives_its_time() {
    let (google, pytest) = ("Google Benchmark", "pytest-benchmark");
    for (tool, report, name, seconds) in [
        ("hyperfine", include_str!("samples/hyperfine.txt"), "", 21.4e-3),
        ("hyperfine", include_str!("samples/hyperfine-once.txt"), "", 35.1e-3),
        ("hyperfine", include_str!("samples/hyperfine-two.txt"), "sleep 0.02", 31.8e-3),
        ("hyperfine", include_str!("samples/hyperfine.json"), "", 21.423396e-3),
        ("criterion", CRITERION, "parse/small", 990.5e-12),
        ("criterion", CRITERION, "parse/a rather long name", 1.25e-3),
        ("criterion", CRITERION_MESSAGES, "", 250e-9),
        ("criterion", CRITERION_ESTIMATES, "", 300e-9),
        ("cargo bench", include_str!("samples/cargo.txt"), "sum", 64_842.82e-9),
        ("cargo bench", include_str!("samples/cargo.txt"), "big::copy", 291.06e-9),
        ("cargo bench", include_str!("samples/cargo.json"), "", 65_721.23e-9),
        ("go test", include_str!("samples/go.txt"), "", 104.4e-9),
        ("go test", include_str!("samples/go-two.txt"), "BenchmarkJob", 80.5e-9),
        ("go test", include_str!("samples/go-two.txt"), "Loud/n=1", 207.6e-9),
        ("go test", include_str!("samples/go.json"), "", 89.14e-9),
        (google, include_str!("samples/google.txt"), "BM_Sum/90000", 1.27e-3),
        (google, include_str!("samples/google-repeated.txt"), "", 141e-9),
        (google, include_str!("samples/google.json"), "BM_Sum/8", 96.20296e-9),
        (pytest, include_str!("samples/pytest.txt"), "", 8_796.733_7e-6),
        (pytest, include_str!("samples/pytest-two.txt"), "test_sort[a b]", 708.1795e-9),
        (pytest, include_str!("samples/pytest-compared.txt"), "", 11_398.317e-6),
        (pytest, include_str!("samples/pytest.json"), "test_sum", 8_796.733_7e-6),
    ] {
        let selector = if name.is_empty() { Selector::Auto } else { Selector::Name(name) };
        let among_others = format!("Compiling 3 of 4\n{{ not JSON\n{report}\ndone in 9 s\n");
        for output in [report, &among_others, &report.replace('\n', "\r\n")] {
            let Found { measurement, tool: found, .. } = selector.find(output).expect(output);
            assert_eq!((found, measurement.unit), (Some(tool), MeasureUnit::Seconds), "{output}");
            assert!(
                (measurement.value / seconds - 1.0).abs() < 1e-6,
                "{}: {output}",
                measurement.value
            );
        }
    }
}

#[test]
fn several_benchmarks_are_listed_and_never_chosen_among() {
    let (report, names) =
        (include_str!("samples/cargo.txt"), vec!["big::copy".into(), "sum".into()]);
    assert_eq!(read(Selector::Auto, report), Err(MeasurementError::Several(names.clone())));
    assert_eq!(read(Selector::Name("copy"), report), Err(MeasurementError::NoSuchBenchmark(names)));
    assert_eq!(read(Selector::Name("sum"), "sum 5"), Err(MeasurementError::NoReport));

    let packages = "pkg: a\nBenchmarkJob-2 9 5 ns/op\npkg: b\nBenchmarkJob-2 9 7 ns/op\n";
    assert!(matches!(read(Selector::Name("Job"), packages), Err(MeasurementError::Several(_))));
    assert_eq!(read(Selector::Name("b.BenchmarkJob-2"), packages), Ok((7e-9, "s".into())));
}

#[test]
fn a_measurement_is_written_with_the_digits_that_matter() {
    for (typed, shown) in [
        ("1042", "1042"),
        ("-0.5", "-0.500"),
        ("12.1ms", "12.1 ms"),
        ("120.95 s", "120.95 s"),
        ("0.123456789012 s", "123.5 ms"),
        ("1010 MB", "1.01 GB"),
        ("0 ms", "0 s"),
        ("7 ops/s", "7 ops/s"),
    ] {
        assert_eq!(typed.parse::<Measurement>().unwrap().to_string(), shown);
    }
    for typed in ["", "nan", "about 5", "5 ms or so", "1.2.3"] {
        assert!(typed.parse::<Measurement>().is_err(), "{typed}");
    }
    for (levels, shown) in [
        ([0.0121, 0.014], ["12.1 ms", "14.0 ms"]),
        ([120.9, 121.2], ["120.9 s", "121.2 s"]),
        ([1.000_01, 1.000_04], ["1.00001 s", "1.00004 s"]),
        ([2.0, 2.0], ["2.00 s", "2.00 s"]),
    ] {
        assert_eq!(Measurement::contrast(levels, &MeasureUnit::Seconds), shown);
    }
}

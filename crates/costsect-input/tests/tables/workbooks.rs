//! Workbooks.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};

use crate::{assert_read, assert_read_with_warning, plan};

fn workbook(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    sheets.into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
    workbook.save_to_buffer().unwrap()
}

/// A title, and a table from B3 with the labels `a` to `c`.
fn sheet(heading: &str, prices: [f64; 3], format: &str) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet
        .write(0, 0, "Timings\nof \"March\"")
        .unwrap()
        .write_row(2, 1, ["Test name", heading])
        .unwrap();
    sheet.write_column(3, 1, ["a", "b", "c"]).unwrap();
    sheet.write_column_with_format(3, 2, prices, &Format::new().set_num_format(format)).unwrap();
    sheet
}

#[test]
fn a_sheet_is_read_like_csv() {
    assert_read(workbook([sheet("cost", [1.234, 1234.0, 0.0], "#,##0")]), "a=1.234 b=1234 c=0");
    assert_read(workbook([sheet("Duration (min)", [1.5, 2.0, 3.0], "0.0")]), "a=90 b=120 c=180");
}

#[test]
fn a_cell_formatted_as_a_time_is_a_duration() {
    for format in ["hh:mm:ss", "[h]:mm", "mm:ss.0"] {
        let days = [10.0 / 1_440.0, 1.5 / 86_400.0, 1.25];
        assert_read(workbook([sheet("Duration (min)", days, format)]), "a=600 b=1.5 c=108000");
    }
}

#[test]
fn text_formulas_and_dates_are_read_as_they_show() {
    let mut sheet = sheet("cost", [1.0; 3], "0");
    sheet.write(3, 2, "1m30s").unwrap().write(4, 2, Formula::new("=2*4").set_result("8")).unwrap();
    let (date, format) =
        (ExcelDateTime::from_ymd(2024, 3, 1).unwrap(), Format::new().set_num_format("d mmm yy"));
    sheet.write_with_format(3, 1, &date, &format).unwrap().write(4, 1, "tab\t\"b\"").unwrap();
    assert_read(workbook([sheet]), "2024-03-01=90 tab\t\"b\"=8 c=1");
}

#[test]
fn a_fault_is_named_by_its_row() {
    plan(workbook([sheet("cost", [1.0, -2.0, 3.0], "0")]))
        .assert_refused(&["row 5, column 3", "negative"]);
    plan(workbook([sheet("cost", [45_352.0; 3], "d/m/yy")]))
        .assert_refused(&["row 4", "2024-03-01"]);
    let mut stray = sheet("cost", [1.0; 3], "0");
    stray.write(1_048_575, 16_383, "oops").unwrap();
    plan(workbook([stray])).assert_refused(&["row 1048576, column 16384"]);
    plan(workbook([Worksheet::new()])).assert_refused(&["no rows"]);
}

#[test]
fn the_limit_on_size_holds_for_the_unpacked_workbook() {
    let mut book = workbook([sheet("cost", [1.0; 3], "0")]);
    // The unpacked size of a part is 24 bytes into its entry in the directory.
    let size = 24 + book.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    book[size..size + 4].copy_from_slice(&3_000_000_000u32.to_le_bytes());
    plan(book).assert_refused(&["limit of 2 GiB"]);
}

#[test]
fn the_only_sheet_with_amounts_is_read_unless_one_is_named() {
    let with_cover = |tables: &[f64]| {
        let mut cover = Worksheet::new();
        cover.write(0, 0, "Read me").unwrap();
        workbook([cover].into_iter().chain(tables.iter().map(|&it| sheet("cost", [it; 3], "0"))))
    };
    assert_read_with_warning(with_cover(&[1.0]), "a=1 b=1 c=1", "\"Sheet2\" is read");
    let book = with_cover(&[1.0, 2.0]);
    plan(&book).assert_refused(&["ChooseSheet", "Sheet3"]);
    let named = |name: &str| plan(&book).with(|it| it.sheet = Some(name.into()));
    assert_eq!(named("sheet3").read(), ("a=2 b=2 c=2".into(), String::new()));
    named("March").assert_refused(&["no sheet \"March\"", "\"Sheet3\""]);
}

#[test]
fn a_number_keeps_the_zeros_and_the_unit_that_it_shows() {
    let mut sheet = sheet("cost", [1.0, 2.5, 3.0], "0\" min\"");
    let labels = [(1.1, "0.00"), (7.0, "000"), (1.1 + 0.1, "General")];
    for (row, (label, format)) in (3..).zip(labels) {
        sheet.write_with_format(row, 1, label, &Format::new().set_num_format(format)).unwrap();
    }
    assert_read(workbook([sheet]), "1.10=60 007=150 1.2=180");
}

/// As openpyxl writes its formulas.
fn without_values(workbook: Vec<u8>) -> Vec<u8> {
    let mut from = zip::ZipArchive::new(Cursor::new(workbook)).unwrap();
    let mut to = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..from.len() {
        let part = from.by_index(index).unwrap();
        to.start_file(part.name().unwrap(), zip::write::SimpleFileOptions::default()).unwrap();
        let xml = std::io::read_to_string(part).unwrap().replace("</f><v>0</v>", "</f><v></v>");
        to.write_all(xml.as_bytes()).unwrap();
    }
    to.finish().unwrap().into_inner()
}

#[test]
fn a_cell_that_only_seems_empty_is_refused() {
    let mut merged = sheet("cost", [1.0; 3], "0");
    merged.merge_range(0, 0, 0, 2, "Timings", &Format::new()).unwrap();
    merged.merge_range(4, 2, 5, 2, "5", &Format::new()).unwrap();
    plan(workbook([merged])).cost("9").assert_refused(&["row 6, column 3", "merged"]);

    let with_formula = |column, result| {
        let mut sheet = sheet("cost", [1.0; 3], "0");
        sheet.set_formula_result_default(result).write(2, 3, "notes").unwrap();
        sheet.write(4, column, Formula::new("=C4*2")).unwrap();
        workbook([sheet])
    };
    plan(without_values(with_formula(2, "0")))
        .cost("9")
        .assert_refused(&["row 5", "no stored value"]);
    assert_read(without_values(with_formula(3, "0")), "a=1 b=1 c=1");
    plan(with_formula(2, "0")).assert_refused(&["row 5", "every formula gives 0"]);
}

#[test]
fn text_does_not_change_what_a_number_means() {
    let mut sheet = sheet("cost", [1.234; 3], "General");
    sheet.write(3, 2, "0,5").unwrap();
    plan(workbook([sheet])).assert_refused(&["row 4", "one mark"]);
}

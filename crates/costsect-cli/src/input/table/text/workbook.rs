//! A sheet of an `.xlsx` workbook, as text with tabs between its cells.

use std::fmt::Display;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use costsect::Problem;

use super::MAX_COLUMNS;
use crate::input::number::{Amount, Notation};
use crate::input::table::{Read, Reading, file, quoted};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The sheet that was named, or else the first visible one, passing over any cover sheet.
pub fn to_text(bytes: &[u8], reading: &mut Reading) -> Read<String> {
    if unpacked_size(bytes).map_err(damaged)? > file::MAX_BYTES as u128 {
        return Err(file::too_large());
    }
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let names = sheets.iter().map(|sheet| quoted(&sheet.name)).collect::<Vec<_>>().join(", ");
    let mark = reading.args.decimal_mark;
    if let Some(wanted) = &reading.args.sheet {
        let found = sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        let missing =
            || format!("there is no sheet {}: give --sheet one of {names}", quoted(wanted));
        return sheet_text(&mut workbook, &found.ok_or_else(missing)?.name, mark);
    }
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
    let mut filled: Vec<_> =
        sheets.iter().map(|sheet| (contents(&mut workbook, &sheet.name), &sheet.name)).collect();
    filled.retain(|&(contents, _)| contents != Contents::Nothing);
    let Some(&(_, chosen)) = filled.iter().min_by_key(|(contents, _)| contents) else {
        return Ok(String::new());
    };
    if filled.len() > 1 {
        let chosen = quoted(chosen);
        reading.warnings.push(format!("the sheet {chosen} is read: --sheet chooses among {names}"));
    }
    sheet_text(&mut workbook, chosen, mark)
}

fn unpacked_size(bytes: &[u8]) -> zip::result::ZipResult<u128> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    (0..archive.len()).map(|part| Ok(u128::from(archive.by_index_raw(part)?.size()))).sum()
}

/// From the likeliest to be the table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Contents {
    Amounts,
    Text,
    Nothing,
}

/// A damaged sheet has amounts, so that reading it reports the damage.
fn contents(workbook: &mut Workbook, sheet: &str) -> Contents {
    let Ok(mut cells) = workbook.worksheet_cells_reader(sheet) else { return Contents::Amounts };
    let (mut contents, mut amounts) = (Contents::Nothing, 0);
    while amounts < 2 {
        let text = match cells.next_cell() {
            Ok(Some(cell)) => cell_text(cell.get_value(), None),
            Ok(None) => return contents,
            Err(_) => break,
        };
        if let Some(text) = text {
            contents = Contents::Text;
            amounts += usize::from(Amount::parse(text.trim_matches('"'), Notation::Point).is_ok());
        }
    }
    Contents::Amounts
}

/// Cells are streamed: one stray cell in a far corner would make a grid of billions.
fn sheet_text(workbook: &mut Workbook, sheet: &str, mark: Option<Notation>) -> Read<String> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut text, mut last) = (String::new(), None);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let Some(content) = cell_text(cell.get_value(), mark) else { continue };
        let (row, column) = cell.get_position();
        if last >= Some((row, column))
            || u64::from(row) > Problem::MAX_LISTED
            || column as usize >= MAX_COLUMNS
        {
            return Err(damaged("a cell is out of place"));
        }
        let (last_row, last_column) = last.replace((row, column)).unwrap_or_default();
        let tabs = if row == last_row { column - last_column } else { column };
        text.extend(std::iter::repeat_n('\n', (row - last_row) as usize));
        text.extend(std::iter::repeat_n('\t', tabs as usize));
        text.push_str(&content);
        if text.len() > file::MAX_BYTES {
            return Err(file::too_large());
        }
    }
    Ok(text)
}

fn cell_text(value: &DataRef, mark: Option<Notation>) -> Option<String> {
    let in_quotes = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    let number =
        |text: String| if mark == Some(Notation::Comma) { text.replace('.', ",") } else { text };
    Some(match value {
        DataRef::Empty | DataRef::SharedString("") => return None,
        DataRef::String(text) if text.is_empty() => return None,
        DataRef::Int(whole) => whole.to_string(),
        DataRef::Float(double) => number(double.to_string()),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(time) => number(time_text(time)),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => in_quotes(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            in_quotes(text)
        }
    })
}

/// Excel counts days from 1900, so a time in that year is a duration.
fn time_text(time: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_465.0;
    let days = time.as_f64();
    if time.is_duration() || days < 366.0 {
        return format!("{}s", (days * 86_400e6).round() / 1e6);
    }
    match (days <= LAST_DAY).then(|| time.to_ymd_hms_milli()) {
        Some((year, month, day, 0, 0, 0, _)) => format!("{year}-{month:02}-{day:02}"),
        Some((year, month, day, hour, minute, second, _)) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        None => "#####".into(),
    }
}

fn damaged(cause: impl Display) -> String {
    format!("this cannot be read as an .xlsx workbook ({cause}): save it as .xlsx again, or as CSV")
}

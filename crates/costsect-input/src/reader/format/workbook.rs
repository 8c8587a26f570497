//! A sheet of an `.xlsx` workbook.

use std::fmt::Display;
use std::io::{Cursor, Read as _};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use memchr::memmem;

use super::sheet::Sheet;
use crate::error::Message;
use crate::escape::quoted;
use crate::hint::Hint;
use crate::number::{Amount, CURRENCIES, Notation, TimeUnit};
use crate::reader::limits::{MAX_BYTES, MAX_COLUMNS, MAX_ROWS, TOO_LARGE};
use crate::reader::options::{Context, Parsed};

pub const MAGIC: &[u8] = b"PK\x03\x04";

const UNCALCULATED: &str =
    "the formula has no stored value: open the workbook in a spreadsheet, and save it again";
const ALL_ZERO: &str = "every formula gives 0 or nothing, as if none was ever calculated: open the \
                        workbook in a spreadsheet and save it again, or type the value";
const MERGED: &str = "the cell is merged with another: unmerge them, and give each its own value";

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], context: &mut Context) -> Parsed<Sheet> {
    let [has_formulas, has_merges] = inspect(bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheet = Sheet::of("row");
    let Some(name) = choose(&mut workbook, context)? else { return Ok(sheet) };
    if has_formulas {
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
        let (mut zeros, mut others) = (Vec::new(), 0);
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
            match cell.formula.and(Some(cell.value)) {
                Some(DataRef::Empty) => {
                    _ = sheet.defects.insert((column, row), (row, UNCALCULATED));
                }
                Some(value) if value == 0.0 || value == "" => zeros.push((column, row)),
                value => others += usize::from(value.is_some()),
            }
        }
        // Some programs store a zero or nothing in place of each value.
        if others == 0 {
            sheet.defects.extend(zeros.into_iter().map(|cell| (cell, (cell.1, ALL_ZERO))));
        }
    }
    // Cells are streamed: one stray cell in a far corner would make a grid of billions.
    let mut cells = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let (row, column) = (cell.get_position().0 as usize, cell.get_position().1 as usize);
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let code = format.map_or("", |format| &format.format_code);
        let text = match shown(cell.get_value(), code, context.options.decimal_mark) {
            _ if sheet.defects.contains_key(&(column, row)) => "#N/A".into(),
            text if text.is_empty() => continue,
            _ if row + 1 < sheet.len() => return Err(damaged("a cell is out of place")),
            text => text,
        };
        (sheet.len()..=row).try_for_each(|_| sheet.start_row(0))?;
        sheet.put(column, &text)?;
    }
    drop(cells);
    let merges = has_merges.then(|| workbook.merge_cells_by_sheet_name(&name));
    for merge in merges.transpose().map_err(damaged)?.unwrap_or_default() {
        let (top, left) = (merge.start.0 as usize, merge.start.1 as usize);
        for column in left..=MAX_COLUMNS.min(merge.end.1 as usize) {
            let first = top + usize::from(column == left);
            sheet.defects.entry((column, first)).or_insert((merge.end.0 as usize, MERGED));
        }
        if sheet.defects.len() > MAX_ROWS {
            return Err(damaged("too many cells are merged"));
        }
    }
    Ok(sheet)
}

/// Checks the size, and tells whether any sheet has formulas, or merged cells. Each takes
/// `calamine` a pass of its own, which is far slower than this one.
fn inspect(bytes: &[u8]) -> Parsed<[bool; 2]> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let sizes = (0..archive.len()).map(|part| Ok(archive.by_index_raw(part)?.size() as u128));
    if sizes.sum::<zip::result::ZipResult<u128>>().map_err(damaged)? > MAX_BYTES as u128 {
        return Err(TOO_LARGE.into());
    }
    let (mut found, mut xml) = ([false; 2], Vec::new());
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = part.size();
        xml.clear();
        part.take(size).read_to_end(&mut xml).map_err(damaged)?;
        let has = |tag: &str| memmem::find(&xml, tag.as_bytes()).is_some();
        found = [found[0] || has("/f>") || has(":f>"), found[1] || has("mergeCell ")];
    }
    Ok(found)
}

/// The sheet that was named, or else the only visible one that holds amounts, or anything.
fn choose(workbook: &mut Workbook, context: &mut Context) -> Parsed<Option<String>> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let hint = || Hint::ChooseSheet(sheets.iter().map(|sheet| sheet.name.clone()).collect());
    if let Some(wanted) = &context.options.sheet {
        let found = sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        let missing =
            Message::new(format_args!("there is no sheet {}", quoted(wanted))).hint(hint());
        return Ok(Some(found.ok_or(missing)?.name.clone()));
    }
    let visible = sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let filled: Vec<_> =
        visible.filter_map(|sheet| Some((has_amounts(workbook, &sheet.name)?, sheet))).collect();
    let Some(&(is_priced, chosen)) = filled.iter().min_by_key(|(is_priced, _)| !is_priced) else {
        return Ok(None);
    };
    if filled.iter().filter(|other| other.0 == is_priced).count() > 1 {
        let text = format!("the table could be the sheet {}, or another", quoted(&chosen.name));
        context.refuse_guess(Message::new(text).hint(hint()))?;
    } else if filled.len() > 1 {
        let text =
            format!("the sheet {} is read, as the only one with amounts", quoted(&chosen.name));
        context.warnings.push(Message::new(text).hint(hint()));
    }
    Ok(Some(chosen.name.clone()))
}

/// `None` for an empty sheet. A damaged one has amounts, so that reading it reports the damage.
fn has_amounts(workbook: &mut Workbook, sheet: &str) -> Option<bool> {
    let Ok(mut cells) = workbook.worksheet_cells_reader(sheet) else { return Some(true) };
    let (mut is_filled, mut amounts) = (false, 0);
    while let (..2, Ok(cell)) = (amounts, cells.next_cell()) {
        let Some(cell) = cell else { return is_filled.then_some(false) };
        let text = shown(cell.get_value(), "", None);
        is_filled |= !text.is_empty();
        amounts += usize::from(Amount::parse(&text, Notation::Point).is_ok());
    }
    Some(true)
}

fn shown(value: &DataRef, format: &str, mark: Option<Notation>) -> String {
    let number =
        |text: String| if mark == Some(Notation::Comma) { text.replace('.', ",") } else { text };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(whole) => whole.to_string(),
        DataRef::Float(double) => number(number_text(*double, format)),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(time) => number(time_text(time)),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => text.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
    }
}

/// A number with the zeros and the unit of its format, as in `1.10` or `5 min`, but with none of
/// its digits rounded away.
fn number_text(double: f64, format: &str) -> String {
    let format = format.split(';').next().unwrap_or_default().replace("[$", "[");
    let (mut pattern, mut unit) = (String::new(), String::new());
    for (index, part) in format.split(['"', '[', ']']).enumerate() {
        // A lone m is as likely to stand for millions.
        let is_time = index % 2 == 1
            && part.trim().to_lowercase() != "m"
            && TimeUnit::named(part.trim()).is_some();
        unit.extend(part.chars().filter(|c| is_time || CURRENCIES.contains(c)));
        pattern += if index % 2 == 0 { part } else { "" };
    }
    let is_percent = pattern.contains('%');
    let mut text = double.to_string();
    if is_percent {
        (text, unit) = (format!("{text}e2").parse().unwrap_or(double).to_string(), "%".into());
    }
    // A spreadsheet shows 15 digits, and so 1.2 where a series has come to 1.2000000000000002.
    let rounded = |text: &str| format!("{:.14e}", text.parse::<f64>().ok()?).parse::<f64>().ok();
    let short = Some(&text).filter(|text| text.len() > 16).and_then(|text| rounded(text));
    let text =
        short.map(|short| short.to_string()).filter(|short| short.len() < 12).unwrap_or(text);
    let zeros = |side| {
        pattern.split(['.', 'E']).nth(side).map_or(0, |part: &str| part.matches('0').count())
    };
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let is_plain = double >= 0.0 && !pattern.contains('E');
    let (width, decimals) = if is_plain { (zeros(0), zeros(1)) } else { (0, 0) };
    let point = if fraction.len() + decimals > 0 { "." } else { "" };
    format!("{whole:0>0$}{point}{fraction:0<1$}{unit}", width.min(30), decimals.min(30))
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

fn damaged(cause: impl Display) -> Message {
    format!("this cannot be read as an .xlsx workbook ({cause}): save it as .xlsx again, or as CSV")
        .into()
}

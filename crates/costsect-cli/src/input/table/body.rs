//! Reading the rows below the header, in pieces side by side if there are many.

use std::ops::Range;

use costsect::Problem;
use rayon::prelude::*;

use super::cells::Cells;
use super::layout::Layout;
use super::text::{Row, Text};
use super::{Quantity, Read, Reading, Table, file, marks, total};

/// Fewer bytes than this are not worth a thread.
const LEAST_PIECE: usize = if cfg!(test) { 16 } else { 1 << 18 };

pub fn read(text: Text, layout: &Layout, reading: &mut Reading) -> Read<Table> {
    let notation = marks::detect(&text, layout, reading)?;
    let cells =
        Cells { text: &text, layout, role: reading.role, formulas: reading.formulas, notation };
    let Piece { mut table, last_row, first_gap, .. } = read_pieces(&cells)?;
    if let Some(offset) = first_gap.filter(|_| layout.width == 1 && layout.label.is_none()) {
        let place = text.place(offset);
        reading.warnings.push(format!(
            "{place} holds no price and is skipped: if one is missing there, fill it in"
        ));
    }
    let last_label =
        layout.label.filter(|_| table.row_count > 0).map(|column| last_row.cell(column).text);
    if let Some(remark) = last_label.and_then(|label| total::drop_from(&mut table, label)) {
        reading.warnings.push(format!("{} {remark}", text.place(last_row.offset)));
    }
    Ok(table)
}

/// Some whole rows.
#[derive(Default)]
struct Piece<'a> {
    table: Table,
    /// Where the next piece must start.
    end: usize,
    /// Where the first row starts.
    first_row: usize,
    last_row: Row<'a>,
    /// The first line that is skipped between two rows.
    first_gap: Option<usize>,
}

fn read_pieces<'a>(cells: &Cells<'a>) -> Read<Piece<'a>> {
    let all = cells.layout.start..cells.text.len();
    if all.len() < 2 * LEAST_PIECE {
        return Piece::read(cells, all);
    }
    let count = rayon::current_num_threads().min(all.len() / LEAST_PIECE);
    let bound = |index| match index {
        0 => all.start,
        _ if index == count => all.end,
        _ => cells.text.next_line(all.start + all.len() / count * index),
    };
    let spans: Vec<_> = (0..count).map(|index| bound(index)..bound(index + 1)).collect();
    let pieces: Vec<_> = spans.par_iter().map(|span| Piece::read(cells, span.clone())).collect();

    let mut whole = Piece { end: all.start, ..Piece::default() };
    for (span, piece) in spans.into_iter().zip(pieces) {
        // A piece that started within a quoted cell is read again.
        let piece =
            if span.start == whole.end { piece } else { Piece::read(cells, whole.end..span.end) };
        whole.append(piece?)?;
    }
    Ok(whole)
}

impl<'a> Piece<'a> {
    /// Reads the rows that start within `span`.
    fn read(cells: &Cells<'a>, span: Range<usize>) -> Read<Piece<'a>> {
        let (mut rows, mut row) = (cells.text.rows(span), Row::default());
        let (mut piece, mut last) = (Piece::default(), 0..0);
        while rows.read(&mut row)? {
            if cells.is_aside(&row) {
                continue;
            }
            match piece.table.row_count as u64 {
                0 => piece.first_row = row.offset,
                Problem::MAX_LISTED => return Err(file::too_many_rows()),
                _ if last.end < row.offset => piece.first_gap = piece.first_gap.or(Some(last.end)),
                _ => {}
            }
            cells.add(&row, &mut piece.table)?;
            last = row.offset..row.end;
        }
        piece.end = rows.offset();
        cells.text.rows(last).read(&mut piece.last_row)?;
        Ok(piece)
    }

    fn append(&mut self, mut later: Piece<'a>) -> Read<()> {
        self.end = later.end;
        if self.table.row_count == 0 {
            *self = later;
        } else if later.table.row_count > 0 {
            self.table.row_count += later.table.row_count;
            if self.table.row_count as u64 > Problem::MAX_LISTED {
                return Err(file::too_many_rows());
            }
            for quantity in Quantity::ALL {
                self.table.amounts[quantity]
                    .append(std::mem::take(&mut later.table.amounts[quantity]));
            }
            later.table.labels.iter().for_each(|label| self.table.labels.push(label));
            let between = Some(self.last_row.end).filter(|&end| end < later.first_row);
            self.first_gap = self.first_gap.or(between).or(later.first_gap);
            self.last_row = later.last_row;
        }
        Ok(())
    }
}

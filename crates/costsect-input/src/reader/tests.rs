use proptest::prelude::*;

use super::*;
use crate::{Amounts, Quantity, seeded};

/// Each row as `label=price`, or the fault.
fn rows(text: &str, role: Role, cost: Option<&str>) -> std::result::Result<Vec<String>, String> {
    let formulas = Formulas { cost: cost.map(|cost| cost.parse().unwrap()), ..Formulas::default() };
    let table = TableOptions::default().parse("test", text, role, &formulas, &mut Vec::new());
    let table = table.map_err(|error| error.to_string())?;
    let row = |row| {
        let price = table.amounts[Quantity::Cost].get(row).map(String::from).unwrap_or_default();
        format!("{}={price}", table.labels.get(row as u64 + 1).unwrap_or_default())
    };
    Ok((0..table.row_count).map(row).collect())
}

#[test]
fn a_search_keeps_labels_as_they_are_written() {
    for (text, expected) in [
        ("1.9\n1.10\n007\n", "1.9= 1.10= 007="),
        ("version\n1.0\n2.0\n", "1.0= 2.0="),
        ("My releases\n\nVersion\n1.0\n2.0\n", "1.0= 2.0="),
        ("# oldest first\nstep one\ntest\n#12\n", "step one= test= #12="),
        ("fix a, b\nadd c\nadd d\n", "fix a, b= add c= add d="),
        ("1,5\n2,7\n", "1=5 2=7"),
        ("released,time,version\nyes,2024-01-02 10:00,1.0\nno,2024-02-03 11:00,1.1\n", "1.0= 1.1="),
        ("1.0\n1.1\n1.2,1m\n1.3,\n", "1.0= 1.1= 1.2=60s 1.3="),
        ("label,cost\na\nb\nc\n", "a= b= c="),
    ] {
        assert_eq!(rows(text, Role::Labels, Some("1")).unwrap().join(" "), expected, "{text}");
    }
    assert!(
        rows("a,1\n,2\n", Role::Labels, None)
            .unwrap_err()
            .contains("line 2, column 1: the label is empty")
    );
}

#[test]
fn a_hash_of_digits_is_no_price() {
    for (text, expected) in [
        ("1234567,60\n12e4567,1m\n", "1234567=60s 12e4567=60s"),
        ("1234567,5", "1234567=5"),
        ("commit,cost\nv1.0,2\n", "v1.0=2"),
        ("abcdef1 90s\n0123456 1h\n", "abcdef1=90s 0123456=3600s"),
        ("commit,cost\n", ""),
        ("\n", ""),
    ] {
        assert_eq!(rows(text, Role::Commits, None).unwrap().join(" "), expected, "{text}");
    }
    assert!(
        rows("1234567\nabcdef1\n", Role::Commits, None)
            .unwrap_err()
            .contains("no column of prices")
    );
}

#[test]
fn amounts_are_stored_without_loss() {
    let text = "cost,weight\n0.1234567890123456789012,1\n1m,1e-50\n";
    let table = TableOptions::default()
        .parse("test", text, Role::Prices, &Formulas::default(), &mut Vec::new())
        .unwrap();
    let spread = table.amounts.select([Some(1), None, Some(0)].into_iter());
    let stored = serde_json::to_string(&spread).unwrap();
    assert_eq!(
        stored,
        r#"{"cost":["60s",null,"0.1234567890123456789012s"],"weight":["1e-50",null,"1"]}"#
    );
    assert_eq!(serde_json::from_str::<Amounts>(&stored).unwrap(), spread);
}

/// In tests a piece is a few bytes long, so that these tables have several.
#[test]
fn pieces_are_joined_as_if_one_thread_had_read_them() {
    let priced =
        |last| rows(&format!("a,$1\n{}z,{last}\n", "b,2\n".repeat(20)), Role::Prices, None);
    assert_eq!(priced("$3").unwrap().len(), 22);
    assert!(
        priced("€3").unwrap_err().contains("\"€3\" in line 22 does not mix with \"$1\" in line 1")
    );
    for gap in 1..30 {
        let (text, mut warnings) =
            (format!("{}\n{}", "1\n".repeat(gap), "2\n".repeat(30 - gap)), Vec::new());
        let table = TableOptions::default().parse(
            "",
            text,
            Role::Prices,
            &Formulas::default(),
            &mut warnings,
        );
        assert_eq!(table.unwrap().row_count, 30);
        assert!(warnings[0].text.contains(&format!("line {} holds no price", gap + 1)));
    }
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn whatever_the_csv_crate_writes_is_read_back(
        table in prop::collection::vec(("[a-z][a-z0-9\",;|\t\r\n é]{0,12}[a-z\"]", 0..100_000u32), 1..30),
        separator in prop::sample::select(&b",;\t|"[..]),
        ending in prop::sample::select(&[csv::Terminator::CRLF, csv::Terminator::Any(b'\n')][..]),
        quoting in prop::sample::select(&[csv::QuoteStyle::Always, csv::QuoteStyle::Necessary][..]),
    ) {
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder.delimiter(separator).terminator(ending).quote_style(quoting).from_writer(Vec::new());
        writer.write_record(["label", "cost"]).unwrap();
        let mut expected = Vec::new();
        for (label, cents) in table {
            let price = (f64::from(cents) / 100.0).to_string();
            writer.write_record([&label, &price]).unwrap();
            expected.push(format!("{label}={price}"));
        }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        prop_assert_eq!(rows(&text, Role::Prices, None), Ok(expected), "{}", text);
    }
}

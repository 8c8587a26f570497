//! Splitting a formula into numbers, names and symbols.

use super::error::FormulaError;
use super::expression::{Comparison, Operator};
use crate::number::{Amount, Notation};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(Amount),
    Name(&'a str),
    Operator(Operator),
    Not,
    Open,
    Close,
    Comma,
    End,
}

/// Longer symbols come before those that they start with.
const SYMBOLS: [(&str, Token); 22] = [
    ("**", Token::Operator(Operator::Power)),
    ("||", Token::Operator(Operator::Or)),
    ("&&", Token::Operator(Operator::And)),
    ("==", Token::Operator(Operator::Compare(Comparison::Equal))),
    ("!=", Token::Operator(Operator::Compare(Comparison::Unequal))),
    ("<=", Token::Operator(Operator::Compare(Comparison::AtMost))),
    (">=", Token::Operator(Operator::Compare(Comparison::AtLeast))),
    ("<", Token::Operator(Operator::Compare(Comparison::Below))),
    (">", Token::Operator(Operator::Compare(Comparison::Above))),
    ("+", Token::Operator(Operator::Add)),
    ("-", Token::Operator(Operator::Subtract)),
    ("−", Token::Operator(Operator::Subtract)),
    ("*", Token::Operator(Operator::Multiply)),
    ("×", Token::Operator(Operator::Multiply)),
    ("/", Token::Operator(Operator::Divide)),
    ("÷", Token::Operator(Operator::Divide)),
    ("%", Token::Operator(Operator::Remainder)),
    ("^", Token::Operator(Operator::Power)),
    ("!", Token::Not),
    ("(", Token::Open),
    (")", Token::Close),
    (",", Token::Comma),
];

/// Each token with its offset in bytes. The last is [`Token::End`].
pub fn split(text: &str) -> Result<Vec<(usize, Token<'_>)>, Box<FormulaError>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let offset = text.len() - rest.len();
        let (token, after) = scan(rest, offset)?;
        tokens.push((offset, token));
        rest = after.trim_start();
    }
    tokens.push((text.len(), Token::End));
    Ok(tokens)
}

fn scan(text: &str, offset: usize) -> Result<(Token<'_>, &str), Box<FormulaError>> {
    if text.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        let (amount, rest) = Amount::scan(text, Notation::Formula)
            .map_err(|error| FormulaError::at(offset, "a bad number", format!("it {error}")))?;
        return Ok((Token::Number(amount), rest));
    }
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let token = match &text[..text.len() - rest.len()] {
        "" => return scan_symbol(text, offset),
        name if name.eq_ignore_ascii_case("or") => Token::Operator(Operator::Or),
        name if name.eq_ignore_ascii_case("and") => Token::Operator(Operator::And),
        name => Token::Name(name),
    };
    Ok((token, rest))
}

fn scan_symbol(text: &str, offset: usize) -> Result<(Token<'_>, &str), Box<FormulaError>> {
    let found =
        SYMBOLS.iter().find_map(|&(symbol, token)| Some((token, text.strip_prefix(symbol)?)));
    found.ok_or_else(|| {
        let symbol = text.chars().next().unwrap_or_default();
        let advice = match symbol {
            '=' => "compare with ==",
            '&' | '|' => "join conditions with && or ||",
            '?' | ':' => "choose with if(condition, then, otherwise)",
            ';' => "separate arguments with commas",
            '[' | ']' | '{' | '}' => "use round brackets",
            _ => "the operators are + - * / % ^ and comparisons",
        };
        FormulaError::at(offset, format!("unexpected {symbol:?}"), advice)
    })
}

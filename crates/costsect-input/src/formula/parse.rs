//! A Pratt parser: each operator binds its operands with a strength.

use super::MAX_DEPTH;
use super::error::FormulaError;
use super::expression::{Expression, Function, Kind, Operator};
use super::token::{self, Token};
use crate::number::Value;

type Parsed<T = Expression> = Result<T, Box<FormulaError>>;

/// A sign binds tighter than a product and looser than a power, so `-x^2` is `-(x^2)`.
const SIGN: u8 = 6;

fn strength(operator: Operator) -> u8 {
    match operator {
        Operator::Or => 1,
        Operator::And => 2,
        Operator::Compare(_) => 3,
        Operator::Add | Operator::Subtract => 4,
        Operator::Multiply | Operator::Divide | Operator::Remainder => 5,
        Operator::Power | Operator::Min | Operator::Max => SIGN + 1,
    }
}

pub fn parse(text: &str) -> Parsed {
    let mut parser = Parser { tokens: token::split(text)?, next: 0, nesting: 0 };
    let expression = parser.expression(0)?;
    parser.expect(Token::End)?;
    Ok(expression)
}

struct Parser<'a> {
    tokens: Vec<(usize, Token<'a>)>,
    next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> (usize, Token<'a>) {
        self.tokens[self.next.min(self.tokens.len() - 1)]
    }

    fn accept(&mut self, token: Token) -> bool {
        let is_next = self.peek().1 == token;
        self.next += usize::from(is_next);
        is_next
    }

    /// Takes the token that must follow a whole expression.
    fn expect(&mut self, token: Token) -> Parsed<()> {
        let (offset, found) = self.peek();
        let (what, advice) = match found {
            _ if self.accept(token) => return Ok(()),
            Token::End => ("a bracket is still open", "close it with )"),
            Token::Close => ("a bracket closes that was never opened", "remove it"),
            Token::Comma => ("a comma outside a function", "write numbers as 2.5 or 1_000"),
            _ => {
                ("an operator is missing", "write 2*x rather than 2x, and units as in 90s or 1h30m")
            }
        };
        Err(FormulaError::at(offset, what, advice))
    }

    /// Reads operands for as long as the operators between them are stronger than `floor`.
    fn expression(&mut self, floor: u8) -> Parsed {
        if self.nesting > MAX_DEPTH {
            return Err(too_deep(self.peek().0));
        }
        self.nesting += 1;
        let mut left = self.operand()?;
        let mut has_compared = false;
        while let (offset, Token::Operator(operator)) = self.peek()
            && strength(operator) > floor
        {
            let compares = matches!(operator, Operator::Compare(_));
            if compares && has_compared {
                return Err(FormulaError::at(offset, "a chain of comparisons", "write 1<x && x<5"));
            }
            has_compared = compares;
            self.next += 1;
            // Powers group from the right.
            let right =
                self.expression(strength(operator) - u8::from(operator == Operator::Power))?;
            left = binary(operator, left, right, offset)?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed {
        let (offset, token) = self.peek();
        self.next += 1;
        match token {
            Token::Number(amount) => {
                let value = amount.size;
                let value = value.to_ratio().map_or(value, |ratio| Value::Exact(ratio.reduced()));
                node(Kind::Number { value, is_time: amount.is_time }, offset)
            }
            Token::Name(name) => self.named(name, offset),
            Token::Operator(Operator::Add) => self.expression(SIGN),
            Token::Operator(Operator::Subtract) => {
                unary(Function::Negate, self.expression(SIGN)?, offset)
            }
            Token::Not => unary(Function::Not, self.expression(SIGN)?, offset),
            Token::Open => {
                let inner = self.expression(0)?;
                self.expect(Token::Close).map(|()| inner)
            }
            _ => Err(FormulaError::at(
                offset,
                "a value is missing",
                "write a number, x or a function there",
            )),
        }
    }

    fn named(&mut self, written: &str, offset: usize) -> Parsed {
        let constant =
            |value| node(Kind::Number { value: Value::Approximate(value), is_time: false }, offset);
        let name = written.to_ascii_lowercase();
        let usage = |arguments| {
            FormulaError::at(
                offset,
                format!("a wrong call of {name}"),
                format!("write {name}({arguments})"),
            )
        };
        match name.as_str() {
            "x" => node(Kind::X, offset),
            "pi" => constant(std::f64::consts::PI),
            "e" => constant(std::f64::consts::E),
            "if" => {
                let operands = self.arguments()?.try_into();
                node(Kind::If(operands.map_err(|_| usage("condition, then, otherwise"))?), offset)
            }
            "min" | "max" => {
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                let mut operands = self.arguments()?.into_iter();
                let first =
                    operands.next().filter(|_| operands.len() > 0).ok_or_else(|| usage("a, b"))?;
                operands.try_fold(first, |left, right| binary(operator, left, right, offset))
            }
            _ => {
                let known = Function::NAMES.iter().find(|(known, _)| *known == name);
                let &(_, function) = known.ok_or_else(|| unknown(written, offset))?;
                let [operand] = self.arguments()?.try_into().map_err(|_| usage("x"))?;
                unary(function, operand, offset)
            }
        }
    }

    /// The arguments in brackets, or none if no bracket follows.
    fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        let mut arguments = Vec::new();
        if self.accept(Token::Open) && !self.accept(Token::Close) {
            while arguments.is_empty() || self.accept(Token::Comma) {
                arguments.push(self.expression(0)?);
            }
            self.expect(Token::Close)?;
        }
        Ok(arguments)
    }
}

fn unary(function: Function, operand: Expression, offset: usize) -> Parsed {
    node(Kind::Unary(function, Box::new(operand)), offset)
}

fn binary(operator: Operator, left: Expression, right: Expression, offset: usize) -> Parsed {
    // Reducing a fraction is slow, so one such as `1e6/3` is not left to be reduced at each `x`.
    if operator == Operator::Divide
        && let Kind::Number { value: top @ Value::Exact(_), is_time: false } = left.kind
        && let Kind::Number { value: bottom @ Value::Exact(_), is_time: false } = right.kind
        && bottom.sign().is_ne()
        && let value @ Value::Exact(_) = top.over(bottom)
    {
        return node(Kind::Number { value, is_time: false }, offset);
    }
    node(Kind::Binary(operator, Box::new([left, right])), offset)
}

/// A long chain such as `1+1+…` is deep too, though the parser reads it without nesting.
fn node(kind: Kind, offset: usize) -> Parsed {
    let depth = kind.operands().iter().map(|operand| operand.depth + 1).max().unwrap_or(0);
    if depth > MAX_DEPTH { Err(too_deep(offset)) } else { Ok(Expression { kind, offset, depth }) }
}

fn too_deep(offset: usize) -> Box<FormulaError> {
    let what = format!("nesting deeper than the limit of {MAX_DEPTH}");
    FormulaError::at(offset, what, "simplify the formula, or put the values in a table")
}

fn unknown(name: &str, offset: usize) -> Box<FormulaError> {
    let functions = Function::NAMES.map(|(name, _)| name).join(", ");
    let advice = format!("the position is x, and the functions are if, min, max, {functions}");
    FormulaError::at(offset, format!("unknown name {name:?}"), advice)
}

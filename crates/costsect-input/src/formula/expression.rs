//! A formula as a tree.

use crate::number::Value;

#[derive(Debug)]
pub struct Expression {
    pub kind: Kind,
    /// Where its operator, name or number starts in the text, in bytes.
    pub offset: usize,
    /// How many operations lie inside one another here.
    pub depth: usize,
}

#[derive(Debug)]
pub enum Kind {
    X,
    Number {
        value: Value,
        is_time: bool,
    },
    Unary(Function, Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    /// A condition, the value if it holds, and the value if not.
    If(Box<[Expression; 3]>),
}

impl Kind {
    pub fn operands(&self) -> &[Expression] {
        match self {
            Kind::X | Kind::Number { .. } => &[],
            Kind::Unary(_, operand) => std::slice::from_ref(operand),
            Kind::Binary(_, operands) => &operands[..],
            Kind::If(operands) => &operands[..],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Negate,
    Not,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Exp,
    Ln,
    Log2,
    Log10,
}

impl Function {
    pub const NAMES: [(&str, Function); 10] = [
        ("abs", Function::Abs),
        ("floor", Function::Floor),
        ("ceil", Function::Ceil),
        ("round", Function::Round),
        ("sqrt", Function::Sqrt),
        ("exp", Function::Exp),
        ("ln", Function::Ln),
        ("log", Function::Ln),
        ("log2", Function::Log2),
        ("log10", Function::Log10),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Compare(Comparison),
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Below,
    AtMost,
    Above,
    AtLeast,
}

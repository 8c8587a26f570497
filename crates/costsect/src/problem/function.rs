//! A caller's function from positions to prices or weights.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::{Error, Result};

pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Function(Arc<dyn Fn(u64) -> std::result::Result<u128, Cause> + Send + Sync>);

impl Function {
    pub fn new<T: Into<u128>, E: Into<Cause>>(
        function: impl Fn(u64) -> std::result::Result<T, E> + Send + Sync + 'static,
    ) -> Function {
        Function(Arc::new(move |position| function(position).map(T::into).map_err(E::into)))
    }

    pub fn at(&self, position: u64) -> Result<u128> {
        (self.0)(position).map_err(|cause| Error::Function { position, cause })
    }

    pub fn list(&self, positions: Range<u64>) -> Result<Vec<u128>> {
        let mut values = Vec::with_capacity((positions.end - positions.start) as usize + 1);
        for position in positions {
            values.push(self.at(position)?);
        }
        Ok(values)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Function")
    }
}

//! Stored lists that are too long to pass through a `Vec`.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};

pub fn collect<'de, D: Deserializer<'de>, T: Deserialize<'de>, C: FromIterator<T>>(
    from: D,
) -> Result<C, D::Error> {
    from.deserialize_seq(Collector(PhantomData))
}

struct Collector<T, C>(PhantomData<(T, C)>);

impl<'de, T: Deserialize<'de>, C: FromIterator<T>> Visitor<'de> for Collector<T, C> {
    type Value = C;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<C, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect()
    }
}

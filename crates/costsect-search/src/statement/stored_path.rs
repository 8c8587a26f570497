//! Paths in JSON, for `#[serde(with = "stored_path")]`.
//!
//! A path is a string if it is UTF-8, and otherwise an array of its bytes.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a path, as a string or an array of bytes")]
enum Stored {
    Text(String),
    Bytes(Vec<u8>),
}

impl Stored {
    fn new(path: &Path) -> Stored {
        let bytes = || Stored::Bytes(path.as_os_str().as_encoded_bytes().into());
        path.to_str().map_or_else(bytes, |text| Stored::Text(text.into()))
    }

    fn into_path(self) -> PathBuf {
        match self {
            Stored::Text(text) => text.into(),
            #[cfg(unix)]
            Stored::Bytes(bytes) => {
                <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
            }
            #[cfg(not(unix))]
            Stored::Bytes(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }
}

pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    Stored::new(path).serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
    Stored::deserialize(deserializer).map(Stored::into_path)
}

/// The same for an `Option<PathBuf>`.
pub mod optional {
    use super::*;

    pub fn serialize<S: Serializer>(path: &Option<PathBuf>, to: S) -> Result<S::Ok, S::Error> {
        path.as_deref().map(Stored::new).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<PathBuf>, D::Error> {
        Ok(Option::deserialize(from)?.map(Stored::into_path))
    }
}

/// The same for a `Vec<PathBuf>`.
pub mod list {
    use super::*;

    pub fn serialize<S: Serializer>(paths: &[PathBuf], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(paths.iter().map(|path| Stored::new(path)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<PathBuf>, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().map(Stored::into_path).collect())
    }
}

/// The same for any bytes that are usually text.
pub mod bytes {
    use super::*;

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        let text = str::from_utf8(bytes).map(|text| Stored::Text(text.into()));
        text.unwrap_or_else(|_| Stored::Bytes(bytes.into())).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        Ok(match Stored::deserialize(from)? {
            Stored::Text(text) => text.into(),
            Stored::Bytes(bytes) => bytes,
        })
    }
}

//! Reads text files as people save them.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;

/// Only bounds memory. The readers have lower limits of their own.
const MAX_BYTES: u64 = 16 << 20;

/// Room for most files, which are then read in one call.
const USUAL_BYTES: usize = 32 << 10;

/// Returns the text with LF line ends and no byte order mark, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>, String> {
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Ok(metadata) if metadata.is_dir() => return Err("it is a folder".to_owned()),
        _ => {}
    }
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(format!("it is larger than {} MiB", MAX_BYTES >> 20));
    }
    decode(&bytes).map(Some)
}

pub fn decode(bytes: &[u8]) -> Result<String, String> {
    // With no mark, YAML tells the encoding from where the first character's zero bytes are.
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            return Err("it is UTF-32, or not text; save it as UTF-8".to_owned());
        }
        [0xFF, 0xFE, ..] | [_, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, _, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8(bytes)?,
    };
    if !text.starts_with('\u{FEFF}') && !text.contains('\r') {
        return Ok(text);
    }
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n"))
}

fn utf8(bytes: &[u8]) -> Result<String, String> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let line = bytes[..error.valid_up_to()]
            .split(|byte| *byte == b'\n')
            .count();
        format!("line {line} is not UTF-8; save the file as UTF-8")
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, rest) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    let text = String::from_utf16(&units).ok().filter(|_| rest.is_empty());
    text.ok_or("it starts as UTF-16 but does not go on so; save it as UTF-8".to_owned())
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "name: Größe 🚀\non: push\n";
        for saved in [
            text.to_owned(),
            format!("\u{FEFF}{}", text.replace('\n', "\r\n")),
        ] {
            let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [saved.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn other_encodings_are_named() {
        assert!(
            decode(b"a: 1\nb: \xE9\n")
                .unwrap_err()
                .starts_with("line 2 is not UTF-8")
        );
        assert!(
            decode(b"\xFF\xFE\0\0a\0\0\0")
                .unwrap_err()
                .contains("UTF-32")
        );
        assert!(decode(b"\xFF\xFEa\0b").unwrap_err().contains("UTF-16"));
    }
}

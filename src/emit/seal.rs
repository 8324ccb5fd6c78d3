//! The last line of a shared runtime, by which it notices that it was edited, merged or cut short.

use crc::{CRC_32_CKSUM, Crc, Table};

static CKSUM: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&CRC_32_CKSUM);

/// The line that declares the file loaded, if all above it is this text.
pub fn seal(text: &str) -> String {
    let sum = cksum(text);
    format!(
        "[[ $(head -n -1 \"${{BASH_SOURCE[0]}}\" | cksum) == '{sum}' ]] && WF_RUNTIME_IS_LOADED=yes\n"
    )
}

pub fn is_sealed(file: &str) -> bool {
    let last_line = file.split_inclusive('\n').next_back().unwrap_or_default();
    last_line == seal(&file[..file.len() - last_line.len()])
}

/// What the program prints. POSIX has it sum the length too, in as few bytes as that takes.
fn cksum(text: &str) -> String {
    let length = text.len();
    let length_bytes = (usize::BITS - length.leading_zeros()).div_ceil(8) as usize;
    let mut digest = CKSUM.digest();
    digest.update(text.as_bytes());
    digest.update(&length.to_le_bytes()[..length_bytes]);
    format!("{} {length}", digest.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sum_is_that_of_posix() {
        assert_eq!(cksum(""), "4294967295 0");
        assert_eq!(cksum("123456789"), "930766865 9");
    }

    #[test]
    fn any_other_text_breaks_the_seal() {
        let file = format!("one\n{}", seal("one\n"));
        assert!(is_sealed(&file));
        for other in [
            &file.replace("one", "two"),
            &format!("{file}\n"),
            "one\n",
            "",
        ] {
            assert!(!is_sealed(other), "{other}");
        }
    }
}

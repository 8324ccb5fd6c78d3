//! The `manifest` of a run or of an attempt: a line for each key, with a tab before its value.

use std::collections::HashMap;
use std::path::Path;

use super::files::required;

pub struct Manifest(pub HashMap<String, String>);

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, String> {
        Ok(Self::parse(&required(&folder.join("manifest"))?))
    }

    fn parse(text: &str) -> Self {
        let entries = text.split('\n').filter_map(|line| line.split_once('\t'));
        let entries = entries.map(|(key, value)| (key.to_owned(), unescape(value)));
        Self(entries.collect())
    }

    /// A key that is missing is empty.
    pub fn get(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    pub fn number(&self, key: &str) -> Option<u64> {
        self.get(key).parse().ok()
    }
}

fn unescape(value: &str) -> String {
    let pieces = value.split(r"\\");
    let pieces = pieces.map(|piece| piece.replace(r"\n", "\n").replace(r"\t", "\t"));
    pieces.collect::<Vec<_>>().join(r"\")
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Prints a manifest, then a NUL, then what the shell itself reads back from it.
    const ROUND_TRIP: &str = r#"
        source "$0"
        print_manifest key "$1"
        read_manifest <(print_manifest key "$1")
        printf '\0%s' "${WF_MANIFEST[key]}"
    "#;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn both_sides_read_what_the_driver_writes(value in r"[\\\n\t\r nt0c%é']{0,12}") {
            let store = concat!(env!("CARGO_MANIFEST_DIR"), "/templates/store/files.sh");
            let output = Command::new("bash").args(["-c", ROUND_TRIP, store, &value]).output();
            let output = String::from_utf8(output.unwrap().stdout).unwrap();
            let (written, read_back) = output.split_once('\0').unwrap();
            let manifest = Manifest::parse(written);
            prop_assert_eq!(manifest.get("key"), &value);
            prop_assert_eq!(read_back, &value);
        }
    }
}

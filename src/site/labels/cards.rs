//! The words that name a GPU, its maker or its model.

use super::pattern::one_of;

const CARDS: &[&str] = &[
    "a10", "a10g", "a16", "a30", "a40", "a100", "a800", "a4000", "a5000", "a6000", "b200", "b300",
    "gaudi", "gaudi2", "gaudi3", "gb200", "gb300", "gh200", "h20", "h100", "h200", "h800", "k80",
    "l4", "l20", "l40", "l40s", "p40", "p100", "t4", "v100", "v100s",
];

/// Sites name GeForce cards by their number alone.
const GEFORCE_CARDS: &[&str] = &[
    "1080", "2080", "3060", "3070", "3080", "3090", "4060", "4070", "4080", "4090", "5070", "5080",
    "5090",
];

const ARCHITECTURES: &[&str] = &["blackwell", "hopper"];

/// With a number after it, each of these names a card or its architecture: `gfx90a`, `mi300x`.
const CARD_FAMILIES: &[&str] = &["gfx", "gtx", "mi", "navi"];

/// With anything after it, each of these names a card: `rtxa6000`.
const BRANDS: &[&str] = &["rtx"];

/// These may stand in one word with `gpu`.
const VENDORS: &[&str] = &["amd", "intel", "nvidia"];

const PLATFORMS: &[&str] = &["cuda", "nvidia", "rocm"];

pub fn is_gpu_word(word: &str) -> bool {
    let without_vendor = VENDORS.iter().find_map(|vendor| word.strip_prefix(vendor));
    matches!(without_vendor.unwrap_or(word), "gpu" | "gpus")
}

pub fn gpu_word_pattern() -> String {
    format!("{}?gpus?", one_of(VENDORS))
}

pub fn is_card(word: &str) -> bool {
    let is_of_family = |family: &&str| {
        let model = word.strip_prefix(family).map(str::as_bytes);
        matches!(model, Some([b'0'..=b'9', b'0'..=b'9', ..]))
    };
    CARDS.contains(&word)
        || ARCHITECTURES.contains(&word)
        || GEFORCE_CARDS.contains(&word.trim_end_matches("ti"))
        || CARD_FAMILIES.iter().any(is_of_family)
        || BRANDS.iter().any(|brand| word.starts_with(brand))
}

pub fn card_pattern() -> String {
    one_of([
        one_of(CARDS),
        one_of(ARCHITECTURES),
        format!("{}(ti)*", one_of(GEFORCE_CARDS)),
        format!("{}[0-9][0-9][a-z0-9]*", one_of(CARD_FAMILIES)),
        format!("{}[a-z0-9]*", one_of(BRANDS)),
    ])
}

pub fn names_gpu(word: &str) -> bool {
    is_gpu_word(word.trim_end_matches(|c: char| c.is_ascii_digit())) || CARDS.contains(&word)
}

pub fn name_pattern() -> String {
    one_of([format!("{}[0-9]*", gpu_word_pattern()), one_of(CARDS)])
}

/// These words also label the machines that only compile for the cards.
pub fn hints_at_gpu(word: &str) -> bool {
    PLATFORMS.contains(&word) || is_card(word)
}

pub fn hint_pattern() -> String {
    one_of([one_of(PLATFORMS), card_pattern()])
}

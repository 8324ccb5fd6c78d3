//! The flags by which a project's own programs and tests are told to use a device.

use super::words::{count_of_devices, in_name, is_among, is_denied, words_of};
use super::{Found, Sign, flag_values};

const CHOOSERS: [&str; 4] = ["device", "devices", "accelerator", "backend"];
/// The other words of a switch such as `--use-cuda`.
const SWITCH_WORDS: &str = "use with on run enable only";
/// A program with such a name is told what to build for.
const BUILDERS: &str = "build setup install configure compile package";

/// `program` and `args` are those of Python, of a shell, of a test runner or of a script.
pub fn in_flags(program: &str, args: &[&str]) -> Found {
    in_count(args).or_else(|| in_choice(args)).or_else(|| {
        let (flag, sign) = in_switch(args)?;
        let names = [program].into_iter().chain(args.iter().copied().take(2));
        let mut words = names.flat_map(words_of);
        let is_weak = words.any(|word| BUILDERS.split(' ').any(|it| word.contains(it)));
        Some((flag, Sign { is_weak, ..sign }))
    })
}

/// Such as `--gpus 2` or `--num_gpus=8`.
fn in_count(args: &[&str]) -> Found {
    let mut flags = flag_values(args).into_iter();
    flags.find_map(|(flag, value)| Some((flag.to_owned(), count_of_devices(flag, value)?)))
}

/// Such as `--device cuda:0` or `trainer.accelerator=gpu`.
fn in_choice(args: &[&str]) -> Found {
    let chooses = |(flag, _): &(&str, &str)| CHOOSERS.iter().any(|it| flag.ends_with(it));
    let mut choices = flag_values(args).into_iter().filter(chooses);
    choices.find_map(|(flag, value)| {
        // A longer value is the name of a cloud's machine, or of a file.
        let is_short = words_of(value).len() <= 2 && !is_denied(flag);
        let sign = in_name(value).filter(|_| is_short)?;
        Some((format!("{flag} {value}"), sign))
    })
}

/// Such as `--cuda` or `--use_gpu True`.
fn in_switch(args: &[&str]) -> Found {
    let values = flag_values(args);
    let switches = args.iter().filter(|arg| arg.starts_with("--"));
    let mut names = switches.map(|arg| arg.split_once('=').map_or(*arg, |(name, _)| name));
    names.find_map(|name| {
        let mut words = words_of(name);
        words.retain(|word| !is_among(SWITCH_WORDS, word));
        let is_off = |(flag, value): &(&str, &str)| {
            *flag == name && is_among("0 -1 false off no none", &value.to_lowercase())
        };
        let sign = in_name(name).filter(|_| words.len() == 1 && !values.iter().any(is_off))?;
        Some((name.to_owned(), sign))
    })
}

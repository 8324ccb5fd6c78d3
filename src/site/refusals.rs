//! Which key of the config would mend what Slurm refuses, or keeps waiting for ever.

/// Words of a refusal in lower case, and the keys. The first row that fits counts, and the last always does.
const KEYS: &[(&str, &str)] = &[
    // The name of a limit comes with a sentence that speaks of accounting, QOS and time alike.
    ("maxwall", "`time`"),
    ("maxtime", "`time`"),
    ("timelimit", "`time`"),
    ("maxnode", "`nodes`"),
    ("minnode", "`nodes`"),
    ("nodelimit", "`nodes` or `partition`"),
    ("maxgres", "`gpus` or `qos`"),
    ("mingres", "`gpus` or `qos`"),
    ("maxcpu", "`cpus`"),
    ("mincpu", "`cpus`"),
    ("maxmem", "`mem`"),
    ("minmem", "`mem`"),
    ("account", "`account`"),
    ("qos", "`qos`"),
    ("time limit", "`time`"),
    ("partition", "`partition`"),
    ("gres", "`gres` or `gpus`"),
    ("generic resource", "`gres` or `gpus`"),
    ("gpu", "`gres` or `gpus`"),
    ("feature", "`constraint`"),
    ("constraint", "`constraint`"),
    ("memory", "`mem`"),
    ("cpu", "`cpus`"),
    ("processor", "`cpus`"),
    ("node count", "`nodes`"),
    (
        "node configuration",
        "`partition`, `nodes`, `gpus`, `gres`, `cpus` or `mem`",
    ),
    ("", "`sbatch`"),
];

pub fn key_to_mend(refusal: &str) -> &'static str {
    let refusal = refusal.to_lowercase();
    let row = KEYS.iter().find(|(words, _)| refusal.contains(words));
    row.map_or("", |(_, key)| key)
}

/// The same table for the driver, with a `|` between its columns.
pub fn refusal_rules() -> String {
    let lines = KEYS.iter().map(|(words, key)| format!("{words}|{key}\n"));
    lines.collect()
}

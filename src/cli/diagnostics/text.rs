//! Diagnostics for people, drawn by miette.

use std::env;

use indexmap::IndexMap;
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError,
    MietteSpanContents, Report, SourceCode, SourceSpan, SpanContents,
};

use super::place::Place;
use super::{Detail, Finding, brief, printable};
use crate::cli::counted;
use crate::diagnostic::Severity;

/// How many characters of a long line are shown before, in and after its marked part.
const WIDTH: usize = 100;
const MOST_REPEATS_LISTED: usize = 3;

/// The lines that warnings may take, which leaves a screen some room for the closing ones.
const SCREEN: usize = 26;

/// Errors are always drawn, and last. Warnings get the fullest form that fits a screen.
pub fn render(findings: &[Finding], config: &str, detail: Detail, on_terminal: bool) -> String {
    let (errors, warnings): (Vec<_>, Vec<_>) =
        findings.iter().partition(|it| it.diagnostic.is_error());
    let errors = draw(&errors, on_terminal);
    let fitting = |findings: &[&Finding], room: usize| {
        let text = (grouped(findings).count() <= room).then(|| draw(findings, on_terminal));
        text.filter(|text| text.lines().count() <= room)
    };
    let room = match detail {
        Detail::All => usize::MAX,
        Detail::Screen => SCREEN,
    };
    if let Some(warnings) = fitting(&warnings, room) {
        let hint = format!("To hide a kind of warning, list its code under `accept` in {config}.");
        return warnings + &errors + &tally(findings, &hint, false);
    }

    let (decisions, remarks): (Vec<_>, Vec<_>) = warnings
        .into_iter()
        .partition(|it| it.diagnostic.code.needs_decision());
    let counts = brief::counts(&remarks);
    let room = SCREEN.saturating_sub(counts.lines().count());
    let decisions = fitting(&decisions, room).unwrap_or_else(|| brief::decisions(&decisions, room));
    let gap = if errors.is_empty() { "" } else { "\n" };
    let hint =
        format!("`--all-warnings` shows each in full, and `accept` in {config} hides a kind.");
    decisions + &counts + gap + &errors + &tally(findings, &hint, true)
}

fn draw(findings: &[&Finding], on_terminal: bool) -> String {
    let theme = match env::var_os("NO_COLOR") {
        _ if !on_terminal => GraphicalTheme::none(),
        Some(value) if !value.is_empty() => GraphicalTheme::unicode_nocolor(),
        _ => GraphicalTheme::unicode(),
    };
    // Wrapping would break the config lines that a help text offers for pasting.
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_context_lines(0);

    let mut text = String::new();
    for group in grouped(findings) {
        let mut drawn = String::new();
        handler
            .render_report(&mut drawn, report_of(&group).as_ref())
            .expect("an excerpt holds its own label");
        // miette sets the code apart with an empty line, which makes a list hard to scan.
        text += &drawn.replacen("\n\n", "\n", 1);
        text += "\n";
    }
    text
}

/// A warning that says the same of several places is shown once.
fn grouped<'a>(
    findings: &[&'a Finding<'a>],
) -> impl Iterator<Item = Vec<&'a Finding<'a>>> + use<'a> {
    let mut groups: IndexMap<_, Vec<&Finding>> = IndexMap::new();
    for finding in findings {
        let found = finding.diagnostic;
        let apart = found.is_error().then_some(found.span);
        let key = (found.code, &found.message, &found.help, apart);
        groups.entry(key).or_default().push(finding);
    }
    groups.into_values()
}

fn report_of(group: &[&Finding]) -> Report {
    let Finding {
        diagnostic, place, ..
    } = group[0];
    let (kind, severity) = match diagnostic.code.severity() {
        Severity::Error => ("error", miette::Severity::Error),
        Severity::Warning => ("warning", miette::Severity::Warning),
    };
    let mut drawn = MietteDiagnostic::new(printable(&diagnostic.message))
        .with_code(format!("{kind}[{}]", diagnostic.code))
        .with_severity(severity);
    drawn.help = diagnostic.help.as_deref().map(printable);
    let Some(place) = place else {
        return Report::new(drawn);
    };
    let excerpt = Excerpt::of(place);
    let label = LabeledSpan::new_with_span(repeats(place, &group[1..]), excerpt.marked);
    Report::new(drawn.with_label(label)).with_source_code(excerpt)
}

fn repeats(first: &Place, others: &[&Finding]) -> Option<String> {
    let places = others.iter().filter_map(|other| other.place.as_ref());
    let describe = |place: &Place| {
        if place.path == first.path {
            format!("line {}", place.line)
        } else {
            printable(&format!("{}:{}", place.path, place.line))
        }
    };
    let listed: Vec<String> = places.take(MOST_REPEATS_LISTED).map(describe).collect();
    let rest = match others.len() - listed.len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    (!listed.is_empty()).then(|| format!("also at {}{rest}", listed.join(", ")))
}

fn tally(findings: &[Finding], hint: &str, is_brief: bool) -> String {
    let is_error = |finding: &&Finding| finding.diagnostic.is_error();
    let errors = findings.iter().filter(is_error).count();
    let warnings = findings.len() - errors;
    match (errors, warnings) {
        (0, 0) => String::new(),
        (0, _) => format!("{}. {hint}\n", counted(warnings, "warning")),
        (_, 0) => format!("{}.\n", counted(errors, "error")),
        _ if is_brief => format!(
            "{} and {}. {hint}\n",
            counted(errors, "error"),
            counted(warnings, "warning")
        ),
        _ => format!(
            "{} and {}.\n",
            counted(errors, "error"),
            counted(warnings, "warning")
        ),
    }
}

/// One line of a file. Given the whole file, miette would scan it again for each diagnostic.
struct Excerpt {
    path: String,
    line: usize,
    column: usize,
    text: String,
    marked: SourceSpan,
}

impl Excerpt {
    fn of(place: &Place) -> Self {
        let head = |text: &str| match text.char_indices().nth(WIDTH) {
            Some((cut, _)) => printable(&text[..cut]) + "...",
            None => printable(text),
        };
        let before = match place.before.char_indices().nth_back(WIDTH) {
            Some((cut, _)) => format!("...{}", printable(&place.before[cut..])),
            None => printable(place.before),
        };
        let marked = head(place.marked);
        Self {
            path: printable(&place.path),
            line: place.line,
            column: place.column(),
            marked: (before.len(), marked.len()).into(),
            text: format!("{before}{marked}{}\n", head(place.after)),
        }
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        Ok(Box::new(MietteSpanContents::new_named(
            self.path.clone(),
            self.text.as_bytes(),
            (0, self.text.len()).into(),
            self.line - 1,
            self.column - 1,
            1,
        )))
    }
}

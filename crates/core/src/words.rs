//! Small pieces of English that messages share.

/// `a`, `b` or `c`
pub fn one_of(words: &[impl AsRef<str>]) -> String {
    series(&words.iter().map(|word| format!("`{}`", word.as_ref())).collect::<Vec<_>>(), "or")
}

/// a, b and c
pub fn series(words: &[impl AsRef<str>], conjunction: &str) -> String {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        None => String::new(),
        Some((last, [])) => (*last).to_owned(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// The text with a capital at its start.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// 1 replica, 2 replicas
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// 45 s, 4 min 1 s, 2 h
pub fn duration(seconds: i64) -> String {
    let units = [(seconds / 3600, "h"), (seconds % 3600 / 60, "min"), (seconds % 60, "s")];
    let parts: Vec<_> =
        units.iter().filter(|(amount, _)| *amount != 0).map(|(n, unit)| format!("{n} {unit}")).collect();
    if parts.is_empty() { "0 s".to_owned() } else { parts.join(" ") }
}

/// The candidate that `typed` most likely was meant to be.
pub fn closest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let fold = |text: &str| text.replace(['_', '-'], "").to_lowercase();
    let typed = Some(typed).filter(|typed| typed.len() <= 256).map(fold)?;
    let tolerance = (typed.len() / 3).min(3);
    let distance_to = |candidate: &str| {
        let candidate = fold(candidate);
        // The lengths alone rule out most candidates, and cost far less.
        let is_near = typed.chars().count().abs_diff(candidate.chars().count()) <= tolerance;
        is_near.then(|| strsim::osa_distance(&typed, &candidate))
    };
    candidates
        .into_iter()
        .filter_map(|candidate| Some((distance_to(candidate.as_ref())?, candidate)))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// The sentence that offers `candidate`, with a space before it, or nothing.
pub fn did_you_mean(candidate: Option<&str>) -> String {
    candidate.map(|candidate| format!(" Did you mean `{candidate}`?")).unwrap_or_default()
}

/// Users' text on one line.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_control() || c.is_whitespace()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// Users' text with nothing that Markdown would act on.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*_[]<>|&~!$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

/// Users' text as a span of code in Markdown.
pub fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", one_line(text))
}

pub fn no_such_stage(stage: &str, known: &[impl AsRef<str>]) -> String {
    let advice =
        if known.is_empty() { "There are no stages.".to_owned() } else { format!("Choose {}.", one_of(known)) };
    format!("There is no stage `{stage}`. {advice}")
}

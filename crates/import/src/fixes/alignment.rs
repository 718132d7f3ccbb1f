//! `terraform fmt` lines up the equals signs, and then the comments, of arguments on consecutive lines.

use std::ops::Range;

use stowplan_core::outline::{Item, Outline, Replacement, Text, replaced};

use crate::syntax::terraform_outline;

/// The replacements, with the spaces that line up the arguments around them again, if they were lined up.
pub fn keep_aligned(outline: &Outline, mut replacements: Vec<Replacement>) -> Option<Vec<Replacement>> {
    let old_ranges: Vec<_> = replacements.iter().map(|(range, _)| range.clone()).collect();
    let was_aligned = spaces_to_change(outline, &old_ranges).is_empty();
    let after = terraform_outline::read(Text::new("", &replaced(&outline.text.plain, &replacements)?))?;
    let mut new_ranges: Vec<Range<usize>> = Vec::new();
    let (mut old_end, mut new_end) = (0, 0);
    for (range, text) in &replacements {
        let start = new_end + range.start - old_end;
        (old_end, new_end) = (range.end, start + text.len());
        new_ranges.push(start..new_end);
    }
    let mut outside = Vec::new();
    // From the end, so that a change inside new text moves none that is still to come.
    for (gap, spaces) in spaces_to_change(&after, &new_ranges).into_iter().rev() {
        let Some(last) = new_ranges.iter().rposition(|range| range.start <= gap.start) else {
            outside.push((gap, spaces));
            continue;
        };
        let new = &new_ranges[last];
        if gap.start < new.end {
            let within = gap.start - new.start..gap.end.min(new.end) - new.start;
            replacements[last].1.replace_range(within, &spaces);
        } else {
            let start = old_ranges[last].end + gap.start - new.end;
            outside.push((start..start + gap.len(), spaces));
        }
    }
    if was_aligned {
        replacements.extend(outside);
        replacements.sort_by_key(|(range, _)| (range.start, range.end));
    }
    Some(replacements)
}

/// What the formatter would change in the runs of arguments that touch these ranges, in order.
fn spaces_to_change(outline: &Outline, touched: &[Range<usize>]) -> Vec<Replacement> {
    let text = &outline.text;
    let is_touched = |first: &Item, last: &Item| {
        let (start, end) = (text.start_of_line(first.start), text.start_of_next_line(last.value.end));
        touched.iter().any(|range| range.start <= end && start <= range.end)
    };
    let goes_on = |one: &Item, next: &Item| {
        let is_below = text.start_of_line(next.start) == text.start_of_next_line(one.value.end);
        is_below && is_aligned_with_others(text, one) && is_aligned_with_others(text, next)
    };
    let (mut changes, mut open) = (Vec::new(), vec![&outline.root]);
    while let Some(item) = open.pop() {
        for run in item.children.chunk_by(goes_on).filter(|run| is_touched(&run[0], &run[run.len() - 1])) {
            changes.extend(align(text, run));
            open.extend(run);
        }
    }
    changes.retain(|(gap, spaces)| text.plain[gap.clone()] != *spaces);
    changes.sort_by_key(|(gap, _)| gap.start);
    changes
}

/// The spaces before the equals sign of an argument that starts its line.
fn gap_of(text: &Text, item: &Item) -> Option<Range<usize>> {
    let key = item.key.as_ref().filter(|_| !item.is_block() && text.starts_line(item.start))?;
    let between = &text.plain[key.range.end..item.value.start];
    between
        .trim_start()
        .starts_with('=')
        .then(|| key.range.end..key.range.end + between.len() - between.trim_start().len())
}

fn is_aligned_with_others(text: &Text, item: &Item) -> bool {
    let value = &text.plain[item.value.clone()];
    gap_of(text, item).is_some() && (!value.contains('\n') || value.starts_with("<<"))
}

fn align(text: &Text, run: &[Item]) -> Vec<Replacement> {
    let width = |range: Range<usize>| text.plain[range].chars().count();
    let Some(gaps) = run.iter().map(|item| gap_of(text, item)).collect::<Option<Vec<_>>>() else { return Vec::new() };
    let widest_key = run.iter().zip(&gaps).map(|(item, gap)| width(item.start..gap.start)).max().unwrap_or(0);
    let mut changes = Vec::new();
    // For each line with a comment: the spaces before that, and the width from the equals sign up to them.
    let mut comments = Vec::new();
    for (item, gap) in run.iter().zip(gaps) {
        let rest = text.after(item.value.end);
        let spaced = rest.strip_prefix(',').unwrap_or(rest);
        let start = item.value.end + rest.len() - spaced.len();
        let has_comment = spaced.trim_start().starts_with('#') || spaced.trim_start().starts_with("//");
        let spaces = start..start + spaced.len() - spaced.trim_start().len();
        comments.push((has_comment && is_aligned_with_others(text, item)).then(|| (spaces, width(gap.end..start))));
        changes.push((gap.clone(), " ".repeat(widest_key + 1 - width(item.start..gap.start))));
    }
    for together in comments.split(Option::is_none) {
        let widest = together.iter().flatten().map(|(_, width)| *width).max().unwrap_or(0);
        changes
            .extend(together.iter().flatten().map(|(spaces, width)| (spaces.clone(), " ".repeat(widest + 1 - width))));
    }
    changes
}

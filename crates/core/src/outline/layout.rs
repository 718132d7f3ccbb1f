//! The lines, commas and indentation around what a patch replaces, removes and adds.

use std::ops::Range;

use super::notation::indented;
use super::patch::{Addition, Member, Patch, Unpatchable};
use super::{Item, ItemForm, Layout, Text};
use crate::document::{self, Node, quote_json};

fn layout_of(item: &Item) -> Option<Layout> {
    match item.form {
        ItemForm::Map(layout) | ItemForm::List(layout) => Some(layout),
        ItemForm::Scalar | ItemForm::Alias | ItemForm::Computed => None,
    }
}

pub(super) fn is_comment(text: &str) -> bool {
    ["#", "//", "/*"].iter().any(|mark| text.trim_start().starts_with(mark))
}

impl<'o> Patch<'o> {
    fn text(&self) -> &'o Text {
        &self.outline.text
    }

    fn put(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.replacements.push((range, text.into()));
    }

    /// `text` in the quotes that YAML has at `range`, if it has any there.
    pub(super) fn quoted_like(&self, range: &Range<usize>, text: &str) -> Option<String> {
        match self.text().plain[range.clone()].chars().next().filter(|_| self.outline.notation.is_yaml)? {
            '"' => Some(quote_json(text)),
            '\'' if !text.contains(document::needs_escape) => Some(format!("'{}'", text.replace('\'', "''"))),
            _ => None,
        }
    }

    pub(super) fn replace(&mut self, item: &Item, parent: Option<&Item>, new: &Node) -> Result<(), Unpatchable> {
        let (notation, old) = (self.outline.notation, &self.text().plain[item.value.clone()]);
        let is_indented = parent.and_then(layout_of) == Some(Layout::Indented);
        let is_one_word = item.form == ItemForm::Scalar && !old.is_empty() && !old.contains('\n');
        match new.scalar() {
            _ if item.is_block() || parent.is_none() => return Err(Unpatchable),
            Some(text) if is_one_word && !(is_indented && text.contains('\n')) => {
                let quoted = self.quoted_like(&item.value, text).filter(|_| *new == Node::text(text));
                self.put(item.value.clone(), quoted.unwrap_or_else(|| notation.scalar(new, !is_indented)));
            }
            _ if is_indented => self.replace_indented(item, new),
            _ => {
                let step = self.text().starts_line(item.start).then(|| self.step(parent?)).flatten();
                let value = indented(&notation.value(new, step), self.text().indentation(item.start));
                self.put(item.value.clone(), if old.is_empty() { format!(" {value}") } else { value });
            }
        }
        Ok(())
    }

    /// Writes all that follows the key or the dash again. A comment beside it stays on its first line.
    fn replace_indented(&mut self, item: &Item, new: &Node) {
        let lead = item.key.as_ref().map(|_| "k");
        let spelt = self.indented_part((lead, &new.without_own_comments()), item.start);
        let start = item.key.as_ref().map_or(item.start + 1, |key| key.range.end);
        let beside_key = self.text().after(start).strip_prefix(':').filter(|rest| rest.trim_start().starts_with('#'));
        let Some((first, rest)) = spelt[1..].split_once('\n') else {
            return self.put(start..item.value.end, format!("{}{}", &spelt[1..], beside_key.unwrap_or_default()));
        };
        let comment = beside_key.unwrap_or(self.text().after(item.value.end));
        self.put(start..self.text().end_of_line(item.value.end), format!("{first}{comment}\n{rest}"));
    }

    /// YAML for one entry or item, whose later lines are indented to the column of `start`.
    fn indented_part(&self, (key, node): Member, start: usize) -> String {
        let node = if self.moves_comments { node.clone() } else { node.without_own_comments() };
        let holder = match key {
            Some(key) => Node::map([(key, node)]),
            None => Node::list([node]),
        };
        let written = document::write(&holder);
        let column = self.text().before(start).chars().count();
        indented(written.strip_suffix('\n').unwrap_or(&written), &" ".repeat(column))
    }

    /// What the children of `item` are indented by, if they have lines of their own.
    fn step(&self, item: &Item) -> Option<&'o str> {
        let first = item.children.first().filter(|first| self.text().starts_line(first.start))?;
        let step = self.text().indentation(first.start).strip_prefix(self.text().indentation(item.value.start));
        Some(step.filter(|step| !step.is_empty()).unwrap_or("  "))
    }

    /// Removes the children that are not kept, and makes the additions.
    pub(super) fn rearrange(
        &mut self,
        item: &Item,
        parent: Option<&Item>,
        is_kept: &[bool],
        additions: &[Addition],
    ) -> Result<(), Unpatchable> {
        let layout = layout_of(item).ok_or(Unpatchable)?;
        if additions.is_empty() && !is_kept.contains(&false) {
            return Ok(());
        }
        let has_lines = item.children.iter().enumerate().all(|(position, child)| {
            let is_after_dash = position == 0 && layout == Layout::Indented;
            (is_after_dash || self.text().starts_line(child.start)) && self.ends_line(child)
        });
        if item.children.is_empty() && layout == Layout::Bracketed && self.text().starts_line(item.value.end - 1) {
            self.add_above_bracket(item, additions);
            return Ok(());
        }
        if !is_kept.contains(&true) && (layout != Layout::Body || !has_lines || item.children.is_empty()) {
            return self.fill(item, parent, additions);
        }
        if has_lines {
            self.rearrange_lines(item, layout, is_kept, additions);
        } else if layout == Layout::Bracketed {
            self.rearrange_inline(item, is_kept, additions);
        } else {
            return Err(Unpatchable);
        }
        Ok(())
    }

    /// For a map or list whose lines hold comments at most.
    fn add_above_bracket(&mut self, item: &Item, additions: &[Addition]) {
        let (notation, bracket) = (self.outline.notation, item.value.end - 1);
        let parts: Vec<_> = additions.iter().map(|it| notation.entry(it.part.0, it.part.1, Some("  "))).collect();
        let lines = parts.join(if notation.needs_commas(item.is_map()) { ",\n" } else { "\n" });
        let (start, indentation) = (self.text().start_of_line(bracket), format!("{}  ", self.text().before(bracket)));
        self.put(start..start, format!("{indentation}{}\n", indented(&lines, &indentation)));
    }

    /// Gives a map or list that keeps none of its children these.
    fn fill(&mut self, item: &Item, parent: Option<&Item>, additions: &[Addition]) -> Result<(), Unpatchable> {
        let parts = additions.iter().map(|addition| addition.part);
        let mut new = if item.is_map() {
            Node::map(parts.map(|(key, node)| (key.unwrap_or_default(), node.clone())))
        } else {
            Node::list(parts.map(|(_, node)| node.clone()))
        };
        if item.is_block() {
            let spelt = self.outline.notation.in_body("", &new, "  ");
            self.put(item.value.clone(), indented(spelt.trim_start(), self.text().indentation(item.start)));
            return Ok(());
        }
        if layout_of(item) == Some(Layout::Bracketed) && !item.children.is_empty() {
            new = new.inline();
        }
        self.replace(item, parent, &new)
    }

    /// Where the comma after a child is, if it has one.
    fn comma_after(&self, child: &Item) -> Option<usize> {
        let rest = self.text().after(child.value.end);
        rest.trim_start().starts_with(',').then(|| child.value.end + rest.len() - rest.trim_start().len())
    }

    fn end_with_comma(&self, child: &Item) -> usize {
        self.comma_after(child).map_or(child.value.end, |comma| comma + 1)
    }

    fn ends_line(&self, child: &Item) -> bool {
        let rest = self.text().after(self.end_with_comma(child));
        rest.trim().is_empty() || is_comment(rest)
    }

    fn rearrange_inline(&mut self, item: &Item, is_kept: &[bool], additions: &[Addition]) {
        let children = &item.children;
        let last_kept = is_kept.iter().rposition(|it| *it).unwrap_or_default();
        for addition in additions {
            let spelt = self.outline.notation.entry(addition.part.0, addition.part.1, None);
            match addition.after.map(|position| children[position].value.end) {
                Some(end) => self.put(end..end, format!(", {spelt}")),
                None => self.put(children[0].start..children[0].start, format!("{spelt}, ")),
            }
        }
        for position in (0..children.len()).filter(|position| !is_kept[*position]) {
            if position < last_kept {
                self.put(children[position].start..children[position + 1].start, "");
            } else {
                self.put(children[position - 1].value.end..children[position].value.end, "");
            }
        }
    }

    fn rearrange_lines(&mut self, item: &Item, layout: Layout, is_kept: &[bool], additions: &[Addition]) {
        let (children, text) = (&item.children, self.text());
        let has_commas = layout == Layout::Bracketed
            && (self.comma_after(&children[0]).is_some() || self.outline.notation.needs_commas(item.is_map()));
        let has_last_comma = self.comma_after(&children[children.len() - 1]).is_some();
        let last_kept = is_kept.iter().rposition(|it| *it);
        let last_addition = additions.iter().rposition(|addition| addition.after == last_kept);
        if let Some(last) = last_kept.map(|position| &children[position]).filter(|_| has_commas) {
            match (self.comma_after(last), has_last_comma || last_addition.is_some()) {
                (None, true) => self.put(last.value.end..last.value.end, ","),
                (Some(comma), false) => self.put(comma..comma + 1, ""),
                _ => {}
            }
        }
        let first = children[0].start;
        let indentation = match layout {
            Layout::Indented => " ".repeat(text.before(first).chars().count()),
            Layout::Bracketed | Layout::Body => text.indentation(first).to_owned(),
        };
        let step = self.step(item).unwrap_or("  ");
        for (position, Addition { after, part }) in additions.iter().enumerate() {
            let comma = if has_commas && (has_last_comma || Some(position) != last_addition) { "," } else { "" };
            let spelt = match layout {
                Layout::Indented => self.indented_part(*part, first),
                Layout::Bracketed => indented(&self.outline.notation.entry(part.0, part.1, Some(step)), &indentation),
                Layout::Body => {
                    indented(&self.outline.notation.in_body(part.0.unwrap_or_default(), part.1, step), &indentation)
                }
            };
            let after = if layout == Layout::Body { place_in_body(item, is_kept, *part) } else { *after };
            match after.map(|position| &children[position]) {
                Some(previous) => {
                    let is_apart = layout == Layout::Body && (part.1.is_block() || previous.is_block());
                    let gap = if is_apart { "\n" } else { "" };
                    self.add_below(previous, &format!("{gap}{indentation}{spelt}{comma}"));
                }
                None if text.starts_line(first) => {
                    let start = self.start_of_comments(first, self.moves_comments);
                    self.put(start..start, format!("{indentation}{spelt}{comma}\n"));
                }
                None => self.put(first..first, format!("{spelt}\n{indentation}")),
            }
        }
        self.remove_lines(children, is_kept);
    }

    fn add_below(&mut self, previous: &Item, lines: &str) {
        let start = self.text().start_of_next_line(previous.value.end);
        let is_last_line = self.text().end_of_line(previous.value.end) == start;
        self.put(start..start, if is_last_line { format!("\n{lines}") } else { format!("{lines}\n") });
    }

    /// The start of the line of `offset`, or with `is_wanted` of the comments right above it.
    fn start_of_comments(&self, offset: usize, is_wanted: bool) -> usize {
        let text = self.text();
        let mut start = text.start_of_line(offset);
        let is_own =
            |above: usize| is_comment(text.before(above)) && text.indentation(above) == text.indentation(offset);
        while is_wanted && start > 0 && is_own(start - 1) {
            start = text.start_of_line(start - 1);
        }
        start
    }

    fn remove_lines(&mut self, children: &[Item], is_kept: &[bool]) {
        let text = self.text();
        let first_kept = is_kept.iter().position(|it| *it).unwrap_or(0);
        let mut from = 0;
        // The first child that stays moves up beside the dash.
        if first_kept > 0 && !text.starts_line(children[0].start) {
            let comments = self.start_of_comments(children[first_kept].start, true);
            self.put(children[0].start..comments + text.indentation(comments).len(), "");
            from = first_kept;
        }
        let mut removed_to = 0;
        for position in (from..children.len()).filter(|position| !is_kept[*position]) {
            let child = &children[position];
            let rest = text.after(self.end_with_comma(child));
            if is_comment(rest) && !self.moves_comments {
                let comment = self.end_with_comma(child) + rest.len() - rest.trim_start().len();
                self.put(child.start..comment, "");
                continue;
            }
            let mut start = self.start_of_comments(child.start, self.moves_comments).max(removed_to);
            let mut end = text.start_of_next_line(child.value.end);
            // A blank line that set it apart goes with it.
            let is_blank_above = start > removed_to && text.before(start - 1).trim().is_empty();
            let is_blank_below = end < text.plain.len() && text.after(end).trim().is_empty();
            let is_last = position + 1 == children.len();
            if is_blank_above && (is_blank_below || is_last) {
                start = text.start_of_line(start - 1).max(removed_to);
            } else if is_blank_below && !is_last && position < first_kept {
                end = text.start_of_next_line(end);
            }
            self.put(start..end, "");
            removed_to = end;
        }
    }
}

/// Arguments come before blocks, a block after its namesakes, and `depends_on` last.
fn place_in_body(body: &Item, is_kept: &[bool], (key, node): Member) -> Option<usize> {
    let kept = || (0..body.children.len()).filter(|position| is_kept[*position]);
    if key == Some("depends_on") {
        kept().next_back()
    } else if node.is_block() {
        kept().rfind(|position| body.children[*position].name() == key).or(kept().next_back())
    } else {
        kept().take_while(|position| !body.children[*position].is_block()).last()
    }
}

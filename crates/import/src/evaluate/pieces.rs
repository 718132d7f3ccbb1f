//! Functions on text that is known in part. Where they leave the unknown parts alone, those stay what they are.
//!
//! So every name that is cleaned or cut from one generated suffix still holds that one suffix.

use std::rc::Rc;

use super::{Evaluator, text};
use crate::value::{Piece, Val};

impl Evaluator<'_> {
    pub(super) fn call_on_pieces(&mut self, name: &str, values: &[Val], is_terraform: bool) -> Option<Val> {
        let [value, arguments @ ..] = values else { return None };
        let pieces = value.pieces().filter(|_| value.is_unknown() && !self.is_secret(value))?;
        let change = |text: &str| text::transform(name, text, arguments, is_terraform)?.text();
        let is_one_mark =
            |old: &Val| old.text().is_some_and(|it| it.len() == 1 && !it.starts_with(char::is_alphanumeric));
        let result = match name {
            "lower" | "tolower" => self.each_changed(&pieces, &change, true)?,
            "replace" if is_one_mark(arguments.first()?) => self.each_changed(&pieces, &change, false)?,
            "take" | "substr" | "substring" => return self.if_uncut(&pieces, &change).then(|| value.clone()),
            _ => return None,
        };
        self.uses.rewritten.extend(pieces.iter().filter_map(input_of));
        Some(result)
    }

    /// Whether a cut leaves the text whole. An input in it is then limited to the length for which that holds.
    fn if_uncut(&mut self, pieces: &[Piece], cut: &dyn Fn(&str) -> Option<Rc<str>>) -> bool {
        const MIN_ROOM: usize = 3;
        let (inputs, fixed): (Vec<_>, Vec<_>) = pieces.iter().cloned().partition(|it| matches!(it, Piece::Input(_)));
        let is_whole = |text: &str| cut(text).as_deref() == Some(text);
        let [Piece::Input(position)] = inputs[..] else {
            let samples = self.samples_of(&Val::from_pieces(pieces)).filter(|it| is_whole(&it.harsh));
            self.uses.rewritten.extend(inputs.iter().filter_map(input_of).filter(|_| samples.is_some()));
            return samples.is_some();
        };
        let Some(rest) = self.samples_of(&Val::from_pieces(&fixed)).map(|samples| samples.harsh) else { return false };
        let longest = rest.clone() + &"a".repeat(300);
        let kept = cut(&longest).filter(|kept| longest.starts_with(&**kept)).map_or(0, |kept| kept.len());
        let (room, input) = (kept.saturating_sub(rest.len()), &mut self.inputs[position]);
        let present = input.value().and_then(Val::text).map_or(0, |text| text.len());
        let least = present.max(MIN_ROOM).max(input.limits.min_length.unwrap_or(0) as usize);
        if room >= least {
            input.limits.max_length = Some(input.limits.max_length.unwrap_or(i64::MAX).min(room as i64));
        }
        room >= least
    }

    /// `suits_any_input` says that an input without a value can be given in its final form, for all its uses.
    fn each_changed(
        &mut self,
        pieces: &[Piece],
        change: &dyn Fn(&str) -> Option<Rc<str>>,
        suits_any_input: bool,
    ) -> Option<Val> {
        let (mut changed, mut folded) = (Vec::new(), Vec::new());
        for piece in pieces {
            changed.push(match piece {
                Piece::Literal(text) => Piece::Literal(change(text)?),
                Piece::Opaque(opaque) => {
                    let sample = &opaque.samples.as_ref()?.harsh;
                    if *change(sample)? != **sample {
                        return None;
                    }
                    piece.clone()
                }
                Piece::Input(position) => {
                    let input = &self.inputs[*position];
                    match input.given.as_ref().or(input.default.as_ref()).and_then(Val::text) {
                        Some(text) if change(&text)? != text => {
                            folded.push(*position);
                            Piece::Literal(change(&text)?)
                        }
                        Some(_) => piece.clone(),
                        None => suits_any_input.then(|| piece.clone())?,
                    }
                }
                Piece::Attribute(..) => return None,
            });
        }
        self.uses.folded.extend(folded);
        Some(Val::from_pieces(&changed))
    }
}

fn input_of(piece: &Piece) -> Option<usize> {
    if let Piece::Input(position) = piece { Some(*position) } else { None }
}

//! Text that is generated at deployment, but whose length and alphabet are known.

use stowplan_core::wiring::Samples;

use super::{Evaluator, text};
use crate::value::{Piece, Val};

/// No name is longer, so nothing is learnt from more.
const MAX_LENGTH: f64 = 300.0;
const GUID: &str = "aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa";

impl Evaluator<'_> {
    pub(super) fn samples_of_call(&self, name: &str, values: &[Val], is_terraform: bool) -> Option<Samples> {
        match name {
            "uniquestring" => return Some(may_start_with_digit(&"a".repeat(13))),
            "guid" | "newguid" | "uuid" | "uuidv5" => return Some(may_start_with_digit(GUID)),
            "md5" => return Some(may_start_with_digit(&"a".repeat(32))),
            "sha1" => return Some(may_start_with_digit(&"a".repeat(40))),
            "sha256" => return Some(may_start_with_digit(&"a".repeat(64))),
            _ => {}
        }
        let [value, arguments @ ..] = values else { return None };
        let Samples { mild, harsh } = self.samples_of(value).filter(|_| text::REWRITES.contains(&name))?;
        let changed = |sample: &str| Some(text::transform(name, sample, arguments, is_terraform)?.text()?.to_string());
        Some(Samples { mild: changed(&mild)?, harsh: changed(&harsh)? })
    }

    pub(super) fn samples_of(&self, value: &Val) -> Option<Samples> {
        let mut whole = Samples { mild: String::new(), harsh: String::new() };
        for piece in value.pieces()? {
            let fixed = |text: &str| Samples { mild: text.to_owned(), harsh: text.to_owned() };
            let part = match piece {
                Piece::Literal(text) => fixed(&text),
                Piece::Input(position) => {
                    let input = Some(&self.inputs[position]).filter(|input| !input.is_secret)?;
                    fixed(&input.given.as_ref().or(input.default.as_ref())?.text().filter(|text| !text.is_empty())?)
                }
                Piece::Opaque(opaque) => opaque.samples.clone()?,
                Piece::Attribute(..) => return None,
            };
            whole.mild += &part.mild;
            whole.harsh += &part.harsh;
        }
        (whole.mild.len() as f64 <= MAX_LENGTH).then_some(whole)
    }

    /// What an attribute of one of Terraform's random resources can be.
    pub(super) fn samples_of_attribute(&mut self, id: usize, attribute: &str) -> Option<Samples> {
        let type_name = self.instances[id].type_name.clone();
        let mut length = |key: &str| self.argument_of(id, key).number().filter(|it| (1.0..MAX_LENGTH).contains(it));
        match (type_name.as_str(), attribute) {
            ("random_uuid", "result" | "id") => Some(may_start_with_digit(GUID)),
            ("random_id", "hex") => {
                let digits = "a".repeat(2 * length("byte_length")? as usize);
                self.argument_of(id, "prefix").is_null().then(|| may_start_with_digit(&digits))
            }
            ("random_integer", "result" | "id") => {
                let [mild, harsh] = ["min", "max"].map(|key| self.argument_of(id, key).text().map(|it| it.to_string()));
                Some(Samples { mild: mild?, harsh: harsh? })
            }
            ("random_string", "result" | "id") => {
                let length = length("length")? as usize;
                self.samples_of_random_string(id, length)
            }
            _ => None,
        }
    }

    fn samples_of_random_string(&mut self, id: usize, length: usize) -> Option<Samples> {
        let mut is_on = |key: &str| self.argument_of(id, key).or(true.into()).flag();
        let (has_lower, has_upper, has_special) = (is_on("lower")?, is_on("upper")?, is_on("special")?);
        let has_digits = is_on("numeric")? && is_on("number")?;
        let mild = [(has_lower, "a"), (has_digits, "2"), (has_upper, "A")].into_iter().find(|(is_on, _)| *is_on)?.1;
        let special = self.argument_of(id, "override_special").or("!".into()).text()?;
        let mut harsh = String::new();
        if has_digits {
            harsh.push('2');
        }
        if has_upper {
            harsh.push('A');
        }
        if has_special {
            harsh += &special;
        }
        let harsh = harsh.chars().chain(mild.chars().cycle()).take(length).collect();
        Some(Samples { mild: mild.repeat(length), harsh })
    }
}

fn may_start_with_digit(mild: &str) -> Samples {
    Samples { mild: mild.to_owned(), harsh: mild.replacen('a', "2", 1) }
}

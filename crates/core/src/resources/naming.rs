//! How a resource is named when the definition does not name it, and the shapes that Azure demands of names.

use heck::ToKebabCase;

use super::Owner;
use crate::checksum::tag;
use crate::document::Node;
use crate::reference::{Part, SHORT_STAGE, SHORT_STAGE_LENGTH, STAGE, UNIQUE, is_key, shortened};
use crate::schema::{At, Project};

#[derive(Clone, Copy)]
pub struct Naming {
    /// The key of the field that names it.
    pub field: &'static str,
    /// Its name where that field is left out and has no default.
    pub default: Option<fn(&Stems) -> String>,
    /// What the rule `neighbour-name-format` holds the name to.
    pub format: Option<NameFormat>,
    /// Whether all of Azure has room for one resource of the name.
    pub is_global: bool,
}

impl Naming {
    pub(crate) const BY_NAME: Self = Self { field: "name", default: None, format: None, is_global: false };

    pub(crate) const fn by_default(default: fn(&Stems) -> String) -> Self {
        Self { default: Some(default), ..Self::BY_NAME }
    }

    pub(crate) const fn in_format(self, format: NameFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    pub(crate) const fn global(self) -> Self {
        Self { is_global: true, ..self }
    }
}

/// What default names are made of, spelt as the definition would spell it.
pub struct Stems {
    pub project: String,
    /// The resource's key, or nothing if it has none.
    pub key: String,
    /// A hyphen and the stage, or nothing in a project without stages.
    pub stage: String,
    /// At most four letters and digits of the stage, or nothing.
    short_stage: String,
    pub unique: String,
}

const MAX_UNIQUE_LENGTH: usize = 8;
/// It leaves room for the name of a private endpoint to be made from the resource's.
const MAX_GLOBAL_LENGTH: usize = 50;

impl Stems {
    /// A name for all of Azure that has `format`, whatever the stage and the suffix.
    pub(crate) fn global(&self, prefix: &str, format: NameFormat) -> String {
        let joint = if format.marks.contains('-') { "-" } else { "" };
        let taken = prefix.len() + SHORT_STAGE_LENGTH + MAX_UNIQUE_LENGTH + 3 * joint.len();
        let room = format.length.1.min(MAX_GLOBAL_LENGTH) - taken;
        let whole = format!("{}-{}", self.project, self.key);
        let words: Vec<&str> = whole.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let mut middle = words.join(joint);
        if middle.len() > room {
            let tag = tag(&whole);
            middle = middle[..room - tag.len()].to_owned() + &tag;
        }
        let parts = [prefix, &middle, &self.short_stage, &self.unique];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(joint)
    }
}

impl At<'_, Project> {
    /// The project's name, if it can be part of others.
    pub(crate) fn usable_name(&self) -> &str {
        self.name().raw().filter(|name| is_key(name)).unwrap_or("project")
    }

    /// The name of a resource that the definition does not name, spelt as the definition would spell it.
    pub fn default_name(&self, owner: Owner) -> Option<String> {
        self.default_name_as(self.kind_of(owner), owner.key())
    }

    /// The same for a resource that the project need not have under this key.
    pub fn default_name_as(&self, kind: super::ResourceKind, key: Option<&str>) -> Option<String> {
        let default = kind.declaration().naming?.default?;
        let stages = self.stages().node.map_or(&[][..], Node::entries);
        let are_all_short = || stages.iter().all(|(stage, _)| shortened(stage) == **stage);
        let short_stage =
            if *self.scope.shared.are_stages_short.get_or_init(are_all_short) { STAGE } else { SHORT_STAGE };
        Some(default(&Stems {
            project: self.usable_name().to_lowercase().replace('_', "-"),
            key: key.unwrap_or_default().to_kebab_case(),
            stage: if stages.is_empty() { String::new() } else { format!("-{}", Part::Input(STAGE)) },
            short_stage: if stages.is_empty() { String::new() } else { Part::Input(short_stage).to_string() },
            unique: Part::Input(UNIQUE).to_string(),
        }))
    }
}

#[derive(Clone, Copy)]
pub struct NameFormat {
    pub noun: &'static str,
    pub length: (usize, usize),
    /// What may stand between the ends, besides lower-case letters and digits.
    pub marks: &'static str,
    pub allows_capitals: bool,
    pub allows_digit_first: bool,
    pub allows_double_hyphen: bool,
}

impl NameFormat {
    pub(crate) const DNS_LABEL: Self = Self {
        noun: "",
        length: (1, 63),
        marks: "-",
        allows_capitals: false,
        allows_digit_first: true,
        allows_double_hyphen: true,
    };
    /// The format of apps and of what is named like them.
    pub(crate) const STRICT: Self = Self { allows_digit_first: false, allows_double_hyphen: false, ..Self::DNS_LABEL };
    pub(crate) const ANY_CASE: Self = Self { allows_capitals: true, ..Self::DNS_LABEL };

    fn allows(&self, c: char) -> bool {
        c.is_ascii_lowercase()
            || c.is_ascii_digit()
            || self.marks.contains(c)
            || self.allows_capitals && c.is_ascii_uppercase()
    }

    /// `unknown` is the number of characters that merely stand in for what is not known yet.
    pub(crate) fn problem(&self, name: &str, unknown: usize) -> Option<String> {
        let (min, max) = self.length;
        let length = name.chars().count();
        Some(match name.chars().find(|c| !self.allows(*c)) {
            Some(c) if c.is_ascii_uppercase() => "has capital letters, and must be lower case".to_owned(),
            Some('.') => "has a dot, which is not allowed".to_owned(),
            Some('_') => "has an underscore, which is not allowed".to_owned(),
            Some(c) => format!("has the character {c:?}, which is not allowed"),
            None if length - unknown > max => {
                format!("is too long: {} characters, where the most is {max}", length - unknown)
            }
            None if length < min && unknown == 0 => format!("is too short: the least is {min} characters"),
            None if name.starts_with(|c| self.marks.contains(c)) || name.ends_with(|c| self.marks.contains(c)) => {
                "must start and end with a letter or digit".to_owned()
            }
            None if !self.allows_digit_first && name.starts_with(|c: char| c.is_ascii_digit()) => {
                "must start with a letter".to_owned()
            }
            None if !self.allows_double_hyphen && name.contains("--") => {
                "has two hyphens in a row, which is not allowed".to_owned()
            }
            None => return None,
        })
    }

    pub fn is_valid(&self, name: &str) -> bool {
        self.problem(name, 0).is_none()
    }

    pub(crate) fn repair(&self, name: &str) -> Option<String> {
        let name = if self.allows_capitals { name.to_owned() } else { heck::ToKebabCase::to_kebab_case(name) };
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let joined = words.collect::<Vec<_>>().join(if self.marks.contains('-') { "-" } else { "" });

        Some(joined[..joined.len().min(self.length.1)].trim_end_matches('-').to_owned())
            .filter(|name| self.is_valid(name))
    }
}

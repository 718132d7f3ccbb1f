//! The inputs of a definition, and their values in one stage.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::document::{Node, Path, Value};
use crate::reference::{self, Part, SHORT_STAGE, STAGE};
use crate::schema::{At, Input, Integer, Project, Range, UNLIMITED, parse_flag};

/// More are an error, and are not checked.
pub(crate) const MAX_STAGES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputType {
    String,
    Integer,
    Decimal,
    Boolean,
}

/// A definition as one stage sees it.
pub struct Scope<'a> {
    pub document: &'a Node,
    stage: Option<&'a str>,
    /// Each known value, and where a fix would change it. Secret inputs are never here.
    values: HashMap<&'a str, (String, Option<Path>)>,
    /// Counts the look-ups of values and of the stage. What makes none comes out the same in every stage.
    pub(crate) look_ups: Cell<u64>,
    /// Whether lists lack the items that this stage switches off, as they do when it is deployed.
    pub(crate) hides_items: bool,
    /// The names that are plainly written in a list or map, by its address. Every reference to one asks for them.
    pub(crate) declared: RefCell<HashMap<*const Node, HashSet<String>>>,
    pub(crate) shared: Rc<AcrossStages>,
}

/// Answers that take a look at every stage. The scopes of all stages share them, or a check would be quadratic.
#[derive(Default)]
pub(crate) struct AcrossStages {
    /// By a label and an input: whether any stage gives it a credential.
    pub credentials: RefCell<HashMap<(String, String), bool>>,
    /// Whether each stage's name is its own short form.
    pub are_stages_short: OnceCell<bool>,
}

impl<'a> Scope<'a> {
    /// A view in which every input is unknown.
    pub fn unresolved(document: &'a Node) -> Self {
        Self {
            document,
            stage: None,
            values: HashMap::new(),
            look_ups: Cell::new(0),
            hides_items: false,
            declared: RefCell::default(),
            shared: Rc::default(),
        }
    }

    pub fn new(document: &'a Node, stage: Option<&'a str>) -> Self {
        let unresolved = Scope::unresolved(document);
        let project = unresolved.project();
        let mut values = HashMap::new();
        let given = stage.map(|stage| project.stages().get(stage).inputs());
        for (name, _) in document.get("inputs").map_or(&[][..], Node::entries) {
            let input = project.inputs().get(name);
            let own = given.as_ref().map(|given| given.get(name));
            let value = own.as_ref().and_then(|own| own.get()).or_else(|| input.default().get());
            if let Some(value) = value.filter(|_| !input.secret().is_on()) {
                values.insert(&**name, (value.into_owned(), Some(own.unwrap_or(input.default()).path.clone())));
            }
        }
        if let Some(stage) = stage {
            values.insert(STAGE, (stage.to_owned(), None));
            values.insert(SHORT_STAGE, (reference::shortened(stage), None));
        }
        Self { stage, values, ..Self::unresolved(document) }
    }

    /// One scope for each stage, or one with the defaults if there are no stages.
    pub fn of_each_stage(document: &'a Node) -> Vec<Self> {
        let shared = Rc::default();
        let in_stage = |stage| Self { shared: Rc::clone(&shared), ..Self::new(document, Some(stage)) };
        match document.get("stages").map_or(&[][..], Node::entries) {
            [] => vec![Self::new(document, None)],
            stages => stages.iter().take(MAX_STAGES).map(|(stage, _)| in_stage(stage)).collect(),
        }
    }

    pub(crate) fn without_switched_off_items(self) -> Self {
        Self { hides_items: true, ..self }
    }

    pub fn project(&self) -> At<'_, Project> {
        At::new(self)
    }

    pub fn stage(&self) -> Option<&'a str> {
        self.look_ups.update(|count| count + 1);
        self.stage
    }

    pub fn value(&self, input: &str) -> Option<&str> {
        self.look_ups.update(|count| count + 1);
        self.values.get(input).map(|(value, _)| value.as_str())
    }

    /// The text with this stage's values filled in, and other references as they are typed.
    pub(crate) fn fill_in(&self, text: &str) -> String {
        let spell = |part: &Part| match part {
            Part::Input(name) if let Some(value) = self.value(name) => value.to_owned(),
            Part::Literal(text) => (*text).to_owned(),
            _ => part.to_string(),
        };
        reference::parse(text).map_or_else(|_| text.to_owned(), |parts| parts.iter().map(spell).collect())
    }

    /// The same stage with each input at its default, which is exported too. None if no default is overridden.
    pub(crate) fn with_defaults(&self) -> Option<Self> {
        let defaults = Self::new(self.document, None).values;
        let is_overridden =
            |(name, (default, _)): (&&str, &(String, _))| self.values.get(name).is_some_and(|(own, _)| own != default);
        if !defaults.iter().any(is_overridden) {
            return None;
        }
        let mut values = self.values.clone();
        values.extend(defaults);
        Some(Self { stage: self.stage, values, ..Self::unresolved(self.document) })
    }

    pub fn source_of(&self, input: &str) -> Option<Path> {
        self.values.get(input)?.1.clone()
    }
}

impl<'a> At<'a, Input> {
    /// The default, then the value of each stage that gives one.
    pub fn given_values(&self) -> Vec<At<'a, crate::schema::Text>> {
        let staged = self.project().stages().values().into_iter().map(|stage| stage.inputs().get(self.key()));
        std::iter::once(self.default()).chain(staged).filter(|value| value.is_set()).collect()
    }

    /// The least and the greatest number that it takes, if it names either.
    pub fn range(&self) -> Option<Range> {
        limits(&self.minimum(), &self.maximum(), i32::MIN)
    }

    /// The same for the length of its text.
    pub fn length(&self) -> Option<Range> {
        limits(&self.min_length(), &self.max_length(), 0)
    }

    pub fn allowed_values(&self) -> Vec<String> {
        self.allowed().items().iter().filter_map(|value| value.get()).map(String::from).collect()
    }

    /// The reference into the user's own Terraform, if it is a reference and nothing else. It is written as code.
    pub fn terraform_reference(&self) -> Option<&'a str> {
        self.terraform().raw().map(str::trim).filter(|text| is_traversal(text))
    }

    /// Without a declared type, an input is a number or boolean only if every value is written as one. So the
    /// tags `1.10` and `007` stay text.
    pub fn value_type(&self) -> InputType {
        let values: Vec<&Value> = self.given_values().iter().filter_map(|it| it.node).map(|it| &it.value).collect();
        let all_bare = |test: fn(&str) -> bool| {
            !values.is_empty() && values.iter().all(|value| matches!(value, Value::Bare(text) if test(text)))
        };
        let has_fraction =
            self.given_values().iter().filter_map(|it| it.raw()).any(|text| text.parse::<i64>().is_err());
        match self.kind().get().as_deref() {
            Some("number") if has_fraction => InputType::Decimal,
            Some("number") => InputType::Integer,
            Some("boolean") => InputType::Boolean,
            None if all_bare(|text| text.parse::<i32>().is_ok_and(|n| n.to_string() == text)) => InputType::Integer,
            None if all_bare(|text| parse_flag(text).is_some() && text == text.to_lowercase()) => InputType::Boolean,
            _ => InputType::String,
        }
    }
}

fn limits(least: &At<Integer>, most: &At<Integer>, lowest: i32) -> Option<Range> {
    let [least, most] = [least, most].map(|limit| limit.get().and_then(|number| i32::try_from(number).ok()));
    least.or(most).map(|_| (least.unwrap_or(lowest), most.unwrap_or(UNLIMITED)))
}

/// Whether `text` is a name with members and literal indices, such as `module.db.hosts["read"]`.
fn is_traversal(text: &str) -> bool {
    const TRAVERSAL: &str = r#"^[A-Za-z_][\w-]*\.[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*|\[\d{1,9}\]|\["[\w ./:-]*"\])*$"#;
    // These would mean something of the generated block in which the reference lands.
    let is_relative = ["self.", "each.", "count."].iter().any(|root| text.starts_with(root));
    !is_relative && regex_lite::Regex::new(TRAVERSAL).is_ok_and(|pattern| pattern.is_match(text))
}

/// The inputs that `text` refers to.
pub fn inputs_in(text: &str) -> Vec<&str> {
    let parts = reference::has_reference(text).then(|| reference::parse(text).ok()).flatten().unwrap_or_default();
    parts.into_iter().filter_map(|part| if let Part::Input(name) = part { Some(name) } else { None }).collect()
}

/// A key like `wanted` that `is_taken` does not know yet.
pub fn free_key(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|key| !is_taken(key)).unwrap_or_default()
}

/// A valid key for an input, made of the words of `hint`.
pub fn input_key(hint: &str) -> String {
    let words: String = hint.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { ' ' }).take(60).collect();
    let key = heck::ToLowerCamelCase::to_lower_camel_case(words.as_str());
    if reference::is_key(&key) { key } else { format!("value{key}").chars().take(60).collect() }
}

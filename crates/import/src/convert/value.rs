//! Converts any value by the declaration of the field that it fills.

use stowplan_core::document::Node;
use stowplan_core::reference::{Part, escape};
use stowplan_core::resources::Attribute;
use stowplan_core::rules::sources::BOOLEAN_VALUE;
use stowplan_core::schema::{self, Accepts, Field, Kind, Names, REST, SYSTEM_IDENTITY};
use stowplan_core::wiring::AttributeRead;

use super::{Converter, references};
use crate::evaluate::describe;
use crate::value::{Data, Opaque, Piece, Val};

/// What Azure prints and never takes.
const READ_ONLY: [&str; 4] = ["fqdn", "ephemeralStorage", "imageType", "gpu"];
/// What only preview versions of the API have.
const PREVIEW: [&str; 8] = [
    "targetPortHttpScheme",
    "dotnet",
    "javaAgent",
    "targetLabel",
    "revisionTransitionThreshold",
    "clientType",
    "customizedKeys",
    "allowScalingRuleOverride",
];

pub fn is_preview(key: &str) -> bool {
    PREVIEW.iter().any(|preview| preview.eq_ignore_ascii_case(key))
}

/// Values that say the same as leaving the field out, and that Azure prints for every resource.
fn is_noise(field: &Field, value: &Val) -> bool {
    let is_literal = !matches!(value.data, Data::Symbolic(..));
    let is_default = is_literal && field.default.is_some_and(|default| value.is(default));
    match field.key {
        "exposedPort" | "appPort" => is_literal && value.is("0"),
        "affinity" | "cooldownPeriod" | "pollingInterval" | "maxInactiveRevisions" | "transport" | "allowInsecure" => {
            is_default
        }
        "clientCertificateMode" => is_literal && value.is("ignore"),
        _ => false,
    }
}

impl Converter<'_, '_, '_> {
    /// The node for a field of `shape`; None where there is nothing to say.
    pub(super) fn field(&mut self, shape: Kind, key: &str, value: &Val) -> Option<Node> {
        let field = shape.shape()?.field(key)?;
        self.node(field, field.kind, value, key)
    }

    /// `hint` names an input that the value may need.
    pub(super) fn node(&mut self, field: &'static Field, kind: Kind, value: &Val, hint: &str) -> Option<Node> {
        let is_collection = value.is_list() || value.is_map();
        let node = match kind {
            _ if value.is_null() || is_noise(field, value) && kind.is_scalar() => return None,
            kind if kind.is_scalar() && !is_collection => self.scalar(field, kind, value, hint)?,
            Kind::Object(shape) if shape.short_field().is_some() && value.text().is_some() => {
                self.scalar(field, Kind::Text, value, hint)?
            }
            Kind::List(_) if value.is_unknown() => Node::list([self.rest(value)]),
            _ if value.is_unknown() => self.rest(value),
            Kind::List(item) if value.is_list() => {
                let items: Vec<_> = value.items().iter().filter_map(|it| self.item(field, *item, it, hint)).collect();
                let list =
                    Some(items).filter(|items| !items.is_empty() || field.key == "allowedOrigins").map(Node::list)?;
                if list.items().iter().all(|item| item.scalar().is_some()) { list.inline() } else { list }
            }
            Kind::Map(item) if value.is_map() => {
                let entry = |(key, it): &(Val, Val)| match key.text() {
                    Some(key) if &*key != REST => Some((key.clone(), self.node(field, *item, it, &key)?)),
                    _ => self.rest(if key.is(REST) { it } else { key }).entries().first().cloned(),
                };
                let mut entries: Vec<_> = value.entries().iter().filter_map(entry).collect();
                let mut seen = std::collections::HashSet::new();
                entries.retain(|(key, _)| seen.insert(key.clone()));
                Some(entries).filter(|entries| !entries.is_empty()).map(Node::map)?
            }
            Kind::Object(_) if value.is_map() => self.object(kind, value, hint)?,
            // Templates write "nothing" as whichever empty value is at hand.
            _ if value.is("") || is_collection && value.items().is_empty() && value.entries().is_empty() => {
                return None;
            }
            _ => self.as_it_is(value, field.is_secret || field.key == "secrets"),
        };
        Some(node.with_origin(value.origin.clone()))
    }

    fn item(&mut self, field: &'static Field, kind: Kind, value: &Val, hint: &str) -> Option<Node> {
        match value.get(REST).filter(|_| value.is_rest()) {
            Some(unknown) => Some(self.rest(unknown).with_origin(value.origin.clone())),
            // An empty item is kept, so that the check can say what it lacks.
            None if value.is_map() && value.entries().is_empty() && kind.is::<schema::BaseContainer>() => {
                Some(Node::empty_map().with_origin(value.origin.clone()))
            }
            None => self.node(field, kind, value, hint),
        }
    }

    pub(super) fn rest(&mut self, unknown: &Val) -> Node {
        let source = unknown.as_opaque().map_or("an expression".to_owned(), |opaque| describe(&opaque.source, true));
        Node::map([(REST, Node::text(source).with_origin(unknown.origin.clone()))])
    }

    /// A value of the wrong type is kept, so that the check can say what is wrong with it.
    fn as_it_is(&mut self, value: &Val, is_secret: bool) -> Node {
        let node = match &value.data {
            Data::List(items) => {
                Node::list(items.iter().map(|item| self.as_it_is(item, is_secret)).collect::<Vec<_>>())
            }
            Data::Map(entries) => Node::map(
                entries
                    .iter()
                    .filter_map(|(key, it)| Some((key.text()?, self.as_it_is(it, is_secret))))
                    .collect::<Vec<_>>(),
            ),
            _ => Node::text(escape(&value.text().filter(|_| !is_secret).unwrap_or_default())),
        };
        node.with_origin(value.origin.clone())
    }

    fn object(&mut self, kind: Kind, value: &Val, hint: &str) -> Option<Node> {
        let shape = kind.shape()?;
        let name = value.read("name").text().filter(|_| shape.field("value").is_some());
        let fold = |key: &str| key.replace('_', "").to_lowercase();
        let mut object = Node::empty_map();
        for (key, child) in value.entries().iter().filter(|(_, child)| !child.is_null()) {
            let Some(key) = key.text().filter(|key| &**key != REST) else {
                *object.entry(REST) = self.rest(child).get(REST).cloned().unwrap_or_default();
                continue;
            };
            let is_one_of = |keys: &[&str]| keys.iter().any(|it| it.eq_ignore_ascii_case(&key));
            match shape.field(&key).or_else(|| shape.fields().find(|field| fold(field.key) == fold(&key))) {
                Some(field) => {
                    let hint = name
                        .as_deref()
                        .filter(|_| field.key == "value")
                        .map_or_else(|| format!("{hint} {}", field.key), String::from);
                    let hint = hint
                        .split(' ')
                        .rev()
                        .take(2)
                        .collect::<Vec<_>>()
                        .into_iter()
                        .rev()
                        .collect::<Vec<_>>()
                        .join(" ");
                    if let Some(node) = self.node(field, field.kind, child, &hint) {
                        *object.entry(field.key) = node;
                    }
                }
                None if is_one_of(&READ_ONLY) || child.is("") || *child == Val::list([]) => {}
                None if is_preview(&key) => {}
                None => *object.entry(&key) = self.as_it_is(child, true),
            }
        }
        let mut entries = object.entries().to_vec();
        entries
            .sort_by_cached_key(|(key, _)| shape.fields().position(|field| field.key == &**key).unwrap_or(usize::MAX));
        let object = Node::map(entries);
        let is_off = kind.is::<schema::Dapr>() && object.get("enabled").and_then(Node::scalar) == Some("false");
        let is_meaningful_when_empty =
            kind.is::<schema::ConcurrencyRule>() || kind.is::<schema::Trigger>() || kind.is::<schema::EventTrigger>();
        let is_flat = object.entries().len() <= 3 && object.entries().iter().all(|(_, node)| node.scalar().is_some());
        (!is_off && (!object.entries().is_empty() || is_meaningful_when_empty))
            .then(|| if is_flat { object.inline() } else { object })
    }

    fn scalar(&mut self, field: &'static Field, kind: Kind, value: &Val, hint: &str) -> Option<Node> {
        let is_item = !field.kind.is_scalar();
        let is_literal = !matches!(value.data, Data::Symbolic(..));
        if is_literal && value.is("") && !is_item && field.key != "value" {
            return None;
        }
        if field.refers == Some(Names::Identity) {
            let key = value
                .attribute_of(Attribute::ID)
                .and_then(|id| self.owner(id))
                .and_then(|it| Some(it.strip_prefix("identities.")?.to_owned()));
            if let Some(key) = key.or(value.is(SYSTEM_IDENTITY).then(|| SYSTEM_IDENTITY.to_owned())) {
                return Some(Node::text(key));
            }
        }
        if is_literal && !value.is_unknown() || field.accepts == Accepts::LiteralOnly {
            let Some(text) = value.text() else {
                self.leave_behind(
                    &value.origin,
                    format!("`{}` must be written out, and cannot be evaluated.", field.key),
                )
                .severity = stowplan_core::Severity::Warning;
                return None;
            };
            return Some(match (field.option(&text), kind) {
                (Some(option), _) => Node::text(option),
                (None, Kind::Text) => Node::text(escape(&text)),
                (None, _) => Node::plain(&text),
            });
        }
        let unknown = || vec![Piece::Opaque(Opaque { source: hint.into(), ..Opaque::default() }.into())];
        let pieces = value.pieces().unwrap_or_else(unknown);
        let is_whole_secret = field.is_secret && pieces.len() == 1;
        let text: String = pieces.iter().map(|piece| self.piece(piece, field, hint, is_whole_secret, value)).collect();
        Some(Node::text(text))
    }

    fn piece(&mut self, piece: &Piece, field: &Field, hint: &str, is_secret: bool, whole: &Val) -> String {
        let key = match piece {
            Piece::Literal(text) => return escape(text),
            // Terraform lets a sensitive value name a resource. A definition asks for it again, in the open.
            _ if field.accepts == Accepts::InputsOnly && self.graph.evaluator.is_secret(&piece.clone().into()) => {
                let source: std::rc::Rc<str> = match piece {
                    Piece::Input(position) => self.graph.evaluator.inputs[*position].name.as_str().into(),
                    _ => describe(&Val::from(piece.clone()).as_opaque().unwrap_or_default().source, true).into(),
                };
                let name = matches!(piece, Piece::Input(_)).then(|| format!("plain {source}").into());
                self.input_for(&Opaque { source, name, ..Opaque::default() }, field, hint, false, &whole.origin)
            }
            Piece::Input(position) => self.input(*position),
            Piece::Opaque(opaque) => {
                let reference = references::look_up_for(self.graph, opaque).or_else(|| {
                    if field.accepts == Accepts::AnyReference { references::reference_for(self, opaque) } else { None }
                });
                if let Some(reference) = reference {
                    return reference;
                }
                self.input_for(opaque, field, hint, is_secret, &whole.origin)
            }
            Piece::Attribute(id, attribute) => {
                let owner = (field.accepts == Accepts::AnyReference).then(|| self.owner(*id)).flatten();
                let reference = owner.map(|owner| format!("${{{{ {owner}.{} }}}}", attribute.key));
                if let Some(reference) = reference.filter(|text| stowplan_core::reference::parse(text).is_ok()) {
                    return reference;
                }
                let id = self.graph.canonical(*id);
                let unknown = self.graph.evaluator.unknown_attribute(id, attribute.key);
                let unknown =
                    unknown.amended(&|opaque| opaque.reads = [AttributeRead::new(id, attribute.key, false)].into());
                let is_secret = is_secret || attribute.action.is_some();
                self.input_for(&unknown.as_opaque().unwrap_or_default(), field, hint, is_secret, &whole.origin)
            }
        };
        Part::Input(&key).to_string()
    }
}

/// The az command line converts these; ARM does not.
pub(super) fn check_env_types(converter: &mut Converter, template: &Val) {
    let containers = [template.read("containers"), template.read("initContainers")];
    for var in containers.iter().flat_map(Val::items).flat_map(|container| container.read("env").items().to_vec()) {
        let value = var.read("value");
        if matches!(value.data, Data::Bool(_)) {
            converter.findings.push(BOOLEAN_VALUE.finding(
                value.origin.as_ref(),
                "This value is a boolean, and ARM takes only a string here. Put it in quotes.",
            ));
        }
    }
}

//! The settings in which two bodies of one resource differ. What only reads differently is no difference.

use std::collections::HashMap;

use crate::azure::sizes::parse_memory;
use crate::document::Path;
use crate::graph::{Spelling, Vertex};
use crate::order;
use crate::plan::{Expr, ResourceId, Term};
use crate::resources::Attribute;
use crate::schema::{ConcurrencyRule, Field, Ingress, Kind};

/// The lists whose order means nothing to Azure.
const UNORDERED: [&str; 14] = [
    "allowedHeaders",
    "allowedMethods",
    "allowedOrigins",
    "auth",
    "customDomains",
    "exposeHeaders",
    "identitySettings",
    "probes",
    "registries",
    "rules",
    "scopes",
    "secrets",
    "userAssignedIdentities",
    "workloadProfiles",
];

/// The first of these that an item has tells it from the others in its list.
const ITEM_KEYS: [&str; 7] = ["name", "type", "server", "label", "mountPath", "triggerParameter", "identity"];

pub struct Difference {
    /// Its path in the resource's JSON, without the items of lists.
    pub arm: String,
    /// The setting for a person, with items by their names.
    pub subject: String,
    /// What happens to it, such as `1 → 2`.
    pub words: String,
    pub causes: Vec<Path>,
}

impl Difference {
    pub fn detail(&self) -> String {
        format!("{}: {}", self.subject, self.words)
    }

    pub fn is_within(&self, arm: &str) -> bool {
        self.arm.strip_prefix(arm).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

/// What a deployment does to a resource of the new graph, as far as those that read it can tell.
#[derive(Clone, Default)]
pub struct Fate {
    /// Whether its attributes are known only once the deployment has run.
    pub is_unknown: bool,
    /// The fields that make it another resource than it was. Empty if it stays the same one.
    pub causes: Vec<Path>,
}

pub struct Comparison<'c> {
    pub old: &'c Spelling<'c>,
    pub new: &'c Spelling<'c>,
    pub fates: &'c [Fate],
    pub is_sensitive: &'c dyn Fn(&Path) -> bool,
}

/// Where in a body a comparison stands.
#[derive(Clone, Copy)]
struct Spot<'s> {
    above: Option<&'s Spot<'s>>,
    /// The key of the setting. An item has that of its list.
    key: &'s str,
    item: Option<&'s str>,
    kind: Option<Kind>,
    field: Option<&'static Field>,
    /// The nearest field of the definition.
    origin: Option<&'s Path>,
}

impl Spot<'_> {
    /// `arm` and the subject of a [`Difference`].
    fn paths(&self) -> (String, String) {
        let Some(above) = self.above else { return Default::default() };
        let (arm, subject) = above.paths();
        let below = |path: String| if path.is_empty() { self.key.to_owned() } else { format!("{path}.{}", self.key) };
        match self.item {
            Some(item) => (arm, format!("{subject}[{item}]")),
            None if self.key == "properties" => (below(arm), subject),
            None => (below(arm), below(subject)),
        }
    }
}

type Side<'t> = Option<&'t Term>;

impl Comparison<'_> {
    pub fn bodies(&self, old: &Vertex, new: &Vertex) -> Vec<Difference> {
        let root = Spot { above: None, key: "", item: None, kind: None, field: None, origin: None };
        let mut found = Vec::new();
        for key in keys_of(Some(&old.body), Some(&new.body)) {
            let (before, after) = (old.body.get(key), new.body.get(key));
            // Not every provider sends a location.
            let is_skipped = key == "tags" && new.keeps_tags || key == "location" && before.and(after).is_none();
            if !is_skipped {
                let kind = new.kind.declaration().properties.filter(|_| key == "properties");
                self.compare(before, after, Spot { above: Some(&root), key, kind, ..root }, &mut found);
            }
        }
        if old.kind != new.kind {
            let words = format!("{} → {}", old.kind.noun(), new.kind.noun());
            found = vec![difference(Spot { above: Some(&root), key: "type", ..root }, &words)];
        }
        if new.state.is_none() {
            // A template finds its resources without regard to case.
            let is_same = |key: &str| match (old.body.get(key), new.body.get(key)) {
                (Some(before), Some(after)) if !self.is_unknown(after) => {
                    self.old.exact(before).eq_ignore_ascii_case(&self.new.exact(after))
                }
                _ => false,
            };
            found.retain(|difference| !(matches!(&*difference.arm, "name" | "parent") && is_same(&difference.arm)));
        }
        if new.keeps_image {
            let image = new.body.get_at("properties.template.containers").and_then(|it| it.items().first());
            let name = image.and_then(|container| container.get("name")).map(|name| self.new.brief(name));
            let subject = format!("template.containers[{}].image", name.unwrap_or_default());
            found.retain(|difference| difference.subject != subject);
        }
        found
    }

    pub fn value(&self, key: &str, old: Side, new: Side) -> Option<Difference> {
        let root = Spot { above: None, key: "", item: None, kind: None, field: None, origin: None };
        let mut found = Vec::new();
        self.compare(old, new, Spot { above: Some(&root), key, ..root }, &mut found);
        found.pop()
    }

    fn compare(&self, old: Side, new: Side, spot: Spot, found: &mut Vec<Difference>) {
        let [old, new] = [old, new].map(|side| side.filter(|term| term.expr != Expr::Null));
        let origin = [new, old].into_iter().find_map(|side| side?.field.as_ref()).or(spot.origin);
        let spot = Spot { origin, ..spot };
        match new.or(old).map(|term| &term.expr) {
            None => {}
            Some(Expr::Object(_)) => self.objects(old, new, spot, found),
            Some(Expr::List(_)) => self.lists(old.map_or(&[], Term::items), new.map_or(&[], Term::items), spot, found),
            Some(_) => self.scalars(old, new, spot, found),
        }
    }

    fn objects(&self, old: Side, new: Side, spot: Spot, found: &mut Vec<Difference>) {
        // These do something even when they say nothing.
        let stands_alone = spot.kind.is_some_and(|kind| kind.is::<Ingress>() || kind.is::<ConcurrencyRule>());
        if old.and(new).is_none() && (stands_alone || spot.item.is_some()) {
            return found.push(difference(spot, if old.is_none() { "added" } else { "removed" }));
        }
        for key in keys_of(old, new) {
            let field = spot.kind.and_then(Kind::shape).and_then(|shape| shape.field(key));
            let below = Spot { above: Some(&spot), key, item: None, kind: field.map(|it| it.kind), field, ..spot };
            self.compare(old.and_then(|it| it.get(key)), new.and_then(|it| it.get(key)), below, found);
        }
    }

    fn lists(&self, old: &[Term], new: &[Term], spot: Spot, found: &mut Vec<Difference>) {
        if old.iter().chain(new).all(|item| !matches!(item.guarded().1.expr, Expr::Object(_))) {
            return self.plain_lists(old, new, spot, found);
        }
        let (old_names, new_names) = (item_names(self.old, old), item_names(self.new, new));
        let mut unmatched: HashMap<&str, usize> = old_names.iter().map(String::as_str).zip(0..).collect();
        let mut order = Vec::new();
        let item = |name| Spot { above: Some(&spot), item: Some(name), kind: spot.kind.map(Kind::item), ..spot };
        for (name, after) in new_names.iter().zip(new) {
            let position = unmatched.remove(name.as_str());
            let before = position.map(|position| old[position].guarded());
            order.extend(position);
            self.compare(before.map(|(_, value)| value), Some(after.guarded().1), item(name), found);
            if let Some((condition, _)) = before {
                self.compare(condition, after.guarded().0, item(name), found);
            }
        }
        for (name, before) in old_names.iter().zip(old).filter(|(name, _)| unmatched.contains_key(name.as_str())) {
            self.compare(Some(before.guarded().1), None, item(name), found);
        }
        if !order.is_sorted() && !UNORDERED.contains(&spot.key) {
            found.push(difference(spot, "in another order"));
        }
    }

    /// A list of single values is one setting.
    fn plain_lists(&self, old: &[Term], new: &[Term], spot: Spot, found: &mut Vec<Difference>) {
        let spell = |side: &Spelling, items: &[Term]| {
            let mut texts: Vec<String> = items.iter().map(|item| side.exact(item)).collect();
            if UNORDERED.contains(&spot.key) {
                order::sort_by(&mut texts, String::cmp);
            }
            texts
        };
        if spell(self.old, old) != spell(self.new, new) || new.iter().any(|item| self.is_unknown(item)) {
            found.push(self.changed(Some(&Term::list(old)), Some(&Term::list(new)), spot));
        }
    }

    fn scalars(&self, old: Side, new: Side, spot: Spot, found: &mut Vec<Difference>) {
        if old == new && old.is_some_and(Term::is_scalar_literal) {
            return;
        }
        let spell = |side: &Spelling, term: Side| {
            let text = term.map(|term| side.exact(term)).or_else(|| default_at(spot).map(String::from));
            text.map(|text| normalised(text, spot))
        };
        if spell(self.old, old) != spell(self.new, new) || new.is_some_and(|term| self.is_unknown(term)) {
            found.push(self.changed(old, new, spot));
        }
    }

    fn is_unknown(&self, term: &Term) -> bool {
        term.any(
            &|expr| matches!(*expr, Expr::Attribute(id, read) if read != Attribute::NAME && self.fates[id].is_unknown),
        )
    }

    fn changed(&self, old: Side, new: Side, spot: Spot) -> Difference {
        let fields = [old, new].into_iter().flatten().flat_map(pieces).filter_map(|piece| piece.field.as_ref());
        let is_hidden = fields.chain(spot.origin).any(self.is_sensitive);
        let show = |side: &Spelling, term: Side| match term.map(|term| side.brief(term)) {
            Some(text) if text.is_empty() => "\"\"".to_owned(),
            Some(text) => text,
            None => default_at(spot).unwrap_or("not set").to_owned(),
        };
        let (before, after) = (show(self.old, old), show(self.new, new));
        let followed = new.map_or(Vec::new(), |term| self.followed_by(term));
        let words = match followed.first() {
            Some(id) if is_hidden || before == after => {
                format!("follows the {}", self.new.graph.vertices[*id].kind.noun())
            }
            _ if is_hidden || before == after => "changed".to_owned(),
            _ => format!("{before} → {after}"),
        };
        let mut difference = difference(spot, &words);
        if !followed.is_empty() {
            difference.causes = followed.iter().flat_map(|id| self.fates[*id].causes.clone()).collect();
        }
        let kept = old.map_or(Vec::new(), pieces);
        for piece in new.map_or(Vec::new(), pieces) {
            let is_new = !kept.iter().any(|it| it.field == piece.field && it.expr == piece.expr);
            difference.causes.extend(piece.field.clone().filter(|_| is_new && piece.is_scalar_literal()));
        }
        difference
    }

    /// The resources that a value reads and that become others. The id of one that is looked up may be spelt out.
    fn followed_by(&self, term: &Term) -> Vec<ResourceId> {
        let mut read = Vec::from_iter(self.new.find(&self.new.exact(term)));
        term.visit(&mut |expr| {
            if let Expr::Attribute(id, _) = expr {
                read.push(*id);
            }
        });
        read.retain(|id| !self.fates[*id].causes.is_empty());
        read
    }
}

fn difference(spot: Spot, words: &str) -> Difference {
    let (arm, subject) = spot.paths();
    Difference { arm, subject, words: words.to_owned(), causes: Vec::from_iter(spot.origin.cloned()) }
}

/// The keys of the new object, then those that only the old one has.
fn keys_of<'t>(old: Side<'t>, new: Side<'t>) -> Vec<&'t str> {
    let keys = |side: Side<'t>| side.into_iter().flat_map(Term::entries).filter_map(|(key, _)| key.as_text());
    keys(new).chain(keys(old).filter(|key| new.is_none_or(|new| new.get(key).is_none()))).collect()
}

/// A name for each item that no other in the list has.
fn item_names(side: &Spelling, items: &[Term]) -> Vec<String> {
    let mut seen: HashMap<String, usize> = HashMap::new();
    let mut name_of = |(position, item): (usize, &Term)| {
        let own = ITEM_KEYS.iter().find_map(|key| item.guarded().1.get(key));
        let name = own.map_or_else(|| position.to_string(), |own| side.brief(own));
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name } else { format!("{name} {count}") }
    };
    items.iter().enumerate().map(&mut name_of).collect()
}

/// A value and all that it is joined or listed from.
fn pieces(term: &Term) -> Vec<&Term> {
    let parts: &[Term] = match &term.expr {
        Expr::Template(parts) | Expr::List(parts) | Expr::Function(_, parts) => parts,
        Expr::If(parts) => &**parts,
        Expr::Binary(_, parts) | Expr::When(parts) => &**parts,
        _ => &[],
    };
    std::iter::once(term).chain(parts.iter().flat_map(pieces)).collect()
}

/// What Azure takes where a setting is left out.
fn default_at(spot: Spot) -> Option<&'static str> {
    match spot.field {
        Some(field) if field.kind.is_scalar() => field.default,
        _ if matches!(spot.key, "internal" | "zoneRedundant" | "enabled") && !is_in_map(spot) => Some("false"),
        _ => None,
    }
}

/// Whether the key is the user's own, as a tag's is.
fn is_in_map(spot: Spot) -> bool {
    spot.above.is_some_and(|above| above.key == "tags" || matches!(above.kind, Some(Kind::Map(_))))
}

fn normalised(text: String, spot: Spot) -> String {
    match spot.key {
        _ if is_in_map(spot) => text,
        "location" => text.replace(' ', "").to_lowercase(),
        "memory" => parse_memory(&text).map_or(text, |amount| amount.to_string()),
        _ => spot.field.and_then(|field| field.option(&text)).map_or(text, String::from),
    }
}

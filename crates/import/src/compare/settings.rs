//! The settings of one resource as a tree, without all that only spells out a default.

use std::collections::{BTreeMap, HashMap};

use stowplan_core::azure::defaults;
use stowplan_core::azure::sizes::parse_memory;
use stowplan_core::schema::{Field, Kind, REST};
use stowplan_core::wiring::types;

use super::outline;
use crate::convert::{is_preview, region};
use crate::evaluate::describe;
use crate::graph::SourceGraph;
use crate::value::{Piece, Val};

#[derive(Clone, Debug, PartialEq)]
pub enum ComparedSetting {
    Text {
        outline: String,
        /// Azure reads its own words without regard to case, and users' values as they are.
        is_exact: bool,
        is_secret: bool,
        /// For an attribute of a resource: the part of the definition that this is, if it is any.
        reads: Option<Option<String>>,
    },
    /// An object, or a list whose items go by their names. The key of an item is in brackets.
    Map(BTreeMap<String, ComparedSetting>),
    /// A collection, or the rest of one, that comes from this expression.
    Unknown(String),
}

impl Default for ComparedSetting {
    fn default() -> Self {
        Self::Map(BTreeMap::new())
    }
}

impl ComparedSetting {
    pub fn word(outline: impl Into<String>) -> Self {
        Self::Text { outline: outline.into(), is_exact: false, is_secret: false, reads: None }
    }

    pub fn get(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, |setting, key| if let Self::Map(map) = setting { map.get(key) } else { None })
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        if let Self::Text { outline, .. } = self.get(path)? { Some(outline) } else { None }
    }

    /// Sets or removes the setting at a path of keys. An object that is left empty goes too.
    pub fn set(&mut self, path: &[&str], value: Option<Self>) {
        let (Self::Map(map), [key, rest @ ..]) = (self, path) else { return };
        let value = if rest.is_empty() {
            value
        } else {
            let mut inner = map.remove(*key).unwrap_or_default();
            inner.set(rest, value);
            Some(inner).filter(|inner| *inner != Self::default())
        };
        match value {
            Some(value) => map.insert((*key).to_owned(), value),
            None => map.remove(*key),
        };
    }

    /// For a resource that has gone to azapi: moves each setting that its type declares to azurerm's argument.
    pub fn put_in_azurerm_words(&mut self, type_name: &str) {
        let declared = types::declarations().filter(|declared| declared.arm_type.eq_ignore_ascii_case(type_name));
        for setting in declared.flat_map(|declared| declared.settings) {
            let path = setting.arm.trim_start_matches("properties.");
            let (Some(value), Some(argument)) = (self.get(path).cloned(), setting.azurerm.first()) else { continue };
            let is_off = argument.ends_with("_enabled") && self.text(path) == Some("Disabled");
            self.remove(path);
            self.set(&[argument], Some(if is_off { Self::word("false") } else { value }));
        }
    }

    pub fn remove(&mut self, path: &str) {
        self.set(&path.split('.').collect::<Vec<_>>(), None);
    }
}

/// Other spellings of one setting.
const ALIASES: [(&str, &str); 9] = [
    ("administrator_password_wo", "administrator_password"),
    ("enable_automatic_failover", "automatic_failover_enabled"),
    ("enable_partitioning", "partitioning_enabled"),
    ("partition_key_path", "partition_key_paths"),
    ("enable_rbac_authorization", "rbac_authorization_enabled"),
    ("enable_https_traffic_only", "https_traffic_only_enabled"),
    ("value_wo", "value"),
    ("address_prefix", "address_prefixes"),
    ("addressPrefixes", "addressPrefix"),
];
/// What Azure prints and never takes.
const READ_ONLY: [&str; 3] = ["fqdn", "ephemeralStorage", "provisioningState"];
/// Objects that say something by being there.
const MEANINGFUL: [&str; 3] = ["ingress", "http", "tcp"];
/// Lists of text whose order matters.
const ORDERED: [&str; 2] = ["command", "args"];

pub struct SettingsReader<'r, 'e, 'l> {
    pub graph: &'r SourceGraph<'e, 'l>,
    pub type_name: &'r str,
    pub owners: &'r HashMap<usize, String>,
}

/// Where a value stands.
#[derive(Clone, Default)]
pub struct SettingPlace {
    /// Without the names or numbers of items.
    pub path: String,
    pub field: Option<&'static Field>,
    /// What the definition declares it to be, where it has the same shape.
    pub kind: Option<Kind>,
}

impl SettingPlace {
    fn key(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or(&self.path)
    }

    fn is_users_text(&self) -> bool {
        let is_free = |field: &Field| field.options.is_empty() && field.refers.is_none();
        self.field.map_or(self.path.starts_with("tags."), is_free)
    }
}

impl SettingsReader<'_, '_, '_> {
    pub fn read(&self, value: &Val, place: &SettingPlace) -> Option<ComparedSetting> {
        if value.is_null() {
            None
        } else if value.is_map() {
            self.object(value, place)
        } else if value.is_list() {
            self.list(value, place)
        } else if value.is_unknown() && place.kind.is_some_and(|kind| !kind.is_scalar()) {
            Some(unknown(value))
        } else {
            let mut setting = self.text(outline::of(self.graph, value), place)?;
            if let (ComparedSetting::Text { reads, .. }, Some([Piece::Attribute(id, _)])) =
                (&mut setting, value.pieces().as_deref())
            {
                *reads = Some(self.owners.get(id).cloned());
            }
            Some(setting)
        }
    }

    fn text(&self, mut text: String, place: &SettingPlace) -> Option<ComparedSetting> {
        match place.key() {
            "location" | "locationName" => text = region(&text),
            "memory" if let Some(amount) = parse_memory(&text) => text = format!("{}Gi", amount as f64 / 100.0),
            "cpu" if let Ok(cores) = text.parse::<f64>() => text = cores.to_string(),
            _ => {}
        }
        let default = match place.key() {
            // Without a type, Azure binds nothing.
            "bindingType" => Some("Disabled"),
            _ => place.field.map_or_else(|| defaults::of(self.type_name, &place.path), |field| field.default),
        };
        let is_secret = place.field.is_some_and(|field| field.is_secret);
        let setting =
            ComparedSetting::Text { is_exact: place.is_users_text(), is_secret, outline: text.clone(), reads: None };
        (!default.is_some_and(|default| default.eq_ignore_ascii_case(&text))).then_some(setting)
    }

    fn object(&self, value: &Val, place: &SettingPlace) -> Option<ComparedSetting> {
        let mut map = BTreeMap::new();
        for (key, child) in value.entries().iter().filter(|(_, child)| !child.is_null()) {
            let Some(key) = key.text().filter(|key| &**key != REST) else {
                map.insert(REST.to_owned(), unknown(if key.is(REST) { child } else { key }));
                continue;
            };
            // What ARM keeps below `properties` has the same path as in azurerm's arguments.
            if &*key == "properties" && place.kind.is_none() {
                match self.read(child, place) {
                    Some(ComparedSetting::Map(inner)) => map.extend(inner),
                    Some(_) => drop(map.insert(REST.to_owned(), unknown(child))),
                    None => {}
                }
            } else if let Some(inner) = place_of(&key, place) {
                let name =
                    if matches!(place.kind, Some(Kind::Map(_))) || place.path == "tags" { &key } else { inner.key() };
                map.extend(self.read(child, &inner).map(|setting| (name.to_owned(), setting)));
            }
        }
        if map.contains_key("secretRef") || map.contains_key("keyVaultUrl") {
            map.remove("value");
        }
        (!map.is_empty() || MEANINGFUL.contains(&place.key())).then_some(ComparedSetting::Map(map))
    }

    fn list(&self, value: &Val, place: &SettingPlace) -> Option<ComparedSetting> {
        let items: Vec<_> = value.items().iter().filter(|item| !item.is_null()).collect();
        let inner = SettingPlace { kind: place.kind.map(Kind::item), ..place.clone() };
        if !items.is_empty() && items.iter().all(|item| item.pieces().is_some()) {
            let mut texts: Vec<_> = items.iter().map(|item| outline::of(self.graph, item)).collect();
            if !ORDERED.contains(&place.key()) {
                texts.sort();
            }
            return self.text(texts.join(", "), &inner);
        }
        // azurerm writes an object as a list of one block.
        if let [only] = items[..]
            && place.kind.is_none()
            && self.identity_of(only, place).is_none()
        {
            return self.read(only, &inner);
        }
        let mut map = BTreeMap::new();
        // They run one after the other.
        if place.key() == "initContainers" && items.len() > 1 {
            let names: Vec<_> = items.iter().filter_map(|item| self.identity_of(item, place)).collect();
            map.insert("order".to_owned(), ComparedSetting::word(names.join(", ")));
        }
        for (position, item) in items.into_iter().enumerate() {
            let mut key = format!("[{}]", self.identity_of(item, place).unwrap_or_else(|| position.to_string()));
            if let Some(rest) = item.get(REST).filter(|_| item.is_rest()) {
                map.insert(REST.to_owned(), unknown(rest));
                continue;
            } else if map.contains_key(&key) {
                key = format!("{key}[{position}]");
            }
            map.insert(key, self.read(item, &inner).unwrap_or_default());
        }
        (!map.is_empty()).then_some(ComparedSetting::Map(map))
    }

    fn identity_of(&self, item: &Val, list: &SettingPlace) -> Option<String> {
        let is_named = list.kind.is_some() || list.key().to_lowercase().starts_with("workload");
        let keys = ["name", "type", "mountPath", "triggerParameter"].into_iter().filter(|_| is_named);
        let name = keys.map(|key| item.read(key)).find(|name| !name.is_null() && !item.is_rest())?;
        let name = outline::of(self.graph, &name);
        (!name.contains(outline::HOLE)).then(|| if list.key() == "probes" { name.to_lowercase() } else { name })
    }
}

/// None for a key that Azure passes over.
fn place_of(key: &str, outer: &SettingPlace) -> Option<SettingPlace> {
    let below = |key: &str| if outer.path.is_empty() { key.to_owned() } else { format!("{}.{key}", outer.path) };
    let fold = |key: &str| key.replace('_', "").to_lowercase();
    match outer.kind {
        Some(Kind::Map(item)) => Some(SettingPlace { path: below("*"), field: outer.field, kind: Some(*item) }),
        _ if READ_ONLY.contains(&key) => None,
        Some(Kind::Object(shape)) => match shape.fields().find(|field| fold(field.key) == fold(key)) {
            Some(field) => Some(SettingPlace { path: below(field.key), field: Some(field), kind: Some(field.kind) }),
            None => is_preview(key).then(|| SettingPlace { path: below(key), ..SettingPlace::default() }),
        },
        _ => {
            let key = ALIASES.iter().find(|(alias, _)| *alias == key).map_or(key, |(_, usual)| usual);
            Some(SettingPlace { path: below(key), ..SettingPlace::default() })
        }
    }
}

fn unknown(value: &Val) -> ComparedSetting {
    ComparedSetting::Unknown(
        value.as_opaque().map_or("an expression".to_owned(), |opaque| describe(&opaque.source, true)),
    )
}

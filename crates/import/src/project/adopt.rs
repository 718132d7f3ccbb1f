//! Writes `adopt`: what the output needs to take over a running system, and to let go of all the rest.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use stowplan_core::document::{Node, Origin};
use stowplan_core::lower::lower;
use stowplan_core::plan::{Provider, Resource};
use stowplan_core::reference::escape;
use stowplan_core::render::addresses;
use stowplan_core::resources::ResourceKind;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::schema::{is_secret_of_backend, syntax};
use stowplan_core::words::code;
use stowplan_core::{Finding, Target};

use super::ConvertedStage;
use crate::compare::{BLOCK_NAMES, ImportChange, PROJECT, SourceItem, StageComparison};
use crate::evaluate::Dialect;
use crate::syntax::ProviderBlock;
use crate::value::Val;

/// What replaces a role assignment, and says nothing of what it allows.
const ROLE_DETAILS: [&str; 3] = ["description", "principal_type", "skip_service_principal_aad_check"];

/// The addresses of the resources around the workloads that the definition would change. They are to stay outside.
pub fn differing_neighbours(comparisons: &[StageComparison]) -> HashSet<String> {
    let homes: HashSet<_> = comparisons.iter().flat_map(|it| &it.changes).map(|change| &change.home).collect();
    let carried = comparisons.iter().flat_map(|it| &it.pairs).filter(|(.., resource)| !resource.kind.is_workload());
    let items = carried.map(|(item, ..)| item).filter(|item| item.title.is_none());
    items
        .filter(|item| item.home.as_ref().is_some_and(|home| homes.contains(home)))
        .map(|it| it.own.address.clone())
        .collect()
}

/// A note for each of those, since the last round no longer sees why it is outside.
pub fn reasons(comparisons: &[StageComparison], differing: &HashSet<String>) -> Vec<Finding> {
    let items = comparisons.iter().flat_map(|it| &it.pairs).map(|(item, ..)| item);
    let homes = items.filter(|item| differing.contains(&item.own.address));
    let homes: BTreeMap<_, _> = homes.filter_map(|item| Some((item.home.as_ref()?, &item.own.origin))).collect();
    let note = |(home, origin): (&String, &Option<Origin>)| {
        let changes = comparisons.iter().flat_map(|it| &it.changes).filter(|change| change.home == *home);
        let sentences = Vec::from_iter(changes.map(|change| change.sentence.as_str()).collect::<BTreeSet<_>>());
        LEFT_BEHIND.finding(
            origin.as_ref(),
            format!("`{home}` is not adopted, because adopting would change it. {}", sentences.join(" ")),
        )
    };
    homes.into_iter().map(note).collect()
}

/// What one resource of the output needs.
#[derive(Default)]
struct AdoptionEntry {
    from: Vec<String>,
    is_imported: bool,
    name: Option<(&'static str, Node)>,
    ignored: Vec<String>,
}

impl AdoptionEntry {
    fn ignore(&mut self, arguments: impl IntoIterator<Item = String>) {
        for argument in arguments {
            if !self.ignored.contains(&argument) {
                self.ignored.push(argument);
            }
        }
    }
}

pub fn add_section(
    document: &mut Node,
    parts: &[ConvertedStage],
    comparisons: &mut [StageComparison],
    is_terraform: bool,
) -> Vec<Finding> {
    // The addresses of an earlier release may be taken by the user's own resources.
    *document.entry("upgradeMoves") = Node::bare(false);
    let plan = lower(document, Target::Terraform);
    let in_terraform: BTreeMap<_, _> = plan.created().map(|it| ((it.kind, &it.address.in_kind), it)).collect();
    let mut entries: BTreeMap<String, AdoptionEntry> = BTreeMap::new();
    let mut destinations: BTreeMap<String, String> = BTreeMap::new();
    for (part, comparison) in parts.iter().zip(comparisons.iter_mut()) {
        for (item, twin, resource) in &comparison.pairs {
            let own = in_terraform.get(&(resource.kind, &resource.address.in_kind)).copied();
            let address =
                own.map_or_else(|| format!("azapi_resource.{}", resource.address.in_plan), addresses::address);
            let entry = entries.entry(address.clone()).or_default();
            let mut problems = Vec::new();
            match own.and_then(|own| origin_of(item, own)) {
                Some(from) if destinations.entry(from.clone()).or_insert(address.clone()) != &address => {
                    problems.push(format!("{} is another resource in each stage, so it cannot be moved.", code(&from)));
                }
                Some(from) => {
                    entry.from.extend(Some(from).filter(|from| !entry.from.contains(from)));
                    problems.extend(keep_ignored(entry, item, own));
                }
                None => entry.is_imported = own.is_some(),
            }
            if item.is(ResourceKind::Role) && own.is_some_and(|own| own.provider == Provider::Azurerm) {
                entry.ignore(ROLE_DETAILS.map(String::from));
            }
            let name = part.source.kept_names.get(&item.id).filter(|_| needs_own_name(item, twin, entry));
            if name.is_some() && entry.name.is_some() && entry.name.as_ref() != name {
                problems.push(format!(
                    "The {} has another name in each stage.",
                    item.title.as_deref().unwrap_or("resource")
                ));
            }
            entry.name = entry.name.take().or(name.cloned());
            let home = twin.home.as_deref().unwrap_or(PROJECT);
            let change = |sentence| ImportChange { home: home.to_owned(), sentence, origin: item.own.origin.clone() };
            comparison.changes.extend(problems.into_iter().map(change));
        }
    }
    for comparison in comparisons.iter_mut() {
        let addresses = comparison.outside.iter().filter_map(|item| Some((item, item.own.state_address.as_ref()?)));
        for (item, address) in addresses.filter(|(_, address)| destinations.contains_key(*address)) {
            let sentence = format!("{} is taken over in another stage, and would be destroyed here.", code(address));
            comparison.changes.push(ImportChange {
                home: PROJECT.to_owned(),
                sentence,
                origin: item.own.origin.clone(),
            });
        }
    }
    // To a template, a domain is a setting of its app.
    for domain in plan.created().filter(|resource| resource.kind == ResourceKind::Domain) {
        entries
            .entry(addresses::address(domain))
            .or_insert(AdoptionEntry { is_imported: true, ..AdoptionEntry::default() });
    }
    let mut findings = Vec::new();
    let mut section = Node::empty_map();
    if let Some((kind, settings)) = parts.first().and_then(|part| part.source.backend.as_ref()) {
        match backend(kind, settings, &mut findings) {
            Some(backend) => *section.entry("backend") = backend,
            None => comparisons.iter_mut().for_each(|comparison| comparison.changes.push(lost_backend(settings))),
        }
    }
    for provider in parts.first().iter().flat_map(|part| &part.source.providers).filter(|it| !it.is_own()) {
        comparisons.iter_mut().for_each(|comparison| comparison.changes.push(lost_provider(provider)));
    }
    let resources = entries.iter().filter_map(|(address, entry)| Some((address, written(entry)?)));
    *section.entry("resources") = Node::map(resources.collect::<Vec<_>>());
    let left = if is_terraform { left_behind(parts, &destinations) } else { Vec::new() };
    if !left.is_empty() {
        *section.entry("leave") = Node::list(left.iter().map(Node::text));
    }
    *document.entry("adopt") = section;
    findings
}

/// The address from which Terraform can move a resource. Any other is let go of, and imported.
fn origin_of(item: &SourceItem, resource: &Resource) -> Option<String> {
    let address = item.own.state_address.as_ref()?;
    let address = match (item.own.dialect, resource.provider) {
        (Dialect::Azurerm, _) | (Dialect::Azapi, Provider::Azapi) => address.clone(),
        (Dialect::CloudAstro, _) => format!("{address}.{}.this[0]", resource.kind.declaration().azurerm_type?),
        _ => return None,
    };
    syntax::is_instance(&address).then_some(address)
}

/// Gives a sentence where what was ignored cannot be, because the provider is another.
fn keep_ignored(entry: &mut AdoptionEntry, item: &SourceItem, resource: Option<&Resource>) -> Option<String> {
    let is_on_azapi = resource.is_some_and(|resource| resource.provider == Provider::Azapi);
    let mut ignored = item.own.ignored.clone();
    if is_on_azapi != (item.own.dialect == Dialect::Azapi) || !ignored.iter().all(|it| syntax::is_argument(it)) {
        return (!ignored.is_empty()).then(|| "Its `ignore_changes` is not carried.".to_owned());
    }
    ignored.extend(BLOCK_NAMES.iter().filter(|name| item.has_block_of(name)).map(|name| name.replace('.', "[0].")));
    entry.ignore(ignored);
    None
}

fn needs_own_name(item: &SourceItem, twin: &SourceItem, entry: &AdoptionEntry) -> bool {
    let is_named_by_definition = item.title.is_none() || item.is(ResourceKind::Subnet);
    let is_known_alike = item.name == twin.name && !item.has_unknown_name();
    !is_named_by_definition && (!is_known_alike || entry.name.is_some())
}

fn written(entry: &AdoptionEntry) -> Option<Node> {
    let texts = |texts: &[String]| Node::list(texts.iter().map(|text| Node::text(escape(text)))).inline();
    let mut fields = Vec::new();
    match &entry.from[..] {
        [] => {}
        [only] => fields.push(("from", Node::text(only))),
        several => fields.push(("from", texts(several))),
    }
    if entry.is_imported {
        fields.push(("import", Node::bare(true)));
    }
    fields.extend(entry.name.clone());
    if !entry.ignored.is_empty() {
        fields.push(("ignoreChanges", texts(&entry.ignored)));
    }
    match &fields[..] {
        [] => None,
        [("from", only)] => Some(only.clone()),
        [_] => Some(Node::map(fields).inline()),
        _ => Some(Node::map(fields)),
    }
}

/// The blocks that hold anything which is not moved. A module from which nothing is moved stands for all in it.
fn left_behind(parts: &[ConvertedStage], moved: &BTreeMap<String, String>) -> Vec<String> {
    let moved_blocks: HashSet<String> = moved.keys().map(|address| syntax::block_of(address)).collect();
    let items = parts.iter().flat_map(|part| &part.source.items);
    let addresses =
        items.filter(|item| item.own.dialect != Dialect::Arm).filter_map(|it| it.own.state_address.as_ref());
    let partly: HashSet<_> = addresses.filter(|it| !moved.contains_key(*it)).map(|it| syntax::block_of(it)).collect();
    let is_inside = |inner: &str, module: &str| inner.strip_prefix(module).is_some_and(|rest| rest.starts_with('.'));
    let blocks: BTreeSet<_> = parts.iter().flat_map(|part| &part.source.blocks).collect();
    let mut left: Vec<String> = Vec::new();
    for block in blocks {
        let is_module = block.rsplit('.').nth(1) == Some("module");
        let is_moved =
            if is_module { moved_blocks.iter().any(|it| is_inside(it, block)) } else { moved_blocks.contains(block) };
        let is_covered = left.iter().any(|module| is_inside(block, module));
        if !is_covered && (!is_moved || partly.contains(block)) {
            left.push(block.clone());
        }
    }
    left
}

/// None for one with blocks or lists of its own.
fn backend(kind: &str, settings: &Val, findings: &mut Vec<Finding>) -> Option<Node> {
    let mut kept = Vec::new();
    for (key, value) in settings.entries().iter().filter(|(_, value)| !value.is_null()) {
        let (key, text) = (key.text()?, value.text()?);
        if is_secret_of_backend(&key, &text) {
            let message =
                format!("The backend's `{key}` is a secret, so it is not carried. Give it to `terraform init`.");
            findings.push(LEFT_BEHIND.finding(value.origin.as_ref(), message));
        } else {
            kept.push((key, Node::text(escape(&text))));
        }
    }
    let settings = Some(kept).filter(|kept| !kept.is_empty()).map(|kept| ("settings", Node::map(kept)));
    (kind != "cloud").then(|| Node::map([("type", Node::text(kind))].into_iter().chain(settings)))
}

fn lost_backend(settings: &Val) -> ImportChange {
    let sentence = "The backend is not carried. Keep its `terraform` block in a file of your own beside the output.";
    ImportChange { home: PROJECT.to_owned(), sentence: sentence.to_owned(), origin: settings.origin.clone() }
}

fn lost_provider(provider: &ProviderBlock) -> ImportChange {
    let sentence = format!(
        "Terraform needs the provider {} to take its resources out of the state. Keep its block in your own file.",
        code(&provider.name)
    );
    ImportChange { home: PROJECT.to_owned(), sentence, origin: provider.origin.clone() }
}

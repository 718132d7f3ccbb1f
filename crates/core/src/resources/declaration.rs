//! What a declaration can say about a type of resource. Whatever is odd about a type goes into one of its hooks.

use super::{Attribute, Naming, ResourceKind};
use crate::lower::Lowering;
use crate::needs::Use;
use crate::plan::{Plan, Resource, ResourceId, Term};
use crate::render::Block;
use crate::schema::{At, Kind, Place, Project, Workload};

pub struct ResourceType {
    /// What messages and the manual call it.
    pub noun: &'static str,
    /// The words from which its identifiers are made. Deployed addresses hold them, so they never change.
    pub symbol: &'static str,
    pub arm_type: &'static str,
    pub api_version: &'static str,
    /// Whether azapi's own schema lacks that version.
    pub is_newer_than_azapi: bool,
    /// Without one, Terraform deploys it with azapi.
    pub azurerm_type: Option<&'static str>,
    /// Whether azurerm 5 spells it differently.
    pub needs_azurerm_4: bool,
    /// The block and the name of a feature of azurerm that must be off for it.
    pub azurerm_feature_off: Option<(&'static str, &'static str)>,
    /// Whether the evaluator brings it into ARM's shape. Any other type keeps the words of its file.
    pub is_imported: bool,
    pub placement: Placement,
    /// Where a definition asks for it. A type without one is a child, or follows from a workload.
    pub section: Option<DefinitionSection>,
    pub naming: Option<Naming>,
    /// What a definition may refer to.
    pub attributes: &'static [Attribute],
    /// What generated code alone reads.
    pub internal_attributes: &'static [Attribute],
    pub settings: &'static [Setting],
    pub readings: &'static [Reading],
    /// The object of the definition whose fields are its `properties`, and carry their own azurerm names.
    pub properties: Option<Kind>,
    /// What cannot change in place, besides its name, its place and its region.
    pub fixed: &'static [FixedSetting],
    /// What a change at or below each of these paths does to what is running.
    pub disruptions: &'static [(&'static str, Disruption)],
    /// Each map in its section whose entries are child resources.
    pub children: &'static [(&'static str, ResourceKind)],
    /// Whether Azure takes one operation at a time on its children. azurerm waits by itself.
    pub takes_turns: bool,
    /// Whether its parent has it from the start, so that it is set and never created.
    pub is_always_there: bool,
    pub access: Option<Access>,
    /// The private endpoints that reach it.
    pub private_links: fn(&Place) -> Vec<PrivateLink>,
    /// Adds what a new one costs.
    pub price: fn(&Place, &mut crate::cost::Bill),
    /// What goes with it when it is destroyed, as a sentence.
    pub loss: Option<&'static str>,
    /// Adds to a resource that is created what its settings cannot say.
    pub(crate) complete: Option<fn(&mut Lowering, ResourceId)>,
    /// The same for its azurerm block.
    pub(crate) complete_azurerm: Option<fn(&Plan, &Resource, &mut Block)>,
}

impl ResourceType {
    /// A resource in the project's group about which nothing more is said.
    pub(crate) const fn new(noun: &'static str, arm_type: &'static str, api_version: &'static str) -> Self {
        Self {
            noun,
            symbol: noun,
            arm_type,
            api_version,
            is_newer_than_azapi: false,
            azurerm_type: None,
            needs_azurerm_4: false,
            azurerm_feature_off: None,
            is_imported: true,
            placement: Placement::Group,
            section: None,
            naming: None,
            attributes: &[],
            internal_attributes: &[],
            settings: &[],
            readings: &[],
            properties: None,
            fixed: &[],
            disruptions: &[],
            children: &[],
            takes_turns: false,
            is_always_there: false,
            access: None,
            private_links: |_| Vec::new(),
            price: |_, _| {},
            loss: None,
            complete: None,
            complete_azurerm: None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Placement {
    Subscription,
    Group,
    Parent(Parent),
    /// It applies to any other resource.
    Scope,
    /// Only Terraform's state holds it.
    State,
}

#[derive(Clone, Copy)]
pub struct PrivateLink {
    pub group: &'static str,
    /// The private DNS zone in which its host name is answered.
    pub zone: &'static str,
}

#[derive(Clone, Copy)]
pub struct Parent {
    pub kind: ResourceKind,
    /// The argument by which azurerm names the parent, and the parent's attribute that it takes.
    pub azurerm: (&'static str, Attribute),
    pub has_own_location: bool,
    /// The type and name of a part between the two, which the parent always has.
    pub way: Option<&'static str>,
}

pub(crate) const fn child_of(kind: ResourceKind, id_argument: &'static str) -> Parent {
    Parent { kind, azurerm: (id_argument, Attribute::ID), has_own_location: false, way: None }
}

/// For a child that azurerm ties to its parent by name and group.
pub(crate) const fn named_child_of(kind: ResourceKind, name_argument: &'static str) -> Parent {
    Parent { azurerm: (name_argument, Attribute::NAME), ..child_of(kind, name_argument) }
}

#[derive(Clone, Copy)]
pub enum DefinitionSection {
    /// The object at this key, and whether a project has the resource. It may have it without naming it.
    Single(&'static str, fn(&At<Project>) -> bool),
    /// Each entry of the map at this key.
    Keyed(&'static str),
}

impl DefinitionSection {
    pub fn key(self) -> &'static str {
        match self {
            Self::Single(key, _) | Self::Keyed(key) => key,
        }
    }
}

/// One value of a resource, in ARM's spelling and in azurerm's.
#[derive(Clone, Copy)]
pub struct Setting {
    /// Its path in the resource's JSON.
    pub arm: &'static str,
    /// The argument that is written, then any other that users' files may have. A dot leads into a block.
    pub azurerm: &'static [&'static str],
    pub value: SettingValue,
    /// For an argument that takes the value in another form.
    pub to_azurerm: Option<fn(&Plan, &Term) -> Option<Term>>,
}

#[derive(Clone, Copy)]
pub enum SettingValue {
    /// The field at this key of the section, or else its default.
    Field(&'static str),
    /// The same, but only where it is set.
    FieldIfSet(&'static str),
    /// The same, as the only item of a list.
    ListOfField(&'static str),
    /// The flag at this key while it is on. Azure refuses to be told that it is off.
    Switch(&'static str),
    /// The whole entry, for a child that is a single value.
    Entry,
    Text(&'static str),
    Flag(bool),
    /// What this makes of the resource's object, if anything.
    From(fn(&mut Lowering, &Place) -> Option<Term>),
    TenantId,
    /// The id of the project's resource of this kind.
    IdOf(ResourceKind),
    /// Whatever adds the resource sets it.
    Computed,
}

pub(crate) const fn setting(arm: &'static str, azurerm: &'static [&'static str], value: SettingValue) -> Setting {
    Setting { arm, azurerm, value, to_azurerm: None }
}

impl Setting {
    /// What a function works out cannot be read back into fields.
    pub fn is_imported(&self) -> bool {
        !matches!(self.value, SettingValue::From(_))
    }

    pub(crate) const fn converted(self, to_azurerm: fn(&Plan, &Term) -> Option<Term>) -> Self {
        Self { to_azurerm: Some(to_azurerm), ..self }
    }
}

/// How an import finds a field whose setting is worked out, or spelt in another way.
#[derive(Clone, Copy)]
pub struct Reading {
    pub field: &'static str,
    /// Paths in the resource's JSON, or among its azurerm arguments. The first that has a value is read.
    pub from: &'static [&'static str],
    /// Makes the field's value of that one, or of an empty text where there is none.
    pub convert: Option<fn(&str) -> Option<String>>,
}

pub(crate) const fn reading(field: &'static str, from: &'static [&'static str]) -> Reading {
    Reading { field, from, convert: None }
}

impl Reading {
    pub(crate) const fn by(self, convert: fn(&str) -> Option<String>) -> Self {
        Self { convert: Some(convert), ..self }
    }
}

/// A value that takes a new resource to change.
#[derive(Clone, Copy)]
pub struct FixedSetting {
    /// Its path in the resource's JSON. All below it is fixed too.
    pub arm: &'static str,
    pub by: FixedBy,
    /// Where only some changes count: whether the one from the first value to the second does.
    pub counts: Option<ChangeTest>,
}

type ChangeTest = fn(Option<&Term>, Option<&Term>) -> bool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixedBy {
    /// Azure refuses the change, and azurerm replaces the resource.
    Azure,
    /// azurerm replaces the resource, and no source says that Azure would refuse.
    Azurerm,
    /// Azure refuses the change, and every target tries it all the same.
    Refusal,
}

pub(crate) const fn refused(arm: &'static str) -> FixedSetting {
    FixedSetting { arm, by: FixedBy::Refusal, counts: None }
}

pub(crate) const fn fixed_by_azure(arm: &'static str) -> FixedSetting {
    FixedSetting { arm, by: FixedBy::Azure, counts: None }
}

pub(crate) const fn fixed_by_azurerm(arm: &'static str) -> FixedSetting {
    FixedSetting { arm, by: FixedBy::Azurerm, counts: None }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disruption {
    Revision,
    Restart,
    /// Replicas keep the old value until someone restarts them.
    Stale,
    /// azurerm deletes what holds the data and makes it again, and plans that as an update.
    Emptied,
    /// azurerm asks Azure whether it can scale to the new size, and replaces the resource if not.
    Resized,
}

/// How workloads come to use a resource, and what they need for it.
pub struct Access {
    pub role: fn(&At<Project>) -> &'static str,
    /// What an identity with that role does to the resource, as in "pulls from".
    pub verb: &'static str,
    pub(crate) uses: for<'a> fn(&At<'a, Workload>) -> Vec<Use<'a>>,
    /// Makes a workload sign in where the definition names no identity.
    pub(crate) sign_in: fn(Credentials),
}

pub(crate) struct Credentials<'s> {
    pub plan: &'s Plan,
    pub resource: ResourceId,
    pub identity: ResourceId,
    /// The field that uses the resource.
    pub because: &'s crate::document::Path,
    /// The workload's own.
    pub configuration: &'s mut Term,
}

//! What a use, a scale rule, a volume or a Dapr component asks of the service that it names.

use super::{AccessLevel, DaprLink, Entity, ServiceScaler, storage};
use crate::azure::scalers::ScalerSpec;
use crate::resources::ResourceKind;
use crate::schema::{App, At, BackingService, DaprComponent, Place, Scaler, ServiceUse, Volume, Workload};

/// A service of the project, by its key.
#[derive(Clone)]
pub struct Named<'a> {
    pub key: &'a str,
    pub service: At<'a, BackingService>,
    pub declared: &'static super::ServiceType,
}

/// What a scaler watches.
pub struct Watch<'a> {
    pub scaling: &'static ServiceScaler,
    /// The queue, or the topic and then its subscription, as far as they are written out.
    pub names: Vec<&'a str>,
}

impl<'a> Place<'a> {
    /// The project's service of this key, if its type is known.
    pub fn service_named(&self, key: &'a str) -> Option<Named<'a>> {
        let service = self.project().services().get(key);
        Some(Named { key, declared: service.declared()?, service })
    }

    /// The service that this object's `service` names.
    pub fn named_service(&self) -> Option<Named<'a>> {
        self.service_named(self.node?.get("service")?.scalar()?)
    }
}

impl<'a> Named<'a> {
    /// Whether it is certain that a list holds all there is. That of an existing service may be left out.
    pub fn lists_all(&self, list: &str) -> bool {
        let is_complete = self.service.field_at(list).is_some_and(|field| field.is_complete());
        let entities = self.service.entities_in(list);
        let is_named = |entity: &super::Entity| {
            entity.name_field().raw().is_none_or(|name| !crate::reference::has_reference(name))
        };
        is_complete && !(self.service.is_existing() && entities.is_empty()) && entities.iter().all(is_named)
    }

    pub fn may_have(&self, list: &str, name: &str) -> bool {
        self.service.entity(list, name).is_some() || !self.lists_all(list)
    }

    /// The kind of the item of this name in the first of `lists` that has one.
    pub fn kind_of_part(&self, lists: &[&str], name: &str) -> Option<ResourceKind> {
        let candidates = || self.declared.lists.iter().filter(|list| lists.contains(&list.key));
        let listed = candidates().find(|list| self.service.entity(list.key, name).is_some());
        let list = listed.or_else(|| candidates().find(|list| !self.lists_all(list.key)))?;
        Some(ResourceKind::backing(list.resource))
    }

    /// What `scaleOn` can name here, as it is written.
    pub fn watchable(&self) -> Vec<String> {
        let mut choices = Vec::new();
        for scaling in self.declared.scalers {
            for entity in scaling.list.map_or(Vec::new(), |list| self.service.entities_in(list)) {
                let Some(name) = entity.name() else { continue };
                if scaling.least_names() == 1 {
                    choices.push(name.to_owned());
                }
                let inner = entity.entities();
                choices.extend(inner.iter().filter_map(Entity::name).map(|inner| format!("{name}/{inner}")));
            }
        }
        choices
    }

    fn watch(&self, text: &'a str) -> Option<Watch<'a>> {
        let names: Vec<&str> = text.split('/').collect();
        let fits = |scaling: &&ServiceScaler| (scaling.least_names()..=scaling.keys.len()).contains(&names.len());
        let has =
            |scaling: &&ServiceScaler| scaling.list.and_then(|list| self.service.entity(list, names[0])).is_some();
        let is_unlisted = |scaling: &&ServiceScaler| scaling.list.is_none_or(|list| !self.lists_all(list));
        let fitting = || self.declared.scalers.iter().filter(fits);
        let mut is_complete = true;
        self.service.walk(&mut |place| is_complete &= place.kind.is_scalar() || place.is_complete());
        let listed =
            fitting().find(has).filter(|_| !is_complete || self.watchable().iter().any(|choice| choice == text));
        let scaling = listed.or_else(|| fitting().find(is_unlisted))?;
        Some(Watch { scaling, names })
    }
}

impl ServiceScaler {
    pub fn spec(&self) -> Option<&'static ScalerSpec> {
        ScalerSpec::named(self.kind)
    }

    /// How many of its keys have no default.
    fn least_names(&self) -> usize {
        let default_of = |key: &str| self.spec()?.key(key)?.default;
        self.keys.iter().filter(|key| default_of(key).is_none()).count()
    }
}

impl<'a> At<'a, Workload> {
    /// Each use of a service that the project has.
    pub fn service_uses(&self) -> Vec<(Named<'a>, At<'a, ServiceUse>)> {
        let uses = self.uses();
        uses.keys().into_iter().filter_map(|key| Some((self.service_named(key)?, uses.get(key)))).collect()
    }
}

impl<'a> At<'a, ServiceUse> {
    /// A use that names no level gets the type's first, or what it takes to work off a queue.
    pub fn levels(&self, named: &Named<'a>) -> Vec<&'static AccessLevel> {
        let declared = named.declared;
        if !self.access().items().is_empty() {
            return self.access().items().iter().filter_map(|level| declared.level(level.raw()?)).collect();
        }
        let watched = self.watch(named).and_then(|watch| watch.scaling.list);
        let receiving =
            declared.level("receive").filter(|level| watched.is_some_and(|list| level.scopes.contains(&list)));
        Vec::from_iter(receiving.or(declared.levels.first()))
    }

    pub fn watch(&self, named: &Named<'a>) -> Option<Watch<'a>> {
        named.watch(self.scale_on().raw()?)
    }
}

impl<'a> At<'a, Scaler> {
    pub fn watch(&self, named: &Named<'a>) -> Option<Watch<'a>> {
        let of_kind = || named.declared.scalers.iter().filter(|scaling| self.kind().raw() == Some(scaling.kind));
        let scaling = of_kind().find(|scaling| self.metadata().contains(scaling.keys[0])).or(of_kind().next())?;
        let written = |key: &&str| self.metadata().get(key).raw().filter(|text| !crate::reference::has_reference(text));
        Some(Watch { scaling, names: scaling.keys.iter().map_while(written).collect() })
    }
}

impl<'a> At<'a, Volume> {
    /// The share that it mounts of a storage service.
    pub fn share_of(&self, named: &Named<'a>) -> Option<&'a str> {
        let shares = named.service.names_in(storage::SHARES);
        self.share().raw().or(shares.first().copied()).filter(|share| shares.contains(share))
    }
}

impl<'a> At<'a, DaprComponent> {
    pub fn link(&self, named: &Named) -> Option<&'static DaprLink> {
        let kind = self.component_type().raw()?;
        named.declared.components.iter().find(|link| kind.starts_with(link.kind))
    }

    /// Whether the app's sidecar loads it, going by the ids as they are written.
    pub fn reaches(&self, app: &At<App>) -> bool {
        let dapr = app.configuration().dapr();
        let own =
            dapr.app_id().raw().or(app.base().name().raw()).map_or_else(|| app.base().default_name(), String::from);
        let scopes = self.scopes();
        dapr.enabled().is_on() && (scopes.is_empty() || scopes.items().iter().any(|scope| scope.raw() == Some(&own)))
    }

    pub fn apps(&self) -> Vec<At<'a, App>> {
        self.project().apps().values().into_iter().filter(|app| self.reaches(app)).collect()
    }
}

//! A workload's needs of backing services: through `uses`, scale rules, volumes, Dapr and the token store.

use super::{Agent, Holder, Need};
use crate::reference::Part;
use crate::resources::{Owner, ResourceKind};
use crate::schema::{App, At, BlobPlace, Place, ServiceUse, Workload};
use crate::services::{Named, Permit, Watch, storage};

impl<'a> At<'a, Workload> {
    pub fn service_needs(&self) -> Vec<Need<'a>> {
        if !self.project().services().is_set() {
            return Vec::new();
        }
        let mut needs = Vec::new();
        let holder = self.service_holder();
        for (named, usage) in self.service_uses() {
            needs.extend(of_use(&named, &usage, holder));
        }
        for scaler in self.scalers() {
            let Some(named) = scaler.named_service() else { continue };
            let own = if scaler.identity().is_set() { Holder::named_by(&scaler.identity()) } else { holder };
            needs.extend(scaler.watch(&named).map(|watch| of_scaler(&named, &watch, &scaler.service(), own)));
        }
        for volume in self.template().volumes().items() {
            let Some(named) = volume.named_service() else { continue };
            let part = volume.share_of(&named).and_then(|share| part_of(&named, &[storage::SHARES], share));
            needs.push(Need { part, ..need(&named, Permit::Password, "mounts", &volume.service(), holder) });
        }
        if let Some(app) = self.as_app() {
            needs.extend(of_dapr(&app, holder));
            needs.extend(of_blob_place(&app.sign_in().token_store(), "keeps tokens in", holder));
        }
        needs
    }
}

/// A service that is opened with a password has no use for an identity.
fn need<'a>(named: &Named<'a>, permit: Permit, verb: &'static str, because: &Place, holder: Holder<'a>) -> Need<'a> {
    let permit = if named.service.has_password() { Permit::Password } else { permit };
    Need {
        resource: Owner::Keyed(ResourceKind::Service, named.key),
        part: None,
        permit,
        verb,
        agent: Agent::Platform,
        holder: if permit.needs_identity() { holder } else { Holder::Other },
        because: because.path.clone(),
        is_holder_implied: false,
    }
}

fn part_of<'a>(named: &Named<'a>, lists: &[&str], name: &'a str) -> Option<(ResourceKind, &'a str)> {
    Some((named.kind_of_part(lists, name)?, name))
}

fn of_use<'a>(named: &Named<'a>, usage: &At<'a, ServiceUse>, holder: Holder<'a>) -> Vec<Need<'a>> {
    let mut needs = Vec::new();
    let only: Vec<&str> = usage.only().items().iter().filter_map(|name| name.raw()).collect();
    for level in usage.levels(named) {
        let on = |part| Need { part, agent: Agent::Code, ..need(named, level.permit, level.verb, usage, holder) };
        if only.is_empty() || level.scopes.is_empty() || named.service.has_password() {
            needs.push(on(None));
        } else {
            needs.extend(only.iter().filter_map(|name| part_of(named, level.scopes, name)).map(Some).map(on));
        }
    }
    if let Some(watch) = usage.watch(named) {
        needs.push(of_scaler(named, &watch, &usage.scale_on(), holder));
    }
    let checkpoints = of_blob_place(&usage.checkpoints(), "keeps checkpoints in", holder);
    needs.extend(checkpoints.map(|need| Need { agent: Agent::Code, ..need }));
    needs
}

fn of_scaler<'a>(named: &Named<'a>, watch: &Watch<'a>, because: &Place, holder: Holder<'a>) -> Need<'a> {
    let permit = watch.scaling.role.map_or(Permit::Password, Permit::Role);
    let watched = watch.scaling.list.zip(watch.names.first());
    Need {
        part: watched.and_then(|(list, name)| part_of(named, &[list], name)),
        agent: Agent::Scaler,
        ..need(named, permit, "scales on", because, holder)
    }
}

fn of_dapr<'a>(app: &At<'a, App>, holder: Holder<'a>) -> Vec<Need<'a>> {
    let mut needs = Vec::new();
    for component in app.project().environment().dapr_components().values() {
        if let Some(named) = component.named_service().filter(|_| component.reaches(app))
            && let Some(link) = component.link(&named)
        {
            let client_id = component.metadata().items().into_iter().find(|it| it.name().is("azureClientId"));
            let own = match client_id.filter(|entry| !entry.is_added()).map(|entry| entry.value().parts()).as_deref() {
                Some(&[Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), _)])
                    if app.project().identities().contains(key) =>
                {
                    Holder::Identity(key)
                }
                _ => holder,
            };
            needs.push(need(&named, link.permit, "reaches through Dapr", &component.service(), own));
        }
    }
    needs
}

/// A container is opened with an identity, even where the account has keys too.
fn of_blob_place<'a>(place: &At<'a, BlobPlace>, verb: &'static str, holder: Holder<'a>) -> Option<Need<'a>> {
    let named = place.named_service().filter(|named| named.declared.kind() == storage::SERVICE.kind())?;
    let part = part_of(&named, &[storage::CONTAINERS], place.container().raw()?)?;
    let permit = Permit::Role(storage::BLOB_WRITER);
    Some(Need { part: Some(part), permit, holder, ..need(&named, permit, verb, place, holder) })
}

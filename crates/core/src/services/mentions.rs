//! The fields that spell out the name of a queue, database or other part of a service.

use super::Entity;
use crate::document::{Edit, Node};
use crate::schema::{At, BackingService, BlobPlace, Place, Text};

pub struct Mention<'a> {
    place: At<'a, Text>,
    /// Which piece of a text such as `events/billing` it is.
    piece: usize,
}

impl Mention<'_> {
    pub fn renamed(&self, name: &str) -> Edit {
        let mut pieces: Vec<&str> = self.place.raw().unwrap_or_default().split('/').collect();
        pieces[self.piece] = name;
        self.place.replace(Node::text(pieces.join("/")))
    }
}

/// None unless `name` is that of a part of a service.
pub fn mentions_of<'a>(name: &Place<'a>) -> Option<Vec<Mention<'a>>> {
    let steps = name.path.steps();
    let key = steps.get(1).filter(|_| steps[0].key() == Some("services"))?.key()?;
    let service = name.project().services().get(key);
    let (list, wanted) = way_to(&service, name)?;
    let mut mentions = Vec::new();
    for (own_list, place) in candidates(&service, key) {
        let pieces: Vec<&str> = place.raw().map_or(Vec::new(), |text| text.split('/').collect());
        if own_list.is_none_or(|own| own == list) && pieces.starts_with(&wanted) {
            mentions.push(Mention { place, piece: wanted.len() - 1 });
        }
    }
    Some(mentions)
}

/// The service's list that holds the part, and the names that lead to it. None while another has its name too.
fn way_to<'a>(service: &At<'a, BackingService>, name: &Place) -> Option<(&'static str, Vec<&'a str>)> {
    let is_it = |entity: &Entity| entity.name_field().path == name.path;
    let all = service.entities();
    let outer = all.iter().find(|entity| name.path.starts_with(&entity.place.path))?;
    if all.iter().filter(|other| other.name() == outer.name()).count() > 1 {
        return None;
    }
    let mut names = vec![outer.name()?];
    if !is_it(outer) {
        names.push(outer.entities().into_iter().find(is_it)?.name()?);
    }
    Some((outer.list.key, names))
}

/// Each field that may name a part of the service, with the list that it chooses from if there is only one.
fn candidates<'a>(service: &At<'a, BackingService>, key: &str) -> Vec<(Option<&'static str>, At<'a, Text>)> {
    let names_it = |object: &Place| object.named_service().is_some_and(|named| named.key == key);
    let mut candidates = Vec::new();
    for workload in service.project().workloads() {
        let usage = workload.uses().get(key);
        candidates.extend([(None, usage.scale_on()), (Some("databases"), usage.database())]);
        candidates.extend(usage.only().items().into_iter().map(|name| (None, name)));
        let mut blob_places: Vec<At<BlobPlace>> = workload.uses().values().iter().map(|it| it.checkpoints()).collect();
        blob_places.extend(workload.as_app().map(|app| app.sign_in().token_store()));
        candidates.extend(
            blob_places.iter().filter(|it| names_it(it)).map(|it| (Some(super::storage::CONTAINERS), it.container())),
        );
        let volumes = workload.template().volumes().items();
        candidates
            .extend(volumes.iter().filter(|it| names_it(it)).map(|it| (Some(super::storage::SHARES), it.share())));
        for scaler in workload.scalers().iter().filter(|it| names_it(it)) {
            let scalings = service.declared().map_or(&[][..], |declared| declared.scalers);
            candidates.extend(scalings.iter().map(|scaling| (scaling.list, scaler.metadata().get(scaling.keys[0]))));
        }
    }
    candidates
}

//! The metadata that leads a Dapr component to the service that it names.

use super::{Expansion, named};
use crate::resources::identity;
use crate::schema::{At, DaprComponent};
use crate::services::{Usage, Variable};

pub(super) fn add(expansion: &mut Expansion, component: &At<DaprComponent>) {
    let Some(service) = component.named_service() else { return };
    let Some(link) = component.link(&service) else { return };
    // A component has one identity. A rule says so where its apps have several.
    let app = component.apps().first().map(|app| app.base());
    let mut settings = (link.connect)(&Usage::of(service.service.clone(), app.clone()));
    if let Some(app) = app.filter(|_| !service.service.has_password()) {
        let text = app.identity_reference(identity::CLIENT_ID);
        settings.push(Variable { key: "azureClientId", name: None, text, is_secret: false });
    }
    let (metadata, cause) = (component.metadata(), component.service());
    for setting in settings.iter().filter(|setting| metadata.items().iter().all(|own| !own.name().is(setting.key))) {
        let entry = if setting.is_secret {
            named(setting.key, "secretRef", &expansion.secret(&component.secrets().path, service.key, setting, &cause))
        } else {
            named(setting.key, "value", &setting.text)
        };
        expansion.push(&metadata.path, entry, &cause);
    }
}

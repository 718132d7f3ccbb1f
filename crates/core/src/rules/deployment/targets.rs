//! What one target cannot express. Nothing is left out of an output without one of these findings.

use crate::document::Node;
use crate::resources::Owner;
use crate::rules::*;
use crate::schema::{Any, Azurerm, ConcurrencyRule, IpRule, JobRule, Kind, Secret, parse_flag};

pub const RULES: &[Rule] = &[
    Rule {
        name: "azurerm-cannot-express",
        level: Level::AzurermOnly,
        why: "azurerm lacks some of Azure's settings, and would wipe them on each update if they were patched on. One \
              resource can use azapi inside the same configuration.",
        source: AZURERM,
        check: Check::Field(|place, report| {
            let is_item = matches!(place.field.kind, Kind::List(_) | Kind::Map(_))
                && !matches!(place.kind, Kind::List(_) | Kind::Map(_));
            if place.field.azurerm == Azurerm::Lacks && !is_item && says_something(place) && !is_inside_lacking(place) {
                let message = format!(
                    "azurerm has no `{}`, so the setting would be lost. Render this resource with azapi.",
                    place.field.key
                );
                // Of a resource that is only looked up, a setting says what it has.
                let is_found = place
                    .path
                    .parent()
                    .and_then(Owner::at)
                    .is_some_and(|it| place.project().place_of(it).is_existing());
                if !is_on_azapi(place) && !is_found {
                    offer_azapi(place, report.add(place, message));
                }
            } else if place.kind.is::<ConcurrencyRule>() {
                let entries = place.cast::<ConcurrencyRule>().metadata().values();
                for entry in entries.iter().filter(|it| {
                    !it.key().to_lowercase().starts_with("concurrentrequest") && it.key() != "concurrentConnections"
                }) {
                    offer_azapi(
                        entry,
                        report.add(
                            entry,
                            format!("azurerm cannot send the key `{}`. Render this workload with azapi.", entry.key()),
                        ),
                    );
                }
            }
        }),
    },
    Rule {
        name: "azurerm-sends-differently",
        level: Level::Warning,
        why: "azurerm accepts these settings but sends something else: a TCP rule's target goes under the HTTP key, \
              a grace period of 0 and an IP rule's description are dropped, and a managed certificate is never bound.",
        source: "https://github.com/hashicorp/terraform-provider-azurerm/issues/31228",
        check: Check::App(|app, report| {
            if !report.is_azurerm {
                return;
            }
            for rule in app.template().scale().rules().items().iter().map(|rule| rule.tcp()).filter(|tcp| tcp.is_set())
            {
                offer_azapi(
                    &rule,
                    report.add(
                        &rule,
                        "azurerm sends a TCP rule's target under the key for HTTP, so Azure probably ignores it.",
                    ),
                );
            }
            let grace = app.template().termination_grace();
            if grace.get() == Some(0) {
                offer_azapi(
                    &grace,
                    report.add(&grace, "azurerm does not send a grace period of 0, so Azure will wait 30 s."),
                );
            }
            let ingress = app.ingress();
            for description in
                ingress.ip_rules().items().iter().map(At::<IpRule>::description).filter(|it| it.is_given())
            {
                let finding = report
                    .add(&description, "azurerm never sends an IP rule's description, so Azure will not have it.");
                finding.severity = Severity::Note;
                offer_azapi(&description, finding);
            }
            for domain in ingress.custom_domains().items().iter().filter(|domain| domain.wants_managed_certificate()) {
                offer_azapi(
                    domain,
                    report.add(
                        domain,
                        "azurerm creates a managed certificate but cannot bind it. After the deployment, run `az \
                         containerapp hostname bind` with the app, its environment and this host name.",
                    ),
                );
            }
        }),
    },
    Rule {
        name: "azurerm-certificate-id",
        level: Level::AzurermOnly,
        why: "azurerm binds a domain only to an uploaded certificate, not to a managed one.",
        source: AZURERM,
        check: Check::App(|app, report| {
            for id in app.ingress().custom_domains().items().iter().map(|domain| domain.certificate_id()) {
                if id.raw().is_some_and(|id| id.to_lowercase().contains("/managedcertificates/")) {
                    offer_azapi(
                        &id,
                        report.add(
                            &id,
                            "azurerm cannot bind a managed certificate by its id. Render this workload with azapi.",
                        ),
                    );
                }
            }
        }),
    },
    Rule {
        name: "cloudastro-cannot-express",
        level: Level::Error,
        why: "The CloudAstro module has no input for some of azurerm's arguments, and accepts others only to drop \
              them.",
        source: "https://github.com/CloudAstro/terraform-azurerm-container-apps",
        check: Check::Field(|place, report| {
            let Some(workload) =
                (report.target == Some(Target::CloudAstro) && report.is_azurerm).then(|| place.workload()).flatten()
            else {
                return;
            };
            let is_in =
                |key: &str| place.path.ancestors().any(|path| path.last().and_then(|step| step.key()) == Some(key));
            let is_job = workload.as_job().is_some();
            let is_kept_in_map = place.kind.is::<Secret>() || place.kind.is::<JobRule>();
            let service = place.causing_service().filter(|_| is_kept_in_map).and_then(|key| place.service_named(key));
            if service.is_some_and(|named| named.service.enabled().raw().is_some_and(|it| parse_flag(it) != Some(true)))
            {
                let message =
                    "The CloudAstro module cannot leave out the secrets and rules of a service that is switched off.";
                return offer_azapi(place, report.add(place, message));
            }
            let is_lost = match place.field.key {
                "maxInactiveRevisions" | "cooldownPeriod" | "maxAge" => true,
                "pollingInterval" => !is_job,
                "identity" => is_in("rules") && place.field.azurerm != Azurerm::Lacks,
                "initialDelaySeconds" => {
                    is_job && place.enclosing::<crate::schema::Probe>().is_some_and(|it| it.kind().is("Readiness"))
                }
                "subPath" => is_job && is_in("initContainers"),
                "mountOptions" | "imageOwner" => is_job,
                "source" => {
                    is_job
                        && workload
                            .template()
                            .containers()
                            .items()
                            .first()
                            .is_some_and(|it| it.base().image().is_blank())
                }
                _ => false,
            };
            // A default of Stowplan's own is not one that the module shares.
            if is_lost && (says_something(place) || place.field.is_written) {
                offer_azapi(
                    place,
                    report
                        .add(place, format!("The CloudAstro module would drop `{}` without a word.", place.field.key)),
                );
            }
        }),
    },
    Rule {
        name: "azd-cannot-express",
        level: Level::Warning,
        why: "`azd deploy` sends all traffic to its new revision and names that revision itself. It tells services \
              apart by their keys, in which case, `-` and `_` do not count.",
        source: "https://github.com/Azure/azure-dev/issues/5352",
        check: Check::Project(|project, report| {
            if !report.target.is_some_and(Target::is_azd) {
                return;
            }
            let built: Vec<_> = project.workloads().into_iter().filter(|workload| workload.source().is_set()).collect();
            // With a pipeline, blue and green are an error of their own.
            let is_refused = |app: &At<App>| app.blue_green().is_on() && project.pipeline().is_set();
            for app in built.iter().filter_map(|workload| workload.as_app()).filter(|app| !is_refused(app)) {
                let split: [&Place; 2] = [&app.blue_green(), &app.ingress().traffic()];
                if let Some(place) =
                    split.into_iter().find(|it| says_something(it) && app.is_multi_revision() == Some(true))
                {
                    report.add(
                        place,
                        "`azd deploy` resets this app's traffic to its newest revision. To keep a split, give the \
                         image instead of `source`.",
                    );
                }
            }
            for workload in built.iter().filter(|workload| workload.enabled().is_off()) {
                report.add(
                    &workload.enabled(),
                    "azd lists this service in every stage, and `azd deploy` fails where it is not deployed.",
                );
            }
            for (workload, first) in repeats(&built, |it| Some(it.key().to_lowercase().replace('-', "_"))) {
                report
                    .add(workload, format!("azd cannot tell this service from `{}`. Rename one.", first.key()))
                    .severity = Severity::Error;
            }
            for input in project.inputs().values().iter().filter(|it| it.default().is_absent() && !it.secret().is_on())
            {
                if let Some(value) =
                    input.given_values().first().filter(|_| input.given_values().len() < project.stages().keys().len())
                {
                    report.add(
                        value,
                        format!(
                            "Under azd, `{}` needs a default or a value in every stage. Otherwise it is asked for in \
                             all.",
                            input.key()
                        ),
                    );
                }
            }
        }),
    },
    Rule {
        name: "marketplace-cannot-express",
        level: Level::Warning,
        why: "A managed application is deployed once, by a wizard, into a group of its own in the customer's \
              subscription. Its tests also take any parameter with a secret-sounding name for a secret.",
        source: "https://learn.microsoft.com/partner-center/marketplace-offers/plan-azure-app-managed-app",
        check: Check::Project(|project, report| {
            if report.target != Some(Target::Marketplace) {
                return;
            }
            for (_, neighbour) in project.neighbours().iter().filter(|(_, neighbour)| neighbour.is_existing()) {
                report.add(
                    neighbour,
                    format!(
                        "`{}` exists already, but a customer's subscription will not have it. Create it, or name it \
                         by an input.",
                        neighbour.key()
                    ),
                );
            }
            for protect in project.services().values().iter().map(|service| service.protect()).filter(|it| it.is_set())
            {
                let message =
                    "A package gets no lock, because its group must go when the customer deletes the package.";
                report.add(&protect, message).severity = Severity::Note;
            }
            let placement: [&Place; 2] = [&project.location(), &project.resource_group()];
            for place in placement.into_iter().filter(|place| says_something(place)) {
                let message =
                    format!("The customer chooses where a package is deployed, so `{}` is left out.", place.key());
                report.add(place, message).severity = Severity::Note;
            }
            if let Some(values) =
                project.stages().values().iter().map(|stage| stage.inputs()).find(|values| !values.keys().is_empty())
            {
                report.add(
                    &values,
                    "A package has no values files, so its wizard offers each input's default and not the values of a \
                     stage.",
                );
            }
            for input in project.inputs().values().iter().filter(|input| !input.secret().is_on()) {
                let name = input.key().to_lowercase().replace(['-', '_'], "");
                let is_excused = ["name", "url", "uri", "version", "permission"].iter().any(|word| name.contains(word));
                let sounds_secret =
                    name.contains("password") || name.contains("accountkey") || name.contains("secret") && !is_excused;
                if sounds_secret && input.value_type() != crate::inputs::InputType::Boolean {
                    let finding = report.add(
                        input,
                        format!(
                            "The Marketplace refuses a plain parameter named `{}`. Mark it secret, or rename it.",
                            input.key()
                        ),
                    );
                    finding.severity = Severity::Error;
                }
            }
        }),
    },
    Rule {
        name: "setting-for-other-target",
        level: Level::Note,
        why: "Timeouts exist only in Terraform, and only azd or a `pipeline` builds from source.",
        source: "docs/targets.md",
        check: Check::Workload(|workload, report| {
            let Some(target) = report.target else { return };
            if workload.timeouts().is_set() && !target.is_terraform() {
                report
                    .add(&workload.timeouts(), format!("The target {target} has no timeouts, so these are left out."));
            }
            let has_pipeline = workload.project().pipeline().is_set() && target.can_have_pipeline();
            if workload.source().is_set() && !target.is_azd() && !has_pipeline {
                report.add(
                    &workload.source(),
                    format!("The target {target} builds nothing, so your pipeline must deploy this image."),
                );
            }
        }),
    },
];

/// The `provider` of the resource to which a place belongs.
fn provider_of<'a>(place: &Place<'a>) -> Option<At<'a, Text>> {
    let project = place.project();
    place.path.ancestors().find_map(|path| project.descend(path)?.field_at("provider")).map(|field| field.cast())
}

pub fn is_on_azapi(place: &Place) -> bool {
    provider_of(place).is_some_and(|provider| provider.is("azapi"))
}

pub fn offer_azapi(place: &Place, finding: &mut Finding) {
    let Some(provider) = provider_of(place) else { return };
    if let Some(key) = provider.path.parent().and_then(|owner| owner.last()?.key()) {
        finding.fix(format!("Render {key} with azapi"), [provider.replace(Node::text("azapi"))]);
    }
}

/// Whether a value differs from leaving the field out.
fn says_something(place: &Place) -> bool {
    match place.kind {
        Kind::List(_) | Kind::Map(_) => !place.children::<Any>().is_empty(),
        Kind::Object(_) => place.children::<Any>().iter().any(|child| says_something(child)),
        _ => place.raw().is_some_and(|text| {
            !text.is_empty() && !place.field.default.is_some_and(|it| it.eq_ignore_ascii_case(text))
        }),
    }
}

fn is_inside_lacking(place: &Place) -> bool {
    let project = place.project();
    place.path.ancestors().skip(1).filter_map(|path| project.descend(path)).any(|it| it.field.azurerm == Azurerm::Lacks)
}

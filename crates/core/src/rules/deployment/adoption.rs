//! What an import leaves for its user to decide, and for the first deployment over a running system.

use std::collections::HashSet;

use crate::document::{Edit, Node};
use crate::render::addresses;
use crate::resources::Owner;
use crate::rules::*;
use crate::schema::{Any, List, is_secret_of_backend, syntax};

const ADOPTING: &str = "docs/adopting.md";
pub const IMPORT_CHANGES: &str = "import-changes-deployment";

pub const RULES: &[Rule] = &[
    Rule {
        name: IMPORT_CHANGES,
        level: Level::Error,
        why: "An import must deploy what its source deployed. Where it would not, it lists each difference under \
              `importChanges`, and nothing is rendered until you have mended or accepted it.",
        source: "docs/importing.md",
        check: Check::Project(|project, report| {
            for entry in project.import_changes().values() {
                report_change(&entry, report);
            }
        }),
    },
    Rule {
        name: "adopt-invalid",
        level: Level::TypeError,
        why: "The addresses and arguments under `adopt` are written into Terraform as code, so each may be that and \
              nothing else. A backend's keys and tokens are given to `terraform init`.",
        source: ADOPTING,
        check: Check::Project(check_syntax),
    },
    Rule {
        name: "adopt-address",
        level: Level::Error,
        why: "Terraform destroys what is left at an old address, and refuses to move or forget an address that the \
              configuration declares.",
        source: ADOPTING,
        check: Check::Project(check_addresses),
    },
    Rule {
        name: "adopt-target",
        level: Level::Error,
        why: "Only the target terraform takes over a state, or imports into one. A template takes over by name, and \
              cannot know the GUIDs that Terraform gave to role assignments.",
        source: ADOPTING,
        check: Check::Project(|project, report| {
            let Some(target) = report.target.filter(|it| *it != Target::Terraform && project.adopt().is_set()) else {
                return;
            };
            let resources = project.adopt().resources().values();
            let is_moved_role =
                |it: &At<crate::schema::Adopted>| it.from().is_set() && it.key().contains("role_assignment");
            if target.is_terraform() {
                let message =
                    format!("The target {target} cannot take over what is running. Use the target terraform.");
                report.add(&project.adopt(), message).fix("Deploy anew", [project.adopt().remove()]);
            } else if let Some(role) = resources.iter().find(|it| is_moved_role(it) && !it.name().is_set()) {
                let message = "Azure refuses a second assignment of a role that Terraform has assigned. Give each the \
                               `name` that `az role assignment list` shows.";
                report.add(role, message).severity = Severity::Warning;
            }
        }),
    },
];

fn report_change(entry: &At<List<Text>>, report: &mut Report) {
    let project = entry.project();
    let sentences: Vec<_> = entry.items().iter().filter_map(At::<Text>::get).collect();
    let owner = Owner::parse(entry.key()).filter(|owner| !owner.kind().is_workload() && project.holds(*owner));
    let place = owner.map(|owner| project.place_of(owner));
    let is_last = project.import_changes().keys().len() == 1;
    let accept = if is_last { project.import_changes().remove() } else { entry.remove() };
    let message = format!("`{}` would change. {}", entry.key(), sentences.join(" "));
    let finding = report.add(entry, message.trim_end());
    finding.fix("Accept the change", [accept.clone()]);
    if let Some(place) = place.filter(|place| !place.is_existing() && place.name().is_set()) {
        let settings = place.children::<Any>().into_iter().filter(|it| it.is_set() && !it.field.holds_for_existing);
        let mut edits: Vec<Edit> = settings.filter(|it| it.key() != "name").map(|it| it.remove()).collect();
        edits.extend([place.existing().replace(Node::bare(true)), accept]);
        finding.fix("Leave it outside, as it is", edits);
    }
}

fn check_syntax(project: &At<Project>, report: &mut Report) {
    let adoption = project.adopt();
    let mut check = |places: Vec<At<Text>>, is_valid: fn(&str) -> bool, expected: &str| {
        for place in places.iter().filter(|place| place.raw().is_some_and(|text| !is_valid(text))) {
            report.add(place, format!("This must be {expected}."));
        }
    };
    check(adoption.leave().items(), syntax::is_block, "a resource or module without an index, such as `module.search`");
    check(vec![adoption.backend().kind()], syntax::is_name, "one word, such as `azurerm`");
    for entry in adoption.resources().values() {
        check(
            entry.from().items(),
            syntax::is_instance,
            "an address such as `module.api.azurerm_container_app.this[0]`",
        );
        check(entry.ignore_changes().items(), syntax::is_argument, "an argument such as `template[0].min_replicas`");
    }
    for setting in adoption.backend().settings().values() {
        if !syntax::is_name(setting.key()) {
            report.add(&setting, "The name of a backend's argument is one word, such as `container_name`.");
        } else if setting.raw().is_some_and(|value| is_secret_of_backend(setting.key(), value)) {
            let message = "This is a secret. Give it to `terraform init` with `-backend-config`.";
            report.add(&setting, message).fix("Remove it", [setting.remove()]);
        }
    }
}

fn check_addresses(project: &At<Project>, report: &mut Report) {
    let adoption = project.adopt();
    if !adoption.is_set() || report.target.is_some_and(|target| target != Target::Terraform) {
        return;
    }
    let plan = crate::lower::lower(project.scope.document, Target::Terraform);
    let (blocks, instances): (HashSet<_>, HashSet<_>) =
        plan.created().map(|resource| (addresses::address(resource), addresses::instance(resource))).unzip();
    for address in adoption.leave().items().iter().filter(|it| it.raw().is_some_and(|it| blocks.contains(it))) {
        let message = "The output declares this address for a resource of its own, which would take the place of \
                       what is there. First move that away with `terraform state mv`, and name its new address here.";
        report.add(address, message);
    }
    let mut sources = HashSet::new();
    for resource in plan.created() {
        let Some(adopted) = &resource.adopted else { continue };
        let Some(entry) = project.descend(&adopted.field) else { continue };
        let own = [addresses::address(resource), addresses::instance(resource)];
        if !adopted.ignored.is_empty() && entry.key().starts_with("azapi_") != own[0].starts_with("azapi_") {
            let message =
                "The other provider has other arguments. Rewrite `ignoreChanges` for it, and rename this entry";
            report.add(&entry, format!("{message} to `{}`.", own[0]));
        }
        for from in adopted.from.iter().filter(|from| !own.contains(from)) {
            if instances.contains(from) || blocks.contains(from) || !sources.insert(from) {
                let message = format!(
                    "`{from}` belongs to another resource here. First move it away with `terraform state mv`, and \
                     name its new address."
                );
                report.add(&entry, message);
            }
        }
    }
    let unclaimed = plan.adoption.as_ref().map(|adoption| &adoption.unclaimed);
    for entry in adoption.resources().values() {
        let Some(adopted) = unclaimed.and_then(|all| all.get(entry.key())).filter(|it| !it.from.is_empty()) else {
            continue;
        };
        let message = format!("The output has no `{}`, so Terraform would destroy what is running.", entry.key());
        let finding = report.add(&entry, message);
        let mut forgotten: Vec<String> = adopted.from.iter().map(|from| syntax::block_of(from)).collect();
        forgotten.extend(Some(entry.key().to_owned()).filter(|own| syntax::is_block(own) && !forgotten.contains(own)));
        let mut edits: Vec<Edit> = forgotten.iter().map(|it| adoption.leave().push(Node::text(it))).collect();
        edits.push(entry.remove());
        finding.fix("Leave it running", edits).fix("Let it be destroyed", [entry.remove()]);
    }
}

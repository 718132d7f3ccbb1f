//! Built-in sign-in.

use crate::azure::is_guid;
use crate::rules::*;
use crate::schema::List;

const SIGN_IN: &str = docs!("authentication");

pub const RULES: &[Rule] = &[
    Rule {
        name: "sign-in-needs-http",
        level: Level::Error,
        why: "Sign-in is checked on HTTP requests that come through ingress, and its cookie needs HTTPS. Plain HTTP is \
              a warning.",
        source: SIGN_IN,
        check: Check::App(|app, report| {
            let (sign_in, ingress) = (app.sign_in(), app.ingress());
            if !sign_in.is_set() {
                return;
            }
            if ingress.is_absent() || ingress.is_tcp() {
                report.add(&sign_in, "This app has no HTTP ingress, so sign-in would guard nothing.");
            } else if ingress.allow_insecure().is_on() {
                let insecure = ingress.allow_insecure();
                let finding = report.add(&insecure, "Over plain HTTP, tokens and cookies can be read on the way.");
                finding.only_warn().fix("Turn it off", [insecure.set(false)]);
            }
        }),
    },
    Rule {
        name: "sign-in-value",
        level: Level::Warning,
        why: "Entra knows applications, groups and users by their GUIDs, and a path starts with a slash. Anything else \
              deploys, and matches nothing.",
        source: SIGN_IN,
        check: Check::App(|app, report| {
            let (sign_in, entra) = (app.sign_in(), app.sign_in().entra());
            let lists = [entra.allowed_groups(), entra.allowed_users(), entra.allowed_applications()];
            for id in lists.iter().flat_map(|list| list.items()).chain([entra.client_id()]) {
                if id.get().is_some_and(|text| !is_guid(&text)) && !id.has_empty_input() {
                    report.add(&id, format!("Entra needs a GUID in `{}`, and not a name.", id.field.key));
                }
            }
            let people = [entra.allowed_groups(), entra.allowed_users()];
            let is_written = |list: &&At<List<Text>>| entra.node.is_some_and(|node| node.get(list.field.key).is_some());
            if let Some(list) = people.iter().find(is_written).filter(|_| people.iter().all(|list| list.is_empty())) {
                let message = format!("`{}` is empty, so the whole tenant may enter.", list.field.key);
                report.add(list, message).fix("Remove it", [list.remove()]);
            }
            for path in sign_in.open_paths().items() {
                if let Some(text) = path.get().filter(|text| !text.starts_with('/')) {
                    report
                        .add(&path, "An open path starts with `/`.")
                        .safe_fix("Add the slash", [path.set(format!("/{text}"))]);
                } else if path.get().is_some_and(|text| text.contains('*')) {
                    report.add(&path, "Azure does not document `*` as a wildcard here. List each path.");
                }
            }
        }),
    },
];

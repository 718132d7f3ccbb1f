//! A service's health check, as a probe.

use stowplan_core::Severity;

use super::{Service, seconds};
use crate::paths::name_of;
use crate::value::Val;

impl Service<'_> {
    /// A health check that fetches a local URL is an HTTP probe. Azure cannot run any other command.
    pub(super) fn probe(&mut self) -> Val {
        let check = self.settings.read("healthcheck");
        let test = check.read("test");
        let command = test.text().map_or_else(
            || test.items().iter().filter_map(Val::text).collect::<Vec<_>>().join(" "),
            |it| it.to_string(),
        );
        let address = ["localhost", "127.0.0.1", "0.0.0.0"]
            .iter()
            .find_map(|host| command.split_once(host))
            .filter(|_| command.contains("curl") || command.contains("wget"));
        let Some((before, rest)) = address else {
            if !test.is_null() && command != "NONE" {
                self.note(
                    &check,
                    "Azure probes by HTTP or TCP and cannot run this command, so the health check is not carried.",
                );
            }
            return Val::default();
        };
        let has_shell = has_shell(&test);
        let (port, path) = port_and_path(address_in(before, rest, has_shell));
        let is_secure = before.ends_with("https://");
        let default_port = if is_secure { 443.0 } else { 80.0 };
        let port = if port.is_empty() { Some(default_port) } else { port.trim_start_matches(':').parse().ok() };
        let has_variable = has_shell && path.contains('$');
        let (Some(port), false) = (port, has_variable) else {
            let message = "The health check is not carried, because a probe needs its port and path written out.";
            self.note(&test, message).severity = Severity::Warning;
            return Val::default();
        };
        let mut within = |key: &str, max: f64| {
            let given = check.read(key);
            let Some(seconds) = self.number_from(&given, seconds(&given)) else { return Val::default() };
            if seconds > max {
                self.note(&given, format!("Azure takes at most {max} seconds here, so `{key}` became that."));
            }
            seconds.clamp(1.0, max).into()
        };
        let request = Val::object([
            ("path", path.into()),
            ("port", port.into()),
            ("scheme", if is_secure { "HTTPS".into() } else { Val::default() }),
        ]);
        let probe = Val::object([
            ("type", "Liveness".into()),
            ("httpGet", request),
            ("initialDelaySeconds", within("start_period", 60.0)),
            ("periodSeconds", within("interval", 240.0).or(30.0.into())),
            ("timeoutSeconds", within("timeout", 240.0).or(30.0.into())),
            ("failureThreshold", check.read("retries")),
        ]);
        Val::list([probe.at(&check.origin)])
    }
}

/// `CMD` runs a program without a shell, unless that program is one.
fn has_shell(test: &Val) -> bool {
    let words = test.items();
    let is_shell = |program: &str| matches!(name_of(program), "sh" | "bash" | "ash" | "dash" | "zsh");
    !words.first().is_some_and(|form| form.is("CMD")) || words.iter().filter_map(Val::text).any(|it| is_shell(&it))
}

/// The port and the path, from the parts of a command `before` and `after` the host.
fn address_in<'c>(before: &str, after: &'c str, has_shell: bool) -> &'c str {
    let start_of_word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_literal = !has_shell || start_of_word.contains(['"', '\'']);
    let (command, ends) =
        if is_literal { (after, "\"'") } else { (after.split_once("&&").map_or(after, |(first, _)| first), "\"';|>)") };
    let end = command.find(|c: char| c.is_whitespace() || ends.contains(c)).unwrap_or(command.len());
    &command[..end]
}

fn port_and_path(address: &str) -> (&str, String) {
    let (port, path) = address.split_at(address.find(['/', '?']).unwrap_or(address.len()));
    (port, if path.starts_with('?') { format!("/{path}") } else { path.to_owned() })
}

//! HTTP features of ingress: CORS, IP rules, sticky sessions.

use std::net::IpAddr;

use crate::resources::firewall::parse_range;
use crate::rules::*;

pub const RULES: &[Rule] = &[
    Rule {
        name: "insecure-public-ingress",
        level: Level::Warning,
        why: "With plain HTTP allowed on a public app, cookies and passwords can cross the internet unencrypted. \
              Otherwise Azure redirects to HTTPS.",
        source: docs!("ingress-overview"),
        check: Check::App(|app, report| {
            let ingress = app.ingress();
            if ingress.is_http()
                && ingress.external().is_on()
                && ingress.allow_insecure().is_on()
                && !app.project().environment().internal().is_on()
            {
                let message = "This public app serves insecure HTTP instead of redirecting to HTTPS.";
                report
                    .add(&ingress.allow_insecure(), message)
                    .fix("Redirect to HTTPS", [ingress.allow_insecure().set(false)]);
            }
        }),
    },
    Rule {
        name: "tcp-with-http-features",
        level: Level::Warning,
        why: "Insecure connections, client certificates, CORS and traffic labels belong to HTTP. Azure is reported to \
              refuse them on TCP ingress.",
        source: report!("375"),
        check: Check::App(|app, report| {
            let ingress = app.ingress();
            if !ingress.is_tcp() {
                return;
            }
            let mut settings: Vec<(Place, bool)> = vec![
                ((*ingress.allow_insecure()).clone(), ingress.allow_insecure().is_on()),
                ((*ingress.client_certificate_mode()).clone(), ingress.client_certificate_mode().is_given()),
                ((*ingress.cors_policy()).clone(), ingress.cors_policy().is_set()),
                ((*app.blue_green()).clone(), app.blue_green().is_on()),
            ];
            settings.extend(
                ingress.traffic().items().iter().map(|entry| ((*entry.label()).clone(), entry.label().is_given())),
            );
            for (setting, _) in settings.iter().filter(|(_, is_used)| *is_used) {
                let message =
                    format!("`{}` is for HTTP, and this ingress is TCP. Azure may refuse it.", setting.field.key);
                report.add(setting, message).fix("Remove it", [setting.remove()]);
            }
        }),
    },
    Rule {
        name: "tcp-service-behind-http",
        level: Level::Warning,
        why: "Ingress is an HTTP proxy unless its transport is `tcp`. Databases, caches and brokers speak protocols of \
              their own, so no client gets through.",
        source: report!("282"),
        check: Check::App(|app, report| {
            const SERVICES: [(i64, &str); 11] = [
                (22, "SSH"),
                (1433, "SQL Server"),
                (1883, "MQTT"),
                (3306, "MySQL"),
                (3310, "ClamAV"),
                (4222, "NATS"),
                (5432, "PostgreSQL"),
                (5672, "AMQP"),
                (6379, "Redis"),
                (11211, "Memcached"),
                (27017, "MongoDB"),
            ];
            let ingress = app.ingress();
            let target = ingress.target_port().get().filter(|_| ingress.is_http());
            let Some((port, service)) = SERVICES.iter().find(|(port, _)| Some(*port) == target) else { return };
            let message = format!(
                "Port {port} is that of {service}, which cannot pass through HTTP ingress. \
                 Use the transport `tcp`."
            );
            let finding = report.add(&ingress.target_port(), message);
            if ingress.external().is_off() || app.project().environment().has_subnet() != Some(false) {
                finding.fix("Use TCP", [ingress.transport().set("tcp")]);
            }
        }),
    },
    Rule {
        name: "grpc-transport",
        level: Level::Warning,
        why: "gRPC needs HTTP/2 all the way to the container, which ingress promises only with the transport `http2`.",
        source: report!("38"),
        check: Check::App(|app, report| {
            let ingress = app.ingress();
            if !ingress.is_http() || ingress.transport().is("http2") {
                return;
            }
            let is_http2_only = |var: &At<EnvVar>| {
                var.name()
                    .raw()
                    .is_some_and(|name| name.to_lowercase().ends_with("kestrel__endpointdefaults__protocols"))
                    && var.value().get().is_some_and(|value| value.eq_ignore_ascii_case("http2"))
            };
            let sign = match ingress.target_port().get() {
                Some(50051) => "Port 50051 is gRPC's usual one",
                _ if app.base().all_vars().iter().any(is_http2_only) => "Kestrel is set to speak HTTP/2 alone",
                _ => return,
            };
            report
                .add(&ingress.transport(), format!("{sign}, but the transport is not `http2`, so calls may fail."))
                .fix("Use http2", [ingress.transport().set("http2")]);
        }),
    },
    Rule {
        name: "sticky-needs-single-http",
        level: Level::Error,
        why: "Sticky sessions work only with HTTP ingress in Single revision mode.",
        source: docs!("sticky-sessions"),
        check: Check::App(|app, report| {
            let sticky = app.ingress().sticky_sessions();
            if sticky.affinity().is("sticky") && (app.ingress().is_tcp() || app.is_multi_revision() == Some(true)) {
                report
                    .add(&sticky, "Sticky sessions need HTTP ingress and Single revision mode.")
                    .fix("Remove them", [sticky.remove()]);
            }
        }),
    },
    Rule {
        name: "cors-origin-shape",
        level: Level::Warning,
        why: "A browser sends its origin as scheme and host, with no path. Any other entry matches nothing, and \
              neither does an empty list.",
        source: docs!("cors"),
        check: Check::App(|app, report| {
            let origins = app.ingress().cors_policy().allowed_origins();
            if origins.is_set() && origins.is_empty() {
                report.add(&origins, "The CORS policy allows no origin, so it admits nobody.");
            }
            for origin in origins.items() {
                let Some(text) = origin.get().filter(|text| text != "*") else { continue };
                let (scheme, rest) = text.split_once("://").unwrap_or(("https", &text));
                let proper = format!("{scheme}://{}", rest.split('/').next().unwrap_or_default());
                if proper != text && !text.contains(['*', ',']) {
                    report
                        .add(&origin, format!("The origin `{text}` never matches, because browsers send `{proper}`."))
                        .fix(format!("Use {proper}"), [origin.set(&proper)]);
                }
            }
        }),
    },
    Rule {
        name: "cors-wildcard-credentials",
        level: Level::Warning,
        why: "Browsers reject a wildcard origin when credentials are allowed. If the proxy echoes the origin instead, \
              any site can act as the user.",
        source: docs!("cors"),
        check: Check::App(|app, report| {
            let cors = app.ingress().cors_policy();
            if cors.allow_credentials().is_on() && cors.allowed_origins().items().iter().any(|origin| origin.is("*")) {
                let message = "CORS allows credentials from any origin. List the origins, or allow no credentials.";
                report
                    .add(&cors.allow_credentials(), message)
                    .fix("Allow no credentials", [cors.allow_credentials().set(false)]);
            }
        }),
    },
    Rule {
        name: "ip-rules-mixed-actions",
        level: Level::Error,
        why: "An app's IP rules must all allow or all deny. With Allow rules, every other address is refused anyway.",
        source: docs!("ip-restrictions"),
        check: Check::App(|app, report| {
            let rules = app.ingress().ip_rules();
            let with = |action: &str| {
                rules.items().iter().rev().filter(|it| it.action().is(action)).map(|it| it.remove()).collect::<Vec<_>>()
            };
            if !with("Allow").is_empty() && !with("Deny").is_empty() {
                let finding = report.add(&rules, "These IP rules mix Allow and Deny, which Azure refuses.");
                finding.fix("Keep the Allow rules", with("Deny")).fix("Keep the Deny rules", with("Allow"));
            }
        }),
    },
    Rule {
        name: "ip-rule-format",
        level: Level::Error,
        why: "An IP rule takes one address or one CIDR range. Ingress filters IPv4 alone, so an IPv6 range is \
              doubtful.",
        source: docs!("ip-restrictions"),
        check: Check::App(|app, report| {
            for range in app.ingress().ip_rules().items().iter().map(|rule| rule.ip_address_range()) {
                let Some(text) = range.get().filter(|text| parse_range(text).is_none()) else { continue };
                if text.split('/').next().is_some_and(|address| address.parse::<IpAddr>().is_ok_and(|it| it.is_ipv6()))
                {
                    report
                        .add(&range, format!("`{text}` is an IPv6 range, and ingress filters IPv4 alone."))
                        .only_warn();
                } else {
                    report.add(
                        &range,
                        format!("`{text}` is neither an IPv4 address nor a CIDR range such as `203.0.113.0/24`."),
                    );
                }
            }
        }),
    },
    Rule {
        name: "ip-allow-blocks-rest",
        level: Level::Note,
        why: "Once one Allow rule exists, every other address gets 403, other apps and monitors included.",
        source: docs!("ip-restrictions"),
        check: Check::App(|app, report| {
            let rules = app.ingress().ip_rules();
            if !rules.items().is_empty() && rules.items().iter().all(|rule| rule.action().is("Allow")) {
                report.add(&rules, "Every address outside these rules gets 403, other apps included.");
            }
        }),
    },
];

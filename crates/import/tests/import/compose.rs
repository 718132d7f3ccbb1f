use crate::support::*;

fn service(settings: &str) -> String {
    format!("services:\n  api:\n    image: a:1\n    {}\n", settings.replace('\n', "\n    "))
}

#[track_caller]
fn app_is(settings: &str, expected: &str) -> stowplan_import::Imported {
    imports_as(&[("compose.yaml", &service(settings))], &format!("apps: {{ api: {expected} }}"))
}

#[track_caller]
fn container_is(settings: &str, expected: &str) -> stowplan_import::Imported {
    app_is(settings, &format!("{{ template: {{ containers: [{expected}] }} }}"))
}

#[test]
fn ports() {
    for (ports, ingress) in [
        ("ports: ['8080:80']", "{ external: true, targetPort: 80 }"),
        ("ports: ['${PORT}:80']", "{ external: true, targetPort: 80 }"),
        ("ports: [{ target: 80, published: 8080 }]", "{ external: true, targetPort: 80 }"),
        ("ports: ['127.0.0.1:80:80']", "{ external: false }"),
        ("ports: ['5432:5432']", "{ external: false, transport: tcp }"),
        ("expose: [3000]", "{ external: false, targetPort: 3000 }"),
    ] {
        app_is(ports, &format!("{{ configuration: {{ ingress: {ingress} }} }}"));
    }
    for ports in ["ports: ['53:53/udp']", "ports: [{ target: 53, protocol: udp }]"] {
        reports(&app_is(ports, "{ configuration: ~ }").report, &["compose.yaml:4: warning", "no ingress"]);
    }
}

#[test]
fn variables_become_inputs() {
    for (value, expected) in [
        ("${LEVEL:-info}", "${{ inputs.level }}"),
        ("a-$LEVEL", "a-${{ inputs.level }}"),
        ("${LEVEL:-${OTHER}}!", "${{ inputs.level }}!"),
        ("$$HOME costs $5", "$HOME costs $5"),
        ("${DEBUG:+-v}", "${{ inputs.x }}"),
    ] {
        x_is(&[("compose.yaml", &service(&format!("environment: {{ X: '{value}' }}")))], expected);
        x_is(&[("compose.yaml", &service(&format!("environment: ['X={value}']")))], expected);
    }
    imports_as(
        &[("compose.yaml", &service("environment: ['X=${LEVEL:-info}']"))],
        "inputs: { level: { default: info } }",
    );
}

#[test]
fn commands_are_split_into_words() {
    container_is(
        "entrypoint: /bin/run\ncommand: serve --title 'a b'",
        "{ command: [/bin/run], args: [serve, --title, a b] }",
    );
    container_is("command: serve --port=${PORT} -v", "{ args: [serve, '--port=${{ inputs.port }}', -v] }");
}

#[test]
fn a_health_check_that_fetches_a_page_is_a_probe() {
    container_is(
        "healthcheck: { test: [CMD, curl, -f, 'http://localhost:81/up'], interval: 1m30s, retries: 4 }",
        "{ probes: [{ httpGet: { port: 81, path: /up }, periodSeconds: 90, failureThreshold: 4 }] }",
    );
    reports(
        &container_is("healthcheck: { test: pg_isready }", "{ probes: ~ }").report,
        &["health check is not carried"],
    );
}

#[test]
fn replicas_resources_and_volumes() {
    let imported = app_is(
        "deploy: { replicas: 2, resources: { limits: { cpus: '0.6', memory: 512M } } }\nvolumes: ['data:/data', './src:/src']",
        "{ template: { scale: { minReplicas: 2, maxReplicas: 2 }, volumes: [{ name: data }],
           containers: [{ resources: { cpu: 0.75, memory: 1.5Gi }, volumeMounts: [{ mountPath: /data }] }] } }",
    );
    for part in ["fixed sizes", "scratch space", "folder of this machine"] {
        reports(&imported.report, &[part]);
    }
}

#[test]
fn a_build_is_a_source_and_a_missing_image_an_input() {
    let imported = imports_as(
        &[("compose.yaml", "services:\n  web: { build: ./web }\n  api: { extends: { file: base.yaml, service: a } }")],
        "apps: { web: { source: { project: ./web } }, api: { template: { containers: [{ image: '${{ inputs.containersImage }}' }] } } }",
    );
    reports(&imported.report, &["compose.yaml:3: warning", "`extends`"]);
}

#[test]
fn warns_of_addresses_that_will_not_work() {
    let text = "services:
  web:
    image: a:1
    depends_on: [cache]
    environment:
      API: http://api:8080/v1
      DB_HOST: order_db
      DB_URL: postgres://api@other/db
  api: { image: 'a:1', expose: [8080] }
  order_db: { image: 'postgres:17', expose: [5432] }
  cache: { image: 'redis:8' }";
    let findings = check(&[("compose.yaml", text)]);
    reports(&findings, &["compose.yaml:4: warning", "`web` cannot reach it"]);
    reports(&findings, &["compose.yaml:6: warning", "`http://api`, on port 80"]);
    reports(&findings, &["compose.yaml:7: warning", "`order-db`"]);
    never_reports(&findings, "compose.yaml:8: warning[import-left-behind]");
}

#[test]
fn times_are_carried_or_reported() {
    app_is("stop_grace_period: 1m30s", "{ template: { terminationGracePeriodSeconds: 90 } }");
    let check = "healthcheck: { test: 'curl localhost', start_period: 2m }";
    let report = container_is(check, "{ probes: [{ initialDelaySeconds: 60 }] }").report;
    reports(&report, &["at most 60 seconds", "`start_period`"]);
}

#[test]
fn an_override_file_is_reported() {
    let files = [("compose.yaml", &*service("")), ("compose.override.yaml", "services: { api: { expose: [80] } }")];
    reports(&import(&files).report, &["compose.override.yaml:1", "is not read"]);
}

#[test]
fn a_host_and_port_without_a_scheme_is_an_address_too() {
    let text = "services:
  api: { image: 'a:1', ports: ['8080:8080'] }
  web: { image: 'a:1', environment: { BACKEND: 'api:8080' } }";
    reports(&import(&[("compose.yaml", text)]).report, &["compose.yaml:3: warning", "`http://api`"]);
}

#[test]
fn a_value_that_cannot_be_read_is_named() {
    let check = "healthcheck:\n  test: curl localhost:8080/up\n  interval: ${EVERY}";
    for settings in
        ["stop_grace_period: ${GRACE}", "mem_limit: ${MEMORY}", "cpus: ${CPUS}", "volumes: ['data:${AT}']", check]
    {
        reports(&import(&[("compose.yaml", &service(settings))]).report, &["warning", "depends on a variable"]);
    }
}

#[test]
fn a_health_check_on_a_variable_port_or_path_becomes_no_probe() {
    for test in ["'curl -f http://localhost:$$PORT/up'", "[CMD, /bin/sh, -c, 'curl localhost:8080/$$PAGE']"] {
        let imported = container_is(&format!("healthcheck: {{ test: {test} }}"), "{ probes: ~ }");
        reports(&imported.report, &["warning", "health check is not carried"]);
    }
}

#[test]
fn the_address_of_a_health_check_ends_where_the_shell_ends_it() {
    for (test, request) in [
        ("\"curl localhost:8080/up\\n\"", "{ port: 8080, path: /up }"),
        ("'(curl localhost:8080/up)'", "{ port: 8080, path: /up }"),
        ("'curl localhost:8080&&true'", "{ port: 8080 }"),
        ("'curl \"localhost:8080?a=1&b=2\"'", "{ port: 8080, path: '/?a=1&b=2' }"),
        ("'curl \"http://localhost:8080/Items(1)\"'", "{ port: 8080, path: '/Items(1)' }"),
        ("[CMD, curl, 'localhost:8080/Items(1)']", "{ port: 8080, path: '/Items(1)' }"),
        ("[CMD, curl, 'localhost:8080/$$metadata']", "{ port: 8080, path: /$metadata }"),
    ] {
        container_is(&format!("healthcheck:\n  test: {test}"), &format!("{{ probes: [{{ httpGet: {request} }}] }}"));
    }
}

//! Where well-known images and runtimes listen.

/// The variables that tell common runtimes where to listen.
pub const PORT_VARIABLES: [&str; 10] = [
    "PORT",
    "ASPNETCORE_HTTP_PORTS",
    "ASPNETCORE_URLS",
    "DOTNET_URLS",
    "HTTP_PORTS",
    "SERVER_PORT",
    "QUARKUS_HTTP_PORT",
    "UVICORN_PORT",
    "FLASK_RUN_PORT",
    "STREAMLIT_SERVER_PORT",
];

/// Microsoft's samples, which templates deploy until the real image exists. All listen on [`PLACEHOLDER_PORT`].
const PLACEHOLDERS: [&str; 3] = [
    "mcr.microsoft.com/azuredocs/containerapps-helloworld",
    "mcr.microsoft.com/azuredocs/aci-helloworld",
    "mcr.microsoft.com/k8se/quickstart",
];

pub const PLACEHOLDER_PORT: u16 = 80;

const PORTS: [(&str, u16); 12] = [
    ("nginx", 80),
    ("httpd", 80),
    ("wordpress", 80),
    ("nginxinc/nginx-unprivileged", 8080),
    ("tomcat", 8080),
    ("grafana/grafana", 3000),
    ("prom/prometheus", 9090),
    ("redis", 6379),
    ("postgres", 5432),
    ("mysql", 3306),
    ("mariadb", 3306),
    ("mongo", 27017),
];

/// An image's repository as Docker Hub or its own registry names it, and its tag.
fn repository_and_tag(image: &str) -> (&str, &str) {
    let name = image.split_once('@').map_or(image, |(name, _)| name);
    let name = name.trim_start_matches("docker.io/").trim_start_matches("library/");
    name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((name, "latest"))
}

pub fn is_placeholder(image: &str) -> bool {
    PLACEHOLDERS.contains(&repository_and_tag(image).0)
}

/// The port of an image that runs as it is published.
pub fn port_of(image: &str) -> Option<u16> {
    let (repository, tag) = repository_and_tag(image);
    let is_fpm = tag.contains("fpm");
    PORTS.iter().find(|(known, _)| *known == repository && !is_fpm).map(|(_, port)| *port)
}

/// The port of an image that is built on ASP.NET Core's. It moved in version 8.
pub fn port_of_aspnet(base: &str) -> Option<u16> {
    let ("mcr.microsoft.com/dotnet/aspnet", tag) = repository_and_tag(base) else { return None };
    let major: u32 = tag.split(['.', '-']).next()?.parse().ok()?;
    Some(if major >= 8 { 8080 } else { 80 })
}

/// The ports in the value of one of [`PORT_VARIABLES`].
pub fn ports_in_variable(value: &str) -> Option<Vec<u16>> {
    value.split(';').map(|entry| entry.trim_end_matches('/').rsplit(':').next()?.trim().parse().ok()).collect()
}

/// The port on which a command line tells a server to listen.
pub fn port_in_arguments(words: &[impl AsRef<str>]) -> Option<u16> {
    const OPTIONS: [&str; 7] =
        ["--port", "--server.port", "--http-port", "--listen-port", "--bind", "--urls", "-Dserver.port"];
    // A client's `--port` is that of the server which it calls.
    const CLIENTS: [&str; 7] = ["psql", "pg_", "mysql", "mongo", "redis-cli", "wait-for", "curl"];
    let words: Vec<&str> = words.iter().flat_map(|it| it.as_ref().split([' ', '='])).collect();
    if words.iter().any(|word| CLIENTS.iter().any(|client| word.starts_with(client))) {
        return None;
    }
    let port = |value: &str| ports_in_variable(value)?.first().copied();
    let by_option = words.windows(2).filter(|pair| OPTIONS.contains(&pair[0])).find_map(|pair| port(pair[1]));
    by_option.or_else(|| words.iter().find_map(|word| port(word.strip_prefix("0.0.0.0:")?)))
}

/// Whether a command line tells a server to answer only its own container.
pub fn binds_to_loopback(words: &[String]) -> bool {
    let words: Vec<&str> = words.iter().flat_map(|word| word.split('=')).collect();
    let is_loopback = |value: &str| matches!(value.split(':').next(), Some("127.0.0.1" | "localhost"));
    words.windows(2).any(|pair| matches!(pair[0], "--host" | "--bind") && is_loopback(pair[1]))
}

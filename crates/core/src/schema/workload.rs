//! What apps and jobs share, and the top of an app.

use std::borrow::Cow;
use std::collections::HashSet;

use super::*;
use crate::resources::ResourceKind;

/// The word for a workload's system-assigned identity.
pub const SYSTEM_IDENTITY: &str = "system";

pub fn is_system(identity: &str) -> bool {
    identity.eq_ignore_ascii_case(SYSTEM_IDENTITY)
}

shape!(Workload {
    name: Text = field("name", "Name in Azure", "Left out, it is the key.").inputs_only();
    identities: List<Text> = field(
        "identities",
        "Identities",
        "The project's identities by key, `system`, or the full id of another.",
    ).inputs_only().refers(Names::Identity);
    uses: Map<ServiceUse> = field(
        "uses",
        "Uses",
        "Services of the project. Each brings its variables, and the least access that works.",
    );
    workload_profile_name: Text = field("workloadProfileName", "Workload profile", "The hardware on which it runs.")
        .inputs_only().refers(Names::Profile);
    shared_env: List<Text> = field(
        "sharedEnv",
        "Shared env vars",
        "Sets of variables that every container gets. Its own variables win.",
    ).literal().refers(Names::SharedEnv);
    source: Source = field(
        "source",
        "Build from source",
        "azd or the pipeline builds and deploys the image of the first container.",
    );
    image_owner: Text = field(
        "imageOwner",
        "Image is set by",
        "With `pipeline`, a pipeline of your own sets the first container's image, and a later deployment leaves it \
         alone.",
    ).one_of(&["definition", "pipeline"]).default("definition").literal();
    enabled: Flag = field(
        "enabled",
        "Deployed",
        "Use a true/false input to deploy it in some stages only.",
    ).default("true").inputs_only().advanced();
    provider: Text = PROVIDER;
    moved_from: Text = MOVED_FROM;
    configuration: Configuration = field("configuration", "Configuration", "Settings that all revisions share.")
        .flattened();
    template: Template = field("template", "Template", "What runs.").required();
    tags: Map<Text> = field("tags", "Tags", "Added to the project's tags.").inputs_only();
    grants: List<Grant> = field("grants", "Grants", "Roles that its system identity holds on other resources.");
    role_assignments: List<RoleAssignment> = field(
        "roleAssignments",
        "Role assignments",
        "Who else holds a role on this resource.",
    );
    lock: Lock = field("lock", "Lock", "Guards the resource against deletion or change.");
    timeouts: Timeouts = field(
        "timeouts",
        "Terraform timeouts",
        "How long Terraform waits for Azure. Other targets have no such setting.",
    ).advanced();
    ignore: Map<Text> = field(
        "ignore",
        "Rules switched off",
        "The name of a rule, and why it does not apply to this workload.",
    ).literal().advanced();
});

shape!(App: Workload {
    configuration: AppConfiguration = field("configuration", "Configuration", "Settings that all revisions share.")
        .flattened();
    template: AppTemplate = field("template", "Template", "What runs. Any change makes a new revision.").required();
    blue_green: Flag = field(
        "blueGreen",
        "Blue/green releases",
        "Inputs name the release, the live label and its weight, and the traffic list follows from them.",
    ).default("false").literal();
    sign_in: SignIn = field("signIn", "Sign-in", "Azure checks who is calling before a request reaches the app.");
    kind: Text = field("kind", "Kind", "Marks an app that hosts Functions or Logic Apps.")
        .one_of(&["functionapp", "workflowapp"]).not_in_azurerm().inputs_only().advanced();
});

shape!(Source {
    project: Text = field("project", "Folder", "The folder that holds the code, relative to the rendered files.")
        .required().literal();
    dockerfile: Text = field("dockerfile", "Dockerfile", "Its path, relative to the folder.")
        .default("./Dockerfile").literal();
    context: Text = field("context", "Build context", "Its path, relative to the folder.")
        .default(".").literal().advanced();
    remote_build: Flag = field("remoteBuild", "Build in the registry", "Needs no Docker on the machine that deploys.")
        .default("true").literal();
});

shape!(Configuration {
    secrets: List<Secret> = field(
        "secrets",
        "Secrets",
        "Values that env vars, scale rules, registries and volumes refer to by name.",
    ).azurerm("secret");
    registries: List<Registry> = field(
        "registries",
        "Registries",
        "How to sign in to private registries. The project's own needs no entry.",
    ).azurerm("registry");
    identity_settings: List<IdentitySetting> = field(
        "identitySettings",
        "Identity availability",
        "Which containers may use each identity.",
    ).not_in_azurerm().advanced();
});

shape!(AppConfiguration: Configuration {
    active_revisions_mode: Text = field(
        "activeRevisionsMode",
        "Revision mode",
        "Multiple keeps old revisions running, so that traffic can be split.",
    ).one_of(&["Single", "Multiple"]).written("Single").azurerm("revision_mode");
    max_inactive_revisions: Integer = field(
        "maxInactiveRevisions",
        "Old revisions kept",
        "How many inactive revisions remain to roll back to.",
    ).written("100").likely_range(0, 100).advanced();
    ingress: Ingress = field("ingress", "Ingress", "Lets the app receive HTTP requests or TCP connections.");
    dapr: Dapr = field("dapr", "Dapr", "A sidecar for service calls, state and messaging.");
    runtime: Runtime = field("runtime", "Language runtime", "Features for one language.").not_in_azurerm().advanced();
    service: Service = field("service", "Development service", "Runs the app as a ready-made service for development.")
        .not_in_azurerm().advanced();
});

shape!(Secret {
    name: Text = field("name", "Name", "Lower-case letters, digits and hyphens.").required().declares(Names::Secret);
    value: Text = field("value", "Value", "A secret input, or text that holds one.").secret();
    key_vault_url: Text = field(
        "keyVaultUrl",
        "Key Vault URL",
        "The address of a secret in a vault, in place of a value.",
    ).azurerm("key_vault_secret_id");
    identity: Text = field("identity", "Read with identity", "The identity that reads the vault.")
        .refers(Names::Identity);
    enabled: Flag = ITEM_ENABLED;
});

shape!(Registry {
    server: Text = field("server", "Server", "The registry's host, such as ghcr.io.").required();
    identity: Text = field("identity", "Identity", "For Azure Container Registry, in place of a password.")
        .refers(Names::Identity);
    username: Text = field("username", "User name", "For signing in with a password.");
    password_secret_ref: Text = field("passwordSecretRef", "Password secret", "The secret that holds the password.")
        .azurerm("password_secret_name").refers(Names::Secret);
    enabled: Flag = ITEM_ENABLED;
});

shape!(IdentitySetting {
    identity: Text = field("identity", "Identity", "One of the workload's identities.")
        .required().refers(Names::Identity);
    lifecycle: Text = field(
        "lifecycle",
        "Available to",
        "With None, no container can use it, but Azure still pulls images and reads secrets with it.",
    )
    .one_of(&["All", "Main", "Init", "None"]).default("All");
    enabled: Flag = ITEM_ENABLED;
});

shape!(Dapr {
    enabled: Flag = field("enabled", "Enabled", "Runs the sidecar.").default("false").literal().reshaped();
    app_id: Text = field("appId", "App id", "The name by which others call it. Left out, it is the app's name.");
    app_port: Integer = field(
        "appPort",
        "App port",
        "Where the sidecar reaches the app. Left out, it is the ingress target port.",
    ).likely_range(0, 65535);
    app_protocol: Text = field("appProtocol", "App protocol", "How the sidecar talks to the app.")
        .one_of(&["http", "grpc"]).default("http");
    log_level: Text = field("logLevel", "Log level", "How much the sidecar logs.")
        .one_of(&["debug", "info", "warn", "error"]).default("info").not_in_azurerm().advanced();
    enable_api_logging: Flag = field("enableApiLogging", "Log API calls", "Logs each call to the sidecar.")
        .default("false").not_in_azurerm().advanced();
    http_max_request_size: Integer = field(
        "httpMaxRequestSize",
        "Largest request (MB)",
        "The largest body that the sidecar takes.",
    ).default("4").not_in_azurerm().advanced();
    http_read_buffer_size: Integer = field("httpReadBufferSize", "Header buffer (KB)", "Raise it for large headers.")
        .not_in_azurerm().advanced();
    max_concurrency: Integer = field(
        "maxConcurrency",
        "Concurrent calls",
        "The most calls that the sidecar passes on at once.",
    ).not_in_azurerm().advanced();
    app_health: DaprHealth = field(
        "appHealth",
        "App health check",
        "The sidecar holds back work while the app is unhealthy.",
    ).not_in_azurerm().advanced();
});

shape!(DaprHealth {
    enabled: Flag = field("enabled", "Enabled", "Runs the check.").default("false");
    path: Text = field("path", "Path", "What the sidecar requests.");
    probe_interval_seconds: Integer = field("probeIntervalSeconds", "Interval (s)", "The time between checks.")
        .range(1, UNLIMITED);
    probe_timeout_milliseconds: Integer = field(
        "probeTimeoutMilliseconds",
        "Timeout (ms)",
        "How long one check may take.",
    ).range(1, UNLIMITED);
    threshold: Integer = field("threshold", "Failures allowed", "Failures in a row before the app counts as unhealthy.")
        .range(1, UNLIMITED);
});

shape!(Runtime {
    java: JavaRuntime = field("java", "Java", "Features for apps on the JVM.");
});

shape!(JavaRuntime {
    enable_metrics: Flag = field("enableMetrics", "JVM metrics", "Collects memory and thread figures.")
        .default("false");
});

shape!(Service {
    kind: Text = field("type", "Type", "Such as redis or postgres.").required();
});

shape!(RoleAssignment {
    role: Text = field("role", "Role", "The name of a built-in role, or the GUID of any role.")
        .such_as(crate::azure::ROLE_NAMES).required().literal().reshaped();
    principal_id: Text = field("principalId", "Principal", "The object id of the user, group or identity.").required();
    principal_type: Text = field(
        "principalType",
        "Principal type",
        "Lets Azure accept a principal that was made moments ago.",
    ).one_of(&["User", "Group", "ServicePrincipal"]);
    description: Text = field("description", "Description", "Why the role is held.").advanced();
    condition: Text = field("condition", "Condition", "Limits what the role allows.").advanced();
    condition_version: Text = field("conditionVersion", "Condition version", "The version of the condition's syntax.")
        .one_of(&["2.0", "1.0"]).advanced();
    delegated_identity: Text = field(
        "delegatedManagedIdentityResourceId",
        "Delegated identity",
        "The id of the identity, when deploying from another tenant.",
    ).advanced();
    skip_directory_check: Flag = field(
        "skipServicePrincipalAadCheck",
        "Skip directory check",
        "The same as the principal type ServicePrincipal.",
    ).default("false").literal().ours().advanced();
    enabled: Flag = ITEM_ENABLED;
});

shape!(Lock {
    level: Text = field("level", "Level", "ReadOnly also blocks every later deployment.")
        .one_of(&["CanNotDelete", "ReadOnly"]).written("CanNotDelete").azurerm("lock_level");
    name: Text = field("name", "Name", "The name of the lock.").default("lock").inputs_only().ours();
    notes: Text = field("notes", "Notes", "Shown to anyone whom the lock stops.");
});

shape!(Timeouts {
    create: Text = field("create", "Create", "A duration such as 45m.").default("30m").literal();
    read: Text = field("read", "Read", "A duration such as 10m.").default("5m").literal();
    update: Text = field("update", "Update", "A duration such as 45m.").default("30m").literal();
    delete: Text = field("delete", "Delete", "A duration such as 45m.").default("30m").literal();
});

impl<'a> At<'a, Workload> {
    pub fn as_app(&self) -> Option<At<'a, App>> {
        self.kind.is::<App>().then(|| self.cast())
    }

    pub fn as_job(&self) -> Option<At<'a, Job>> {
        self.kind.is::<Job>().then(|| self.cast())
    }

    pub fn resource_kind(&self) -> ResourceKind {
        if self.kind.is::<App>() { ResourceKind::App } else { ResourceKind::Job }
    }

    pub fn noun(&self) -> &'static str {
        self.resource_kind().noun()
    }

    /// The name that Azure will see, where it is known.
    pub fn azure_name(&self) -> Option<Cow<'a, str>> {
        if self.name().is_absent() { Some(self.default_name().into()) } else { self.name().get() }
    }

    pub fn default_name(&self) -> String {
        heck::ToKebabCase::to_kebab_case(self.key())
    }

    /// Whether something else sets the image of the first container.
    pub fn has_foreign_image(&self) -> bool {
        self.source().is_set() || self.image_owner().is("pipeline")
    }

    /// The main containers, then the init containers.
    pub fn all_containers(&self) -> Vec<At<'a, BaseContainer>> {
        let mut containers = self.template().containers().children();
        containers.extend(self.template().init_containers().items());
        containers
    }

    /// The variables of the shared sets that the workload uses.
    pub fn shared_vars(&self) -> Vec<At<'a, EnvVar>> {
        let sets = self.project().shared_env();
        self.shared_env().items().iter().filter_map(At::<Text>::get).flat_map(|key| sets.get(&key).items()).collect()
    }

    /// What `container` will see: the shared variables that nothing overrides, then its own.
    pub fn env_of(&self, container: &At<'a, BaseContainer>) -> Vec<At<'a, EnvVar>> {
        let own = container.env().items();
        let mut vars = self.shared_vars();
        if vars.is_empty() {
            return own;
        }
        // Of two shared variables with one name, the later wins.
        let mut taken: HashSet<_> = own.iter().map(|var| var.name().raw()).collect();
        vars.reverse();
        vars.retain(|shared| taken.insert(shared.name().raw()));
        vars.reverse();
        vars.extend(own);
        vars
    }

    /// The variables that any container will see.
    pub fn all_vars(&self) -> Vec<At<'a, EnvVar>> {
        self.all_containers().iter().flat_map(|container| self.env_of(container)).collect()
    }
}

//! Backing services, and a workload's use of one. Each type adds its own fields in [`crate::services`].

use super::*;
use crate::services;

shape!(BackingService {
    kind: Text = field("type", "Type", "What kind of service it is.")
        .one_of(services::NAMES)
        .required()
        .literal()
        .also_for_existing();
    name: Text = NAME;
    existing: Flag = EXISTING;
    resource_group: Text = IN_GROUP;
    id: Text = ID;
    private: Flag = PRIVATE;
    auth: Text = AUTH_BY_IDENTITY;
    protect: Flag = UNPROTECTED;
    enabled: Flag = field("enabled", "Deployed", "Use a true/false input to deploy the service in some stages only.")
        .default("true")
        .inputs_only()
        .also_for_existing()
        .advanced();
    location: Text = field("location", "Region", "Left out, it is the project's.")
        .such_as(crate::azure::REGIONS)
        .inputs_only()
        .advanced();
    tags: Map<Text> = TAGS;
    moved_from: Text = MOVED_FROM;
} in Form::ByType(services::variants));

pub(crate) const PRIVATE: Field = field(
    "private",
    "Private",
    "Reach it through a private endpoint in the project's network, and close public access.",
)
.default("false")
.inputs_only()
.also_for_existing();

pub(crate) const ALLOWED_IPS: Field = field(
    "allowedIps",
    "Allowed addresses",
    "Public IPv4 addresses or ranges that its firewall admits, such as your build agent's.",
)
.literal()
.advanced();

pub(crate) const AUTH_BY_IDENTITY: Field = field(
    "auth",
    "Workloads sign in with",
    "Workloads sign in with a managed identity, or get a password or key as a secret.",
)
.one_of(&["identity", "password"])
.default("identity")
.literal()
.also_for_existing();
pub(crate) const AUTH_BY_PASSWORD: Field = AUTH_BY_IDENTITY.default("password");

const UNPROTECTED: Field = field(
    "protect",
    "Guard against deletion",
    "Terraform refuses to destroy or replace it, and a template gives it a lock.",
)
.default("false")
.literal();
pub(crate) const PROTECTED: Field = UNPROTECTED.default("true");

pub(crate) const USERNAME: Field = field("username", "User name", "The login that goes with the password.")
    .default("dbadmin")
    .inputs_only()
    .also_for_existing()
    .advanced();

pub(crate) const PASSWORD: Field =
    field("password", "Password", "A secret input. Left out, Terraform generates one, and a template asks for it.")
        .secret()
        .also_for_existing()
        .advanced();

/// The name of a queue, database or other part of a service. Addresses are made of it.
pub(crate) const ENTITY_NAME: Field = field("name", "Name", "Its name in Azure.").required().literal();

/// A list of such parts. Of an existing service, it says what is there.
pub(crate) const fn entity_list(key: &'static str, label: &'static str, help: &'static str) -> Field {
    field(key, label, help).literal().also_for_existing()
}

/// Names a service in a scale rule, volume or Dapr component.
pub(crate) const SERVICE: Field = field(
    "service",
    "Service",
    "One of the project's services. Stowplan adds its address, the sign-in and the access.",
)
.literal()
.ours()
.refers(Names::Service);

shape!(ServiceUse {
    access: List<Text> = field(
        "access",
        "Access",
        "What it may do, such as read, write, send or receive. Left out, it is the type's first level.",
    )
    .literal()
    .one_or_many();
    scale_on: Text = field(
        "scaleOn",
        "Scale on",
        "The queue whose backlog starts replicas or runs. For a topic, write topic/subscription.",
    )
    .literal();
    per_replica: Integer = field(
        "perReplica",
        "Messages per replica",
        "The number of waiting messages for which one more replica or run starts.",
    )
    .range(1, UNLIMITED);
    checkpoints: BlobPlace = field(
        "checkpoints",
        "Checkpoints",
        "Where a consumer of Event Hubs notes how far it has read.",
    );
    database: Text = field(
        "database",
        "Database",
        "The database that the variables point to. Left out, it is the first.",
    )
    .literal();
    env: Map<Text> = field(
        "env",
        "Variables",
        "Variable names of your own, and the service's value for each. They replace the usual names.",
    )
    .literal();
    prefix: Text = field(
        "prefix",
        "Prefix",
        "Put before each variable's name, so that two services of one type can be told apart.",
    )
    .literal()
    .advanced();
    only: List<Text> = field(
        "only",
        "Only on",
        "The containers, queues, topics or hubs to which its roles are limited.",
    )
    .literal()
    .one_or_many()
    .advanced();
    containers: List<Text> = field(
        "containers",
        "Containers",
        "The containers that get the variables. Left out, it is the first.",
    )
    .literal()
    .one_or_many()
    .advanced();
} in Form::Short("access"));

shape!(BlobPlace {
    service: Text = field("service", "Storage", "One of the project's storage services.")
        .required()
        .literal()
        .refers(Names::Service);
    container: Text = field("container", "Container", "One of its blob containers.").required().literal();
});

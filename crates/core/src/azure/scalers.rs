//! The KEDA scalers that have a form of their own. Keys follow KEDA 2.17.

pub struct ScalerSpec {
    pub kind: &'static str,
    pub title: &'static str,
    pub keys: &'static [Key],
    /// The key that says how much one replica takes.
    pub target: &'static str,
    /// Each entry lists alternatives, of which one must be in the metadata, the secrets or a `…FromEnv` key.
    pub needs: &'static [&'static [&'static str]],
    /// The parameters that secrets can supply; the usual one first.
    pub secrets: &'static [&'static str],
    /// What `needs` gains when no identity signs in.
    pub needs_without_identity: &'static [&'static [&'static str]],
    /// The keys that signing in with an identity needs, if Azure supports that.
    pub identity: Option<&'static [&'static str]>,
}

pub struct Key {
    pub name: &'static str,
    pub help: &'static str,
    pub default: Option<&'static str>,
    pub options: &'static [&'static str],
}

const fn key(name: &'static str, help: &'static str) -> Key {
    Key { name, help, default: None, options: &[] }
}

impl Key {
    const fn default(self, value: &'static str) -> Self {
        Self { default: Some(value), ..self }
    }

    const fn one_of(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }
}

impl ScalerSpec {
    pub fn named(kind: &str) -> Option<&'static Self> {
        SCALERS.iter().find(|spec| spec.kind == kind)
    }

    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys.iter().find(|key| key.name == name)
    }
}

const PLAIN: ScalerSpec = ScalerSpec {
    kind: "",
    title: "",
    keys: &[],
    target: "",
    needs: &[],
    secrets: &[],
    needs_without_identity: &[],
    identity: None,
};

const USAGE: ScalerSpec = ScalerSpec {
    keys: &[
        key("type", "Utilization is a percentage of the container's size.").one_of(&["Utilization", "AverageValue"]),
        key("value", "The average that replicas are kept at."),
        key("containerName", "Measure this container alone."),
    ],
    target: "value",
    needs: &[&["type"], &["value"]],
    ..PLAIN
};

const ACCOUNT_NAME: Key = key("accountName", "The storage account, when an identity signs in.");

pub const SCALERS: &[ScalerSpec] = &[
    ScalerSpec {
        kind: "http",
        title: "HTTP requests",
        keys: &[key("concurrentRequests", "Requests per second that one replica takes.").default("10")],
        target: "concurrentRequests",
        ..PLAIN
    },
    ScalerSpec {
        kind: "tcp",
        title: "TCP connections",
        keys: &[key("concurrentConnections", "New connections per second that one replica takes.").default("10")],
        target: "concurrentConnections",
        ..PLAIN
    },
    ScalerSpec { kind: "cpu", title: "CPU", ..USAGE },
    ScalerSpec { kind: "memory", title: "Memory", ..USAGE },
    ScalerSpec {
        kind: "cron",
        title: "Time of day",
        keys: &[
            key("timezone", "An IANA zone, such as Europe/Berlin."),
            key("start", "When the window opens, as five cron fields."),
            key("end", "When the window closes, as five cron fields."),
            key("desiredReplicas", "The fewest replicas inside the window."),
        ],
        target: "desiredReplicas",
        needs: &[&["timezone"], &["start"], &["end"], &["desiredReplicas"]],
        ..PLAIN
    },
    ScalerSpec {
        kind: "azure-queue",
        title: "Storage queue",
        keys: &[
            key("queueName", "The name of the queue."),
            key("queueLength", "Messages for each replica.").default("5"),
            ACCOUNT_NAME,
            key("queueLengthStrategy", "Whether messages in work count.")
                .default("all")
                .one_of(&["all", "visibleonly"]),
        ],
        target: "queueLength",
        needs: &[&["queueName"]],
        secrets: &["connection"],
        needs_without_identity: &[&["connection"]],
        identity: Some(&["accountName"]),
    },
    ScalerSpec {
        kind: "azure-servicebus",
        title: "Service Bus",
        keys: &[
            key("queueName", "The queue. For a topic, leave it empty."),
            key("messageCount", "Messages for each replica.").default("5"),
            key("topicName", "The topic, in place of a queue."),
            key("subscriptionName", "The topic's subscription."),
            key("namespace", "The namespace, when an identity signs in."),
        ],
        target: "messageCount",
        // A connection string may name the queue or topic itself, but KEDA asks for it here all the same.
        needs: &[&["queueName", "topicName"]],
        secrets: &["connection"],
        needs_without_identity: &[&["connection"]],
        identity: Some(&["namespace"]),
    },
    ScalerSpec {
        kind: "azure-eventhub",
        title: "Event Hubs",
        keys: &[
            key("eventHubName", "The hub, unless the connection string names it."),
            key("consumerGroup", "The group whose backlog counts.").default("$default"),
            key("unprocessedEventThreshold", "Events for each replica.").default("64"),
            key("blobContainer", "The container that holds the checkpoints."),
            key("checkpointStrategy", "Current SDKs write blobMetadata.").one_of(&[
                "blobMetadata",
                "azureFunction",
                "goSdk",
                "dapr",
            ]),
            key("eventHubNamespace", "The namespace, when an identity signs in."),
            key("storageAccountName", "The account of the checkpoints, when an identity signs in."),
        ],
        target: "unprocessedEventThreshold",
        secrets: &["connection", "storageConnection"],
        needs_without_identity: &[&["connection"], &["storageConnection"]],
        identity: Some(&["eventHubNamespace", "eventHubName", "storageAccountName"]),
        ..PLAIN
    },
    ScalerSpec {
        kind: "azure-blob",
        title: "Blob storage",
        keys: &[
            key("blobContainerName", "The container."),
            key("blobCount", "Blobs for each replica.").default("5"),
            key("blobPrefix", "Count only blobs under this path."),
            ACCOUNT_NAME,
        ],
        target: "blobCount",
        needs: &[&["blobContainerName"]],
        secrets: &["connection"],
        needs_without_identity: &[&["connection"]],
        identity: Some(&["accountName"]),
    },
    ScalerSpec {
        kind: "azure-pipelines",
        title: "Azure Pipelines",
        keys: &[
            key("poolName", "The agent pool."),
            key("poolID", "The pool's number, in place of its name."),
            key("targetPipelinesQueueLength", "Waiting runs for each agent.").default("1"),
            key("demands", "Count only runs with these demands."),
        ],
        target: "targetPipelinesQueueLength",
        needs: &[&["poolName", "poolID"], &["organizationURL"]],
        secrets: &["personalAccessToken", "organizationURL"],
        needs_without_identity: &[&["personalAccessToken"]],
        identity: Some(&[]),
    },
    ScalerSpec {
        kind: "github-runner",
        title: "GitHub Actions",
        keys: &[
            key("owner", "The user, organisation or enterprise."),
            key("runnerScope", "Where the runners are registered.").one_of(&["repo", "org", "ent"]),
            key("repos", "Repositories, with commas between."),
            key("labels", "The runners' labels, with commas between."),
            key("targetWorkflowQueueLength", "Waiting runs for each runner.").default("1"),
            key("applicationID", "The GitHub App, when its key signs in."),
            key("installationID", "The installation of that app."),
        ],
        target: "targetWorkflowQueueLength",
        needs: &[&["owner"], &["runnerScope"], &["personalAccessToken", "appKey"]],
        secrets: &["personalAccessToken", "appKey"],
        ..PLAIN
    },
    ScalerSpec {
        kind: "kafka",
        title: "Kafka",
        keys: &[
            key("bootstrapServers", "Brokers as host:port, with commas between."),
            key("consumerGroup", "The group whose lag counts."),
            key("topic", "Left out, every topic of the group."),
            key("lagThreshold", "Lag for each replica. Replicas stop at the partition count.").default("10"),
            key("offsetResetPolicy", "Where a new group starts.").default("latest").one_of(&["latest", "earliest"]),
            key("sasl", "How to sign in.").one_of(&[
                "plaintext",
                "scram_sha256",
                "scram_sha512",
                "gssapi",
                "oauthbearer",
                "none",
            ]),
            key("tls", "Whether to encrypt.").one_of(&["enable", "disable"]),
        ],
        target: "lagThreshold",
        needs: &[&["bootstrapServers"], &["consumerGroup"]],
        secrets: &["password", "username", "sasl", "tls", "ca", "cert", "key", "keyPassword"],
        ..PLAIN
    },
    ScalerSpec {
        kind: "rabbitmq",
        title: "RabbitMQ",
        keys: &[
            key("queueName", "The name of the queue."),
            key("mode", "What is measured.").one_of(&["QueueLength", "MessageRate"]),
            key("value", "Messages, or messages per second, for each replica.").default("20"),
            key("protocol", "MessageRate needs http.").default("auto").one_of(&["auto", "amqp", "http"]),
            key("vhostName", "The virtual host."),
        ],
        target: "value",
        needs: &[&["queueName"], &["host"]],
        secrets: &["host", "username", "password", "tls", "ca", "cert", "key"],
        ..PLAIN
    },
    ScalerSpec {
        kind: "redis",
        title: "Redis list",
        keys: &[
            key("address", "The server, as host:port."),
            key("listName", "The name of the list."),
            key("listLength", "Items for each replica.").default("5"),
            key("databaseIndex", "The number of the database.").default("0"),
            key("enableTLS", "Whether to encrypt.").one_of(&["true", "false"]),
        ],
        target: "listLength",
        needs: &[&["listName"], &["address", "host"]],
        secrets: &["password", "username", "address", "host", "port", "tls", "ca", "cert", "key", "keyPassword"],
        ..PLAIN
    },
    ScalerSpec {
        kind: "postgresql",
        title: "PostgreSQL query",
        keys: &[
            key("query", "A query that returns one integer."),
            key("targetQueryValue", "The result for each replica."),
            key("host", "The server, if there is no connection string."),
            key("port", "Its port."),
            key("userName", "The user."),
            key("dbName", "The database."),
            key("sslmode", "Azure's servers need require.").one_of(&["require", "verify-full", "disable"]),
        ],
        target: "targetQueryValue",
        needs: &[&["query"], &["targetQueryValue"], &["connection", "host"]],
        secrets: &["connection", "password", "host", "port", "userName", "dbName", "sslmode"],
        ..PLAIN
    },
    ScalerSpec {
        kind: "prometheus",
        title: "Prometheus query",
        keys: &[
            key("serverAddress", "The address of the server."),
            key("query", "A query that returns one number."),
            key("threshold", "The result for each replica."),
            key("authModes", "How to sign in.").one_of(&["bearer", "basic", "tls", "custom"]),
        ],
        target: "threshold",
        needs: &[&["serverAddress"], &["query"], &["threshold"]],
        secrets: &["bearerToken", "username", "password", "ca", "cert", "key", "customAuthHeader", "customAuthValue"],
        ..PLAIN
    },
];

/// The scaler types that azurerm accepts. Azure itself takes any that KEDA has.
pub const SCALER_TYPES: &[&str] = &[
    "activemq",
    "artemis-queue",
    "aws-cloudwatch",
    "aws-dynamodb",
    "aws-dynamodb-streams",
    "aws-kinesis-stream",
    "aws-sqs-queue",
    "azure-app-insights",
    "azure-blob",
    "azure-data-explorer",
    "azure-eventhub",
    "azure-log-analytics",
    "azure-monitor",
    "azure-pipelines",
    "azure-queue",
    "azure-servicebus",
    "cassandra",
    "cpu",
    "cron",
    "datadog",
    "elasticsearch",
    "external",
    "external-push",
    "gcp-pubsub",
    "gcp-stackdriver",
    "gcp-storage",
    "github-runner",
    "graphite",
    "http",
    "huawei-cloudeye",
    "ibmmq",
    "influxdb",
    "kafka",
    "kubernetes-workload",
    "liiklus",
    "memory",
    "metrics-api",
    "mongodb",
    "mssql",
    "mysql",
    "nats-jetstream",
    "new-relic",
    "openstack-metric",
    "openstack-swift",
    "postgresql",
    "predictkube",
    "prometheus",
    "pulsar",
    "rabbitmq",
    "redis",
    "redis-cluster",
    "redis-cluster-streams",
    "redis-sentinel",
    "redis-sentinel-streams",
    "redis-streams",
    "selenium-grid",
    "solace-event-queue",
    "stan",
    "tcp",
];

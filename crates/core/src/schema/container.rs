//! A workload's template: containers, probes and volumes.

use super::*;

shape!(Template {
    containers: List<Container> = field("containers", "Containers", "The first is the app; any others are sidecars.")
        .required().azurerm("container");
    init_containers: List<BaseContainer> = field(
        "initContainers",
        "Init containers",
        "Each runs to its end before the containers start.",
    ).azurerm("init_container");
    volumes: List<Volume> = field("volumes", "Volumes", "Storage that containers can mount.").azurerm("volume");
});

shape!(AppTemplate: Template {
    scale: Scale = field("scale", "Scale", "How many replicas run, and when.").flattened();
    revision_suffix: Text = field(
        "revisionSuffix",
        "Revision suffix",
        "Names the new revision. It can never be used again.",
    ).advanced();
    termination_grace: Integer = field(
        "terminationGracePeriodSeconds",
        "Shutdown grace (s)",
        "The time between the stop signal and the kill.",
    ).default("30").range(0, UNLIMITED).azurerm_range(0, 600).advanced();
    service_binds: List<ServiceBind> = field(
        "serviceBinds",
        "Service bindings",
        "Development services and Java components that the app uses.",
    ).not_in_azurerm().advanced();
});

shape!(ServiceBind {
    name: Text = field("name", "Name", "The name of the binding.");
    service_id: Text = field("serviceId", "Service", "The full id of the service.").required();
    enabled: Flag = ITEM_ENABLED;
});

shape!(
    /// What init containers and main containers share.
    BaseContainer {
        name: Text = field("name", "Name", "Lower-case letters, digits and hyphens.").required();
        image: Text = field("image", "Image", "The registry, repository and tag.");
        resources: Resources = field("resources", "Size", "CPU and memory for each replica.").written("").flattened();
        command: List<Text> = field(
            "command",
            "Command",
            "Replaces the image's entry point. Give each word as its own item.",
        )
        .advanced();
        args: List<Text> = field("args", "Arguments", "Replaces the image's arguments. Give each word as its own \
                                                       item.").advanced();
        env: List<EnvVar> = field("env", "Environment variables", "Plain values, or references to secrets.");
        volume_mounts: List<VolumeMount> = field("volumeMounts", "Mounts", "Where the workload's volumes appear.")
            .advanced();
        enabled: Flag = ITEM_ENABLED;
    }
);

shape!(Container: BaseContainer {
    probes: List<Probe> = field(
        "probes",
        "Probes",
        "How Azure tells that the container has started, is ready and is alive.",
    ).reshaped();
    startup_seconds: Integer = field(
        "startupSeconds",
        "Seconds that my app takes to start",
        "Stowplan checks that the probes wait this long. It is not deployed.",
    )
    .range(0, 86_400)
    .ours();
});

shape!(Resources {
    cpu: Decimal = field("cpu", "CPU", "Cores, such as 0.5.").written("0.25");
    memory: Text = field("memory", "Memory", "Gibibytes, such as 1Gi.").written("0.5Gi");
});

shape!(EnvVar {
    name: Text = field("name", "Name", "The name of the variable.").required();
    value: Text = field("value", "Value", "Plain text, visible to anyone who can read the resource.");
    secret_ref: Text = field("secretRef", "From secret", "One of the workload's secrets, in place of a value.")
        .azurerm("secret_name").refers(Names::Secret);
    enabled: Flag = ITEM_ENABLED;
});

shape!(VolumeMount {
    volume_name: Text = field("volumeName", "Volume", "One of the workload's volumes.")
        .required().azurerm("name").refers(Names::Volume);
    mount_path: Text = field("mountPath", "Path", "Where it appears in the container.").required().azurerm("path");
    sub_path: Text = field("subPath", "Sub-path", "Mount only this folder or file of the volume.");
    enabled: Flag = ITEM_ENABLED;
});

shape!(Probe {
    kind: Text = field("type", "Type", "Startup runs first. Then readiness admits traffic, and liveness restarts.")
        .one_of(&["Startup", "Readiness", "Liveness"]).required().literal().reshaped();
    http_get: HttpCheck = field("httpGet", "HTTP check", "Passes on a status from 200 to 399.").flattened();
    tcp_socket: TcpCheck = field("tcpSocket", "TCP check", "Passes when the port accepts a connection.").flattened();
    initial_delay_seconds: Integer = field(
        "initialDelaySeconds",
        "Initial delay (s)",
        "The wait before the first check.",
    ).default("0").range(0, 60).azurerm("initial_delay");
    period_seconds: Integer = field("periodSeconds", "Period (s)", "The time between checks.")
        .default("10").range(1, 240).azurerm("interval_seconds");
    timeout_seconds: Integer = field("timeoutSeconds", "Timeout (s)", "How long one check may take.")
        .default("1").range(1, 240).azurerm("timeout");
    failure_threshold: Integer = field(
        "failureThreshold",
        "Failures allowed",
        "Failures in a row before the probe gives up.",
    ).default("3").range(1, 240).azurerm("failure_count_threshold");
    success_threshold: Integer = field(
        "successThreshold",
        "Successes needed",
        "Passes in a row before a replica is ready again.",
    ).default("1").range(1, 10).azurerm("success_count_threshold").advanced();
    termination_grace: Integer = field(
        "terminationGracePeriodSeconds",
        "Shutdown grace (s)",
        "The time to stop after this probe has failed.",
    ).range(0, 3600).not_in_azurerm().advanced();
    enabled: Flag = ITEM_ENABLED;
});

const PROBE_PORT: Field = field("port", "Port", "The container's port.").required().port();
const PROBE_HOST: Field = field("host", "Host", "Left out, it is the replica's own address.").advanced();

shape!(HttpCheck {
    path: Text = field("path", "Path", "What is requested.").written("/");
    port: Integer = PROBE_PORT;
    scheme: Text = field("scheme", "Scheme", "The protocol of the request.")
        .one_of(&["HTTP", "HTTPS"]).default("HTTP").azurerm("transport").advanced();
    host: Text = PROBE_HOST;
    http_headers: List<Header> = field("httpHeaders", "Headers", "Sent with each check.").azurerm("header").advanced();
});

shape!(TcpCheck {
    port: Integer = PROBE_PORT;
    host: Text = PROBE_HOST;
});

shape!(Header {
    name: Text = field("name", "Name", "The name of the header.").required();
    value: Text = field("value", "Value", "Its value.").required();
    enabled: Flag = ITEM_ENABLED;
});

shape!(Volume {
    name: Text = field("name", "Name", "Lower-case letters, digits and hyphens.").required().declares(Names::Volume);
    service: Text = SERVICE;
    share: Text = field(
        "share",
        "Share of the service",
        "One of that storage service's `shares`. Left out, it is the first.",
    ).literal().ours();
    storage_type: Text = field("storageType", "Type", "EmptyDir is scratch space that lasts as long as the replica.")
        .one_of(&["EmptyDir", "AzureFile", "NfsAzureFile", "Secret"]).written("EmptyDir");
    storage_name: Text = field("storageName", "File share", "One of the environment's file shares.")
        .refers(Names::Storage);
    secrets: List<SecretFile> = field("secrets", "Secrets", "The secrets that become files. Left out, all do.")
        .not_in_azurerm().advanced();
    mount_options: Text = field("mountOptions", "Mount options", "Such as uid=1000,nobrl.").advanced();
    enabled: Flag = ITEM_ENABLED;
});

shape!(SecretFile {
    secret_ref: Text = field("secretRef", "Secret", "One of the workload's secrets.").required().refers(Names::Secret);
    path: Text = field("path", "File name", "Left out, it is the secret's name.");
    enabled: Flag = ITEM_ENABLED;
});

impl<'a> At<'a, Probe> {
    pub fn port(&self) -> At<'a, Integer> {
        if self.http_get().is_set() { self.http_get().port() } else { self.tcp_socket().port() }
    }
}

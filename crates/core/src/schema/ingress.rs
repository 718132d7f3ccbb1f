//! How requests reach an app.

use super::*;

shape!(Ingress {
    external: Flag = field("external", "Public", "Reachable from outside the environment.")
        .written("false").azurerm("external_enabled");
    target_port: Integer = field("targetPort", "Target port", "The port on which the container listens.")
        .range(0, 65535).azurerm_range(1, 65535);
    transport: Text = field("transport", "Transport", "Choose http2 for gRPC, and tcp for anything that is not HTTP.")
        .one_of(&["auto", "http", "http2", "tcp"]).default("auto");
    exposed_port: Integer = field(
        "exposedPort",
        "Exposed port",
        "For TCP, the port that callers use. Left out, it is the target port.",
    ).range(0, 65535).advanced();
    allow_insecure: Flag = field(
        "allowInsecure",
        "Allow plain HTTP",
        "Serve port 80 instead of redirecting it to HTTPS.",
    ).default("false").azurerm("allow_insecure_connections").advanced();
    client_certificate_mode: Text = field(
        "clientCertificateMode",
        "Client certificates",
        "Whether callers must present a certificate.",
    ).one_of(&["ignore", "accept", "require"]).advanced();
    sticky_sessions: StickySessions = field(
        "stickySessions",
        "Sticky sessions",
        "Sends each browser to the same replica.",
    ).not_in_azurerm().advanced();
    additional_ports: List<PortMapping> = field(
        "additionalPortMappings",
        "Extra TCP ports",
        "Further ports beside the main one.",
    ).not_in_azurerm().advanced();
    traffic: List<Traffic> = field(
        "traffic",
        "Traffic",
        "How requests are shared among revisions. Left out, the latest gets all.",
    ).azurerm("traffic_weight");
    ip_rules: List<IpRule> = field("ipSecurityRestrictions", "IP rules", "Addresses to admit, or to refuse.")
        .azurerm("ip_security_restriction");
    cors_policy: Cors = field("corsPolicy", "CORS", "Which other sites' pages may call the app.").azurerm("cors");
    custom_domains: List<CustomDomain> = field("customDomains", "Custom domains", "Host names of your own.").reshaped();
});

shape!(StickySessions {
    affinity: Text = field("affinity", "Affinity", "Sticky sets a cookie that names the replica.")
        .one_of(&["sticky", "none"]).default("none");
});

shape!(PortMapping {
    target_port: Integer = field("targetPort", "Target port", "The port on which the container listens.")
        .required().port();
    exposed_port: Integer = field("exposedPort", "Exposed port", "Left out, it is the target port.").range(0, 65535);
    external: Flag = field("external", "Public", "Reachable from outside the environment.").written("false");
    enabled: Flag = ITEM_ENABLED;
});

shape!(Traffic {
    latest_revision: Flag = field("latestRevision", "Latest revision", "Follows whichever revision is newest.")
        .default("false");
    revision_name: Text = field("revisionName", "Revision", "The full name, app--suffix.").reshaped();
    weight: Integer = field("weight", "Weight (%)", "The share of requests.")
        .written("0").range(0, 100).azurerm("percentage");
    label: Text = field("label", "Label", "Gives the revision an address of its own.");
    enabled: Flag = ITEM_ENABLED;
});

shape!(IpRule {
    name: Text = field("name", "Name", "Names the rule.").required();
    action: Text = field("action", "Action", "All rules of an app must have the same action.")
        .one_of(&["Allow", "Deny"]).required();
    ip_address_range: Text = field("ipAddressRange", "Addresses", "An IPv4 address, or a range such as 203.0.113.0/24.")
        .required();
    description: Text = field("description", "Description", "Why the rule is there.").reshaped();
    enabled: Flag = ITEM_ENABLED;
});

shape!(Cors {
    allowed_origins: List<Text> = field("allowedOrigins", "Origins", "Such as https://shop.example, or *.").required();
    allowed_methods: List<Text> = field("allowedMethods", "Methods", "Such as GET, or *.");
    allowed_headers: List<Text> = field("allowedHeaders", "Request headers", "Headers that pages may send.");
    expose_headers: List<Text> = field("exposeHeaders", "Response headers", "Headers that pages may read.")
        .azurerm("exposed_headers");
    max_age: Integer = field(
        "maxAge",
        "Preflight cache (s)",
        "How long a browser remembers the answer. Browsers assume 5.",
    ).written("5").range(0, UNLIMITED).azurerm("max_age_in_seconds");
    allow_credentials: Flag = field("allowCredentials", "Allow credentials", "Lets pages send cookies.")
        .default("false").azurerm("allow_credentials_enabled");
});

shape!(CustomDomain {
    name: Text = field("name", "Host name", "Such as www.shop.example.").required().inputs_only();
    binding_type: Text = field("bindingType", "Binding", "Auto gets a free managed certificate. SniEnabled uses yours.")
        .one_of(&["Auto", "SniEnabled", "Disabled"]).written("Auto").literal();
    certificate_id: Text = field("certificateId", "Certificate", "The full id of a certificate in the environment.");
    validation: Text = field(
        "validation",
        "Proof of ownership",
        "For a managed certificate: CNAME for a subdomain, HTTP for an apex domain.",
    ).one_of(&["CNAME", "HTTP"]).default("CNAME").literal().ours();
    enabled: Flag = ITEM_ENABLED;
});

impl At<'_, Ingress> {
    pub fn is_tcp(&self) -> bool {
        self.transport().is("tcp")
    }

    pub fn is_http(&self) -> bool {
        self.is_set() && self.transport().is_not("tcp")
    }
}

impl At<'_, CustomDomain> {
    pub fn wants_managed_certificate(&self) -> bool {
        self.binding_type().is("Auto") && !self.certificate_id().is_set()
    }
}

impl<'a> At<'a, App> {
    pub fn ingress(&self) -> At<'a, Ingress> {
        self.configuration().ingress()
    }

    /// Whether several revisions run at once. Blue/green implies it.
    pub fn is_multi_revision(&self) -> Option<bool> {
        let mode = self.configuration().active_revisions_mode();
        if self.blue_green().is_on() { Some(true) } else { mode.get().map(|mode| mode == "Multiple") }
    }
}

//! Routes, which put several apps behind one host.

use super::*;

shape!(Route {
    name: Text = field("name", "Name", "It starts the host name. Left out, it is the key.").inputs_only();
    rules: List<RouteRule> = field(
        "rules",
        "Rules",
        "The first that matches wins, and a request that matches none gets 404.",
    ).required();
    custom_domains: List<CustomDomain> = field("customDomains", "Custom domains", "Host names of your own.");
});

shape!(RouteRule {
    prefix: Text = field(
        "prefix",
        "Path prefix",
        "/api matches /api and /api/orders, and not /apiary. / matches every path.",
    ).inputs_only();
    exact: Text = field("path", "Exact path", "In place of a prefix.").inputs_only();
    app: Text = field("app", "App", "The key of the app that answers.").required().literal().refers(Names::App);
    rewrite: Text = field("rewrite", "Rewrite to", "What replaces the matched part, such as /.").inputs_only();
    label: Text = field("label", "Revision label", "Left out, the app's traffic settings apply.")
        .inputs_only().advanced();
    case_sensitive: Flag = field("caseSensitive", "Case matters", "Whether /API differs from /api.")
        .default("true").advanced();
    enabled: Flag = ITEM_ENABLED;
});

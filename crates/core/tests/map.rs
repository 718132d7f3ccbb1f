//! What the architecture diagram says, and that it can be read.

use stowplan_core::inputs::Scope;
use stowplan_core::map::{Element, SystemMap};
use stowplan_core::{Definition, Options, Severity};

fn map_of(text: &str, stage: Option<&str>) -> SystemMap {
    let definition = Definition::parse("stowplan.yaml", text).unwrap();
    let findings = definition.check(&Options::default());
    SystemMap::of(&Scope::new(&definition.document, stage).project(), &findings.iter().collect::<Vec<_>>())
}

const TEMPLATE: &str = "template: { containers: [{ name: main, image: 'nginx:1' }] }";

#[test]
fn it_shows_who_reaches_what() {
    assert_eq!(
        map_of(include_str!("../../../examples/api-key-vault.yaml"), None).sentences(),
        ["Internet reaches api", "api pulls from Registry (AcrPull)", "api reads secrets of Key Vault (Secrets User)"]
    );
    assert_eq!(
        map_of(include_str!("../../../examples/queue-worker.yaml"), None).sentences(),
        ["worker receives from bus (Data Receiver)", "worker scales on bus/invoices (Data Owner)"]
    );
    let dapr = map_of(include_str!("../../../examples/dapr-services.yaml"), None);
    assert!(dapr.sentences().contains(&"frontend calls cart".to_owned()));
    assert_eq!(dapr.network, None);
}

#[test]
fn it_names_the_identity_that_reads_and_draws_every_identity_and_scope() {
    let account = |name| {
        format!(
            "/subscriptions/0/resourceGroups/rg/providers/Microsoft.Storage/storageAccounts/{name}/blobServices/default"
        )
    };
    let map = map_of(
        &format!(
            "stowplan: 1\nname: shop\nkeyVault: {{}}\nregistry: {{}}
identities:
  puller: {{}}
  reader: {{}}
  idle:
    grants: [{{ role: Reader, scope: {} }}, {{ role: Reader, scope: {} }}]
apps:
  api:
    identities: [puller, reader]
    configuration: {{ secrets: [{{ name: a, keyVaultUrl: '${{{{ keyVault.uri }}}}secrets/a', identity: reader }}] }}
    {TEMPLATE}
  web:
    template: {{ containers: [{{ name: main, image: '${{{{ registry.loginServer }}}}/web:1' }}] }}",
            account("stone"),
            account("sttwo")
        ),
        None,
    );
    assert_eq!(
        map.sentences(),
        [
            "api reads secrets of Key Vault (Secrets User, as reader)",
            "web pulls from Registry (AcrPull)",
            "idle has a role on stone (Reader)",
            "idle has a role on sttwo (Reader)"
        ]
    );
    assert_eq!(
        [&map.spots[0].identities[..], &map.spots[1].identities[..]].concat(),
        ["puller", "reader", "own identity"]
    );
}

#[test]
fn it_follows_the_stage() {
    let text = include_str!("../../../tests/fixtures/private-by-stage.yaml");
    let titles = |stage, test: fn(&stowplan_core::map::Spot) -> bool| -> Vec<String> {
        map_of(text, Some(stage)).spots.into_iter().filter(test).map(|spot| spot.title).collect()
    };
    assert_eq!(titles("dev", |spot| spot.is_off), ["cache", "audit", "events"]);
    assert_eq!(titles("dev", |spot| spot.has_endpoint), ["files"]);
    assert_eq!(
        titles("production", |spot| spot.has_endpoint),
        ["Registry", "Key Vault", "db", "files", "bus", "cache"]
    );
    let off = format!(
        "apps:\n  web:\n    enabled: false\n    configuration: {{ ingress: {{ external: true }} }}\n    {TEMPLATE}"
    );
    assert_eq!(map_of(&off, None).sentences(), [""; 0]);
}

/// Left, top, right and bottom of each text and of each box's outline, with the text.
fn areas(element: &Element, found: &mut Vec<([i64; 4], String)>) {
    let number = |name| element.attributes.iter().find(|(own, _)| *own == name).unwrap().1.parse::<i64>().unwrap();
    let is_centred = element.attributes.iter().any(|(name, _)| *name == "text-anchor");
    if element.tag == "text" && !element.text.is_empty() && !is_centred {
        let (x, y, size) = (number("x"), number("y"), number("font-size"));
        found
            .push(([x, y - size + 2, x + element.text.chars().count() as i64 * size / 2, y + 2], element.text.clone()));
    }
    element.children.iter().for_each(|child| areas(child, found));
}

#[test]
fn at_32_workloads_with_like_names_no_words_meet_or_are_cut() {
    let mut text = "stowplan: 1\nname: shop\nservices:
  db: { type: postgres, private: true }
  bus: { type: serviceBus, queues: [orders] }
  '<b>&': { type: redis }\napps:\n"
        .to_owned();
    for number in 0..32 {
        let uses = ["{ db: write }", "{ db: write, bus: { scaleOn: orders } }", "{}"][number % 3];
        let env = format!(
            "[{{ name: NEXT, value: '${{{{ apps.customer-portal-frontend-{}.url }}}}' }}]",
            (number * 7 + 3) % 32
        );
        text += &format!(
            "  customer-portal-frontend-{number}:\n    uses: {uses}\n    configuration: {{ ingress: {{ external: {}, targetPort: 80 }} }}
    template: {{ containers: [{{ name: main, image: 'nginx:1', env: {env} }}] }}\n",
            number % 4 == 0
        );
    }
    let map = map_of(&text, None);
    assert_eq!(map.spots.iter().find(|spot| spot.title == "<b>&").unwrap().findings, Some((Severity::Error, 1)));
    let drawing = map.draw();
    let mut texts = Vec::new();
    drawing.elements.iter().for_each(|element| areas(element, &mut texts));
    assert!(texts.len() > 150);
    for (at, ([left, top, right, bottom], words)) in texts.iter().enumerate() {
        assert!(*right <= drawing.width && *bottom <= drawing.height, "{words}");
        for (other, others) in &texts[at + 1..] {
            assert!(
                *right <= other[0] || other[2] <= *left || *bottom <= other[1] || other[3] <= *top,
                "{words} meets {others}"
            );
        }
    }
    assert!((0..32).all(|number| texts.iter().any(|(_, words)| *words == format!("frontend-{number}"))));
    assert!(drawing.to_svg().contains("&lt;b&gt;&amp;") && !drawing.to_svg().contains("<b>"));
}

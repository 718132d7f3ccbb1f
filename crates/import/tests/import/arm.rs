use crate::support::*;

#[test]
fn parameters_variables_and_functions() {
    let sections = r#""parameters": { "Host": { "type": "String", "defaultValue": "db" } },
        "variables": { "url": "[concat('tcp://', parameters('host'))]" },"#;
    for (value, expected) in [
        ("[variables('URL')]", "tcp://${{ inputs.host }}"),
        ("[format('{0}:{1}', parameters('Host'), add(1, 2))]", "${{ inputs.host }}:3"),
        ("[if(not(empty(createObject('a', 1))), 'it''s', 'no')]", "it's"),
        ("[[not an expression]", "[not an expression]"),
        ("[1] is text", "[1] is text"),
    ] {
        x_is(&[("main.json", &arm_x(sections, value))], expected);
    }
}

#[test]
fn comments_tabs_and_slashes_in_strings() {
    x_is(&[("main.json", &format!("// top\n{}", arm_x("/* a\n b */\t", "http://a/*b*/")))], "http://a/*b*/");
}

#[test]
fn ids_and_references_find_their_resources() {
    let identity = r#"{ "type": "Microsoft.ManagedIdentity/userAssignedIdentities", "name": "id-shop" }"#;
    let env = r#""env": [{ "name": "X", "value": "[reference(resourceId('Microsoft.ManagedIdentity/userAssignedIdentities', 'id-shop')).clientId]" }],"#;
    let text = arm_template("", &format!("{identity}, {}", arm_app("api", env, "")));
    x_is(&[("main.json", &text)], "${{ identities.shop.clientId }}");
}

#[test]
fn copies_of_resources_and_properties() {
    let env = r#""copy": [{ "name": "env", "count": 2, "input": { "name": "[concat('V', copyIndex('env', 1))]", "value": "a" } }],"#;
    let text =
        arm_template("", &arm_app("[concat('shard-', copyIndex())]", env, r#""copy": { "name": "c", "count": 2 },"#));
    imports_as(
        &[("main.json", &text)],
        "apps: { shard-0: {}, shard-1: { template: { containers: [{ env: [{ name: V1 }, { name: V2 }] }] } } }",
    );
}

#[test]
fn nested_deployments_take_arguments_and_give_outputs() {
    let nested = r#"{ "type": "Microsoft.Resources/deployments", "name": "names", "properties": {
        "expressionEvaluationOptions": { "scope": "inner" }, "parameters": { "part": { "value": "a" } },
        "template": { "parameters": { "part": { "type": "string" } }, "resources": [],
          "outputs": { "whole": { "value": "[concat(parameters('part'), 'b')]" } } } } }"#;
    let env = r#""env": [{ "name": "X", "value": "[reference('names').outputs.whole.value]" }],"#;
    x_is(&[("main.json", &arm_template("", &format!("{nested}, {}", arm_app("api", env, ""))))], "ab");
}

#[test]
fn the_kind_that_every_app_has_is_noise() {
    for kind in ["containerapps", "containerapp"] {
        let text =
            arm_template("", &arm_app("api", "", &format!(r#""kind": "{kind}", "identity": {{ "type": "None" }},"#)));
        imports_as(&[("main.json", &text)], "apps: { api: { kind: ~, identities: ~ } }");
    }
}

#[test]
fn a_template_compiled_from_the_bicep_beside_it_is_no_root() {
    let imported = x_is(&[("main.bicep", &bicep_x("", "'new'")), ("main.json", &arm_x("", "old"))], "new");
    assert_eq!(imported.roots, [("main.bicep".to_owned(), true)]);
}

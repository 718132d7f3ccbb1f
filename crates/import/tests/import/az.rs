use crate::support::*;

#[test]
fn each_style_of_placeholder_becomes_an_input() {
    for mark in [
        "${IMAGE_TAG}",
        "$IMAGE_TAG",
        "$(imageTag)",
        "${{ imageTag }}",
        "#{imageTag}#",
        "#{imageTag}",
        "__IMAGE_TAG__",
        "<image-tag>",
        "{image-tag}",
        "{{ IMAGE_TAG }}",
        "{{ .Values.imageTag }}",
    ] {
        imports_as(
            &[("app.yaml", &az_app(&format!("image: nginx:{mark}"), ""))],
            "apps: { api: { template: { containers: [{ image: 'nginx:${{ inputs.imageTag }}' }] } } }",
        );
    }
}

#[test]
fn placeholders_that_are_not_yaml() {
    for (image, expected) in [
        ("{{ .Env.REGISTRY }}/a:1", "${{ inputs.registry }}/a:1"),
        ("{registry}/a:{tag}", "${{ inputs.registry }}/a:${{ inputs.tag }}"),
        ("{image}", "${{ inputs.image }}"),
        ("IMAGE_NAME", "${{ inputs.imageName }}"),
    ] {
        imports_as(
            &[("app.yaml", &az_app(&format!("image: {image}"), ""))],
            &format!("apps: {{ api: {{ template: {{ containers: [{{ image: '{expected}' }}] }} }} }}"),
        );
    }
}

#[test]
fn a_template_keeps_the_braces_that_are_meant_for_the_app() {
    let container = "image: {{ .Image | quote }}
        args: ['awk {print}', 'echo ${HOME}']
        env:
          - name: ROUTE
            value: /orders/{id}
          - name: DB
            value: db{{ .DB }}";
    imports_as(
        &[("app.yaml", &az_app(container, ""))],
        "apps: { api: { template: { containers: [{
           image: '${{ inputs.image }}',
           args: ['awk {print}', 'echo ${HOME}'],
           env: [{ value: '/orders/{id}' }, { value: 'db${{ inputs.db }}' }] }] } } }",
    );
}

#[test]
fn capitals_are_placeholders_for_numbers_and_for_the_apps_own_name() {
    let app = az_app("image: a:1\n        env: [{ name: DB_NAME, value: a }]", "ingress: { targetPort: APP_PORT }");
    imports_as(
        &[("api.yaml", &app.replace("name: api", "name: APP_NAME"))],
        "apps: { api: {
           name: '${{ inputs.appName }}',
           configuration: { ingress: { targetPort: '${{ inputs.appPort }}' } },
           template: { containers: [{ env: [{ name: DB_NAME }] }] } } }",
    );
}

#[test]
fn an_app_of_the_retired_type_is_carried() {
    let app = format!("type: Microsoft.Web/containerApps\nkind: containerapp\n{}", az_app("image: a:1", ""));
    imports_as(&[("app.yaml", &app.replace("environmentId", "kubeEnvironmentId"))], "apps: { api: {} }");
}

#[test]
fn text_that_only_resembles_a_placeholder_stays() {
    for text in ["Logging__LEVEL__Default", "<b>bold</b>", "{message}", "costs $5", "PRODUCTION"] {
        x_is(&[("app.yaml", &az_app(&format!("image: a:1\n        env: [{{ name: X, value: '{text}' }}]"), ""))], text);
    }
    imports_as(
        &[("app.yaml", &az_app("image: a:1\n        args: ['echo $HOME ${PORT}']", ""))],
        "{ inputs: ~, apps: { api: { template: { containers: [{ args: ['echo $HOME ${PORT}'] }] } } } }",
    );
}

#[test]
fn what_show_prints_reads_like_a_clean_file() {
    let clean = az_app(
        "image: a:1\n        probes: [{ type: Liveness, tcpSocket: { port: 80 } }]",
        "activeRevisionsMode: Single, ingress: { external: true, targetPort: 80 }",
    );
    let printed = format!(
        "name: api
type: Microsoft.App/containerapps
identity: {{ type: None }}
systemData: {{ createdBy: someone }}
properties:
  environmentId: {ENVIRONMENT_ID}
  managedEnvironmentId: {ENVIRONMENT_ID}
  provisioningState: Succeeded
  outboundIpAddresses: [192.0.2.1]
  workloadProfileName: null
  configuration:
    activeRevisionsMode: single
    secrets: null
    dapr: null
    maxInactiveRevisions: 100
    ingress: {{ external: True, targetPort: 80, exposedPort: 0, fqdn: a.example, transport: Auto, stickySessions: {{ affinity: none }} }}
  template:
    revisionSuffix: spent
    volumes: []
    containers:
      - {{ image: 'a:1', name: main, imageType: ContainerImage, probes: [{{ type: liveness, tcpSocket: {{ port: 80 }} }}] }}
"
    );
    let imported = import(&[("app.yaml", &printed)]);
    assert_eq!(imported.definition.to_yaml(), import(&[("app.yaml", &clean)]).definition.to_yaml());
    reports(&imported.report, &["app.yaml:18:", "revision suffix"]);
}

#[test]
fn a_list_of_resources_and_several_documents() {
    let app = |name: &str| {
        format!(r#"{{ "name": "{name}", "template": {{ "containers": [{{ "name": "a", "image": "a:1" }}] }} }}"#)
    };
    imports_as(&[("apps.json", &format!("[{}, {}]", app("web"), app("api")))], "apps: { web: {}, api: {} }");
    imports_as(&[("apps.yaml", &format!("{}\n---\n{}", app("web"), app("api")))], "apps: { web: {}, api: {} }");
}

#[test]
fn a_job_is_told_by_its_trigger() {
    let text = az_app(
        "image: a:1",
        "triggerType: schedule, replicaTimeout: 60, scheduleTriggerConfig: { cronExpression: '0 3 * * *' }",
    );
    imports_as(&[("job.yaml", &text)], "{ apps: ~, jobs: { api: { configuration: { triggerType: Schedule } } } }");
}

#[test]
fn an_update_may_leave_out_containers_and_secrets() {
    let text = "properties:
  template:
    scale:
      rules:
        - { name: busy, http: { metadata: { concurrentRequests: '5' } } }
        - name: queue
          azureQueue: { queueName: orders, queueLength: 5, auth: [{ secretRef: storage, triggerParameter: connection }] }";
    let files = [("scale.yaml", text)];
    changes_into(
        &files,
        "apps: { scale: { configuration: { secrets: [{ name: storage, value: '${{ inputs.storage }}' }] } } }",
    );
    reports(&check(&files), &["scale.yaml:7: warning[az-secrets-undeclared]", "only update"]);
}

#[test]
fn a_secret_that_a_declared_list_lacks_is_an_error() {
    let text = az_app("image: a:1\n        env: [{ name: X, secretRef: other }]", "secrets: [{ name: one }]");
    reports(&check(&[("app.yaml", &text)]), &["app.yaml:9: error[secret-ref-undefined]"]);
}

#[test]
fn a_key_given_twice_is_refused_at_its_line() {
    refuses(&[("app.yaml", &az_app("image: a:1\n        image: a:2", ""))], &["app.yaml:9:", "also on line 8"]);
}

#[test]
fn what_azure_printed_has_no_placeholders_until_a_pipeline_gets_it() {
    let printed =
        az_app("image: a:1\n        env: [{ name: X, value: '${APP_ROOT}' }]", "") + "  provisioningState: Succeeded\n";
    x_is(&[("app.yaml", &printed)], "${APP_ROOT}");
    x_is(&[("app.yaml", &printed.replace("a:1", "a:${TAG}"))], "${{ inputs.appRoot }}");
}

#[test]
fn marks_that_are_meant_for_the_app_stay() {
    let app =
        az_app("image: a:1\n        args: ['<html>']\n        env: [{ name: X, value: $(CONTAINER_APP_NAME) }]", "");
    imports_as(&[("app.yaml", &app)], "inputs: ~");
}

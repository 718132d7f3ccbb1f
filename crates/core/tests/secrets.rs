//! What is taken for a secret, what is not, and that none is kept or quoted.

use stowplan_core::secrets::{is_credential, redact_text};
use stowplan_core::{Definition, Options};

const SECRET: &str = "Zq9hunter2";

fn parse(text: &str) -> Definition {
    Definition::parse("stowplan.yaml", text).unwrap()
}

#[test]
fn a_name_is_read_by_its_words() {
    let secret = "DB_PASSWORD_PROD PASSWORD_ADMIN DB_PW db_pass DBPASS KEYSTORE_PASSPHRASE SECRET_KEY_BASE \
                  KAFKA_CLIENT_PASSWORDS AZURE_OPENAI_KEY Db__Password githubToken API_TOKEN_V2 \
                  JWT_SECRET_OLD STRIPE_SECRET_LIVE API_KEY_PRIMARY";
    for name in secret.split_whitespace() {
        assert!(is_credential(name, SECRET), "{name}");
    }
    let plain = "PASSWORD_FILE PASSWORD_MIN_LENGTH TOKEN_URL PARTITION_KEY BYPASS_CACHE COMPASS_MODE SECRET_NAME PWD_DIR \
         PASSWORD_MIN PASSWORD_SALT_ROUNDS PASSWORD_HASHER POSTGRES_PASSWORD_ENCRYPTION TOKEN_BUCKET";
    for name in plain.split_whitespace() {
        assert!(!is_credential(name, "tenant"), "{name}");
    }
}

#[test]
fn a_password_is_found_by_its_position_or_shape() {
    for value in [
        "app:@@tcp(mysql:3306)/app",
        "host=db user=app password=@ dbname=app",
        "-Dspring.datasource.password=@",
        "jdbc:oracle:thin:scott/@@db:1521/x",
        "Driver={x};Server=s;Uid=u; Pwd=@",
        "Server=s;User Id=u;Password = @;",
        "postgres://u:ab/@@db/x",
        "redis-server --appendonly yes --requirepass @",
        "mysql -uroot -p@ shop",
        r#"{"user":"app","password":"@"}"#,
        "Authorization=Bearer @abcdefgh",
        "SG.@abcdefghij.klmnopqrst",
    ] {
        assert!(is_credential("SETTING", &value.replacen('@', SECRET, 1)), "{value}");
    }
    for value in [
        "https://shop.example:8443/a@b",
        "postgres://u:$(DB)@db/x",
        "PWD=/srv run",
        "password=false",
        "mysql -h db -P3306 shop",
        "run --token $K8S_TOKEN",
    ] {
        assert!(!is_credential("SETTING", value), "{value}");
    }
}

/// A project with `top` among its own settings, and `secret` as the one secret of its app.
fn project(top: &str, secret: &str) -> String {
    let app = format!(
        "  web:\n    configuration:\n      secrets:\n        - {secret}\n    template: {{ containers: [{{ name: c, image: 'a/b:1' }}] }}"
    );
    format!("stowplan: 1\nname: shop\n{top}\napps:\n{app}\n").replace('@', SECRET)
}

#[test]
fn a_secret_beside_a_slip_is_neither_quoted_nor_kept() {
    let by_input = "{ name: db, value: '${{ inputs.db }}' }";
    for text in [
        project("x-pw: &pw @", "{ name: db, value: *pw }"),
        project("", "{ name: db, value: Ab3,@ }"),
        project("", "{ name: db, value:@ }"),
        project("inputs: { db: { secret: @ } }", by_input),
        project("stages: { dev: { inputs: { pw: @ } } }", by_input),
        project("inputs: { db: { secret: true, value: @ } }", by_input),
        project("inputs: { db: { secret: true } }\nstages: { dev: { db: @ } }", by_input),
        project("inputs: { db: { secret: true } }", "{ name: db, value: '${{ inputs.db }} @' }"),
    ] {
        let definition = parse(&text);
        let findings = definition.check(&Options::default());
        let findings: String = findings.iter().map(|it| format!("{} {}", it.path, it.message)).collect();
        assert!(!findings.is_empty() && !findings.contains(SECRET), "{findings}");
        assert!(!definition.to_yaml().contains(SECRET), "{text}");
    }
}

#[test]
fn what_is_no_secret_survives_a_slip() {
    let text = project("", "{ name: db, keyVaultUri: 'https://kv.vault.azure.net/secrets/db', identity: system }");
    let too_high = text.replace("    configuration:\n      secrets:\n        -", "    secrets:\n      -");
    for text in [text, too_high] {
        assert_eq!(parse(&parse(&text).to_yaml()), parse(&text));
    }
}

#[test]
fn text_that_cannot_be_parsed_loses_its_secrets_and_nothing_else() {
    let last_read = parse(&project("inputs: { db: { secret: true } }", "{ name: db }")).document;
    for (top, secret) in [
        ("tags: { a: b", "{ name: db, value: @ }"),
        ("tags: { a: b", "name: db\n          value: @, with a comma"),
        ("tags: { a: b", "name: db\n          value: |\n            @"),
        ("stages: { dev: { inputs: { db: @ }", "{ name: db }"),
        ("inputs: { other: { secret: true, default: @ }", "{ name: db }"),
        ("", "{ name: db, value: \"@"),
        ("", "name: db\n          value: {@"),
        ("stages: { dev: { inputs: { pw: @ }", "{ name: db }"),
        ("tags: { a: b", "{ name: db }\n        # - { name: old, value: @ }"),
        ("", "name: db\n          value: [x]@"),
        ("", "{ name: other }\n- { name: db, value: @ }"),
        ("", "{ name: other }\n- name: db\nvalue: @"),
        ("", "{ name: db, value: \"ab\"@\" }"),
        ("tags: { a: b", "{ name: db, value: '${{ inputs.db }} @' }"),
        ("tags: { a: b", "name: db\n          value: |\n            @:x\n            ab{@"),
        ("", "{ name: other }\nx: { a: b\n        - { name: db, value: @ }"),
    ] {
        let text = project(top, secret);
        let kept = redact_text(&text, &last_read);
        assert!(!kept.contains(SECRET) && kept.contains("name: db") && kept.contains("a/b:1"), "{kept}");
        assert_eq!(kept.lines().count(), text.lines().count());
    }
    let harmless = project("tags: { team: shop, owner: annaa # é", "{ name: db, value: '${{ inputs.db }}' }");
    assert_eq!(redact_text(&harmless, &last_read), harmless);
}

#[test]
fn a_wrong_indent_or_a_component_named_secrets_loses_nothing() {
    let text = "stowplan: 1
environment:
  daprComponents:
    secrets:
      componentType: secretstores.azure.keyvault
      scopes:
        - web
      metadata:
        - { name: vaultName, value: kv-shop }
apps:
  web:
    configuration:
      secrets:
        - { name: db, value: '${{ inputs.db }}' }
    template:
      containers:
        - name: web
          image: a/b:1
          env:
            - { name: MODE, value: fast }
";
    let last_read = parse(text).document;
    for broken in [
        text.replace("      secrets:\n        -", "secrets:\n        -").replace("a/b:1", "just/typed:2"),
        text.replace("    template:", "         template:"),
        format!("{text}tags: {{"),
    ] {
        assert_eq!(redact_text(&broken, &last_read), broken);
    }
}

#[test]
fn a_scheme_before_a_secret_input_is_kept() {
    let text = project("inputs: { db: { secret: true } }", "{ name: db, value: 'Api-Key ${{ inputs.db }}' }");
    assert_eq!(parse(&parse(&text).to_yaml()), parse(&text));
}

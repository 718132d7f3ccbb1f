//! Definitions as people save them, and the limits on what is read.

use stowplan_core::document::{MAX_BYTES, MAX_DEPTH};
use stowplan_core::{Definition, Options, Target};

const WEB_APP: &str = include_str!("../../../examples/web-app.yaml");

fn parse(text: &str) -> Definition {
    Definition::parse("stowplan.yaml", text).unwrap()
}

fn refusal(text: &str) -> String {
    Definition::parse("stowplan.yaml", text).unwrap_err().to_string()
}

fn rules(text: &str) -> Vec<&'static str> {
    parse(text).check(&Options::default()).iter().filter(|it| it.is_error()).map(|it| it.rule).collect()
}

#[test]
fn every_example_is_written_back_as_it_was() {
    for entry in std::fs::read_dir("../../examples").unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let written = parse(&text).to_yaml();
        assert_eq!(written.replace('"', ""), text.replace('"', ""));
        assert_eq!(parse(&written), parse(&text));
    }
}

#[test]
fn a_file_from_windows_renders_the_same() {
    let saved = format!("\u{feff}{}", WEB_APP.replace('\n', "\r\n"));
    assert_eq!(parse(&saved).render(Target::Bicep, None).files, parse(WEB_APP).render(Target::Bicep, None).files);
}

#[test]
fn scalars_keep_their_spelling() {
    for value in ["1.10", "010", "yes", "no", "0x1F", "1e3", "12:30"] {
        let rendered = parse(&WEB_APP.replace("value: info", &format!("value: {value}"))).render(Target::Bicep, None);
        assert!(rendered.files.iter().any(|file| file.text.contains(&format!("'{value}'"))), "{value}");
    }
}

#[test]
fn a_bad_value_hides_no_other_finding() {
    let text = WEB_APP.replace("targetPort: 80", "targetPort: 80a").replace("minReplicas: 1", "minReplicas: 11");
    assert_eq!(rules(&text).len(), 2, "{:?}", rules(&text));
}

#[test]
fn what_cannot_be_read_is_refused_with_its_line() {
    assert!(refusal("a: 1\nb: [1, 2\n").starts_with("stowplan.yaml:"));
    assert!(refusal("a: 1\nb: 2\na: 3\n").starts_with("stowplan.yaml:3"));
    assert!(refusal("a:\n\tb: 1\n").starts_with("stowplan.yaml:2"));
}

#[test]
fn what_came_along_with_pasted_text_is_named() {
    assert!(refusal(&format!("```yaml\n{WEB_APP}```\n")).contains("Markdown"));
    assert!(refusal(&WEB_APP.replace("name: shop", "name:\u{a0}shop")).contains("no-break space"));
}

#[test]
fn nesting_is_limited() {
    let nested = |depth: usize| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    parse(&nested(MAX_DEPTH));
    assert!(refusal(&nested(MAX_DEPTH + 1)).contains("64"));
    assert!(refusal(&nested(100_000)).contains("64"));
}

#[test]
fn size_is_limited() {
    let padded = |size: usize| format!("{WEB_APP}#{}", "x".repeat(size - WEB_APP.len() - 1));
    assert_eq!(rules(&padded(MAX_BYTES)), [""; 0]);
    assert!(refusal(&padded(MAX_BYTES + 1)).contains("8 MB"));
}

#[test]
fn aliases_cannot_multiply_without_bound() {
    let level = |at: usize| format!("a{at}: &a{at} [{}]\n", vec![format!("*a{}", at - 1); 10].join(", "));
    let bomb = |levels: usize| "a0: &a0 x\n".to_owned() + &(1..=levels).map(level).collect::<String>();
    parse(&bomb(4));
    assert!(refusal(&bomb(30)).contains("Aliases expand"));
}

#[test]
fn workloads_are_limited() {
    let job = |at| {
        format!(
            "  j{at}: {{ configuration: {{ triggerType: Manual, replicaTimeout: 60 }}, template: {{ containers: [{{ name: c1, image: 'a:1' }}] }} }}\n"
        )
    };
    let project =
        |count: usize| "stowplan: 1\nname: big\njobs:\n".to_owned() + &(0..count).map(job).collect::<String>();
    assert_eq!(rules(&project(1000)), [""; 0]);
    assert_eq!(rules(&project(1001)).len(), 1);
}

#[test]
fn no_key_leads_a_file_out_of_its_folder() {
    for key in ["../up", "/etc/x", "a/b", "a\\b", "..", "C:x", "con\0"] {
        let quoted = stowplan_core::document::quote_json(key);
        for text in
            [WEB_APP.replace("  web:\n", &format!("  {quoted}:\n")), format!("{WEB_APP}stages:\n  {quoted}: {{}}\n")]
        {
            for target in Target::ALL {
                let rendered = parse(&text).render(*target, None);
                assert!(rendered.files.is_empty(), "{key} in {target}");
            }
        }
    }
}

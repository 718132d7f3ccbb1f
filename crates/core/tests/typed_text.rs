//! Edits of a definition's text, and help for whoever types it.

use stowplan_core::document::{self, Edit, Node, Path};
use stowplan_core::editing::text::{Typed, complete};
use stowplan_core::outline::rewritten;
use stowplan_core::{Definition, Options, Policy, TextEdit};

const STYLED: &str = r#"# The shop, as someone typed it.
---
stowplan:   1
name: 'shop'   # é 🙂
inputs:
    tag: {default: "1.10",  description: The tag }
    note:
        default: |
            two
            lines

        description: >-
            folded
stages: {}
tags:
apps:
    # The front.
    web: &base
        identities: [ a ,b ]
        configuration:
            ingress: {
                external: true, # open
                targetPort: 80,
            }
        template:
            containers:
            -   name: web
                # Pinned.
                image: "nginx:${{ inputs.tag }}"

                args:
                - one # first
                -
                    two
                env: &vars
                    - { name: A, value: 'it''s' }
                    - name: B
                      value: b

    api:
        <<: *base # must match web
        identities: []
sharedEnv: {common: *vars}"#;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn edit(&mut self, document: &Node) -> Edit {
        let mut paths = Vec::new();
        document.walk(&Path::root(), &mut |path, _| paths.push(path.clone()));
        let path = paths[1 + self.below(paths.len() - 1)].clone();
        let values =
            ["x", "'a: b # c'", "5", "''", "\"a\\nb\"", "[p, 'q, r']", "{}", "k: { l: [1] }\nm: 🙂", "- n: 1\n  o: 2"];
        let value = document::read("", values[self.below(values.len())]).unwrap();
        match (self.below(6), document.at(&path).unwrap()) {
            (0, _) => Edit::Remove(path),
            (1, _) => Edit::Move(path, self.below(3)),
            (2, _) => Edit::RenameKey(path, format!("new key {}", self.below(99))),
            (3 | 4, node) if node.is_list() => Edit::Push(path, value),
            (3 | 4, node) if node.is_map() => Edit::Set(path.key(format!("added{}", self.below(99))), value),
            _ => Edit::Set(path, value),
        }
    }
}

/// An alias cannot outlive its anchor, or come before it.
fn may_take_anchor(edit: &Edit) -> bool {
    let path = edit.path().to_string();
    let is_above = "apps.web.template.containers[0].env".starts_with(&path);
    let is_beside = matches!(edit, Edit::Move(..)) && path.matches('.').count() < 2;
    is_above || is_beside || path.starts_with("apps.api") || path.starts_with("sharedEnv")
}

#[test]
fn random_edits_reach_the_text_and_leave_other_sections_as_they_were() {
    let json = "{\n  \"stowplan\": 1,\n  \"a\": {\"b\": [1, 2], \"c\": {}},\n  \"d\": [\n    {\n      \"e\": \"f\"\n    },\n    3\n  ],\n  \"g\": 1\n}";
    let windows = format!("\u{feff}{}\r\n", STYLED.replace('\n', "\r\n"));
    for (seed, start) in
        [STYLED, &windows, json, include_str!("../../../examples/web-postgres.yaml")].repeat(150).iter().enumerate()
    {
        let (mut random, mut text) = (Random(seed as u64), start.to_string());
        for _ in 0..3 {
            let present = document::read("", &text).unwrap();
            let (edit, mut wanted) = (random.edit(&present), present.clone());
            wanted.apply(std::slice::from_ref(&edit));
            let Some(next) = rewritten(&text, &present, &wanted) else {
                assert!(may_take_anchor(&edit), "seed {seed}: {edit:?} in\n{text}");
                break;
            };
            assert_eq!(document::read("", &next).unwrap(), wanted);
            let section = edit.path().steps()[0].key().unwrap();
            let line_of = |key: &str| present.get(key).unwrap().origin.as_ref().unwrap().line as usize;
            // The comments right above a section go with it.
            let above =
                present.entries().iter().map(|(key, _)| line_of(key)).filter(|line| *line < line_of(section)).max();
            if !matches!(edit, Edit::Move(..)) && *start != json {
                let head: String = text.split_inclusive('\n').take(above.unwrap_or(0)).collect();
                assert!(next.starts_with(&head), "seed {seed}: {edit:?} gives\n{next}");
            }
            assert!(!start.contains('\r') || !next.replace("\r\n", "").contains('\n'), "seed {seed}");
            text = next;
        }
    }
}

#[test]
fn an_edit_keeps_the_quotes_and_comments_around_it() {
    let present = document::read("", STYLED).unwrap();
    let mut wanted = present.clone();
    let tag = Path::root().key("inputs").key("tag");
    wanted.apply(&[
        Edit::Set(Path::root().key("name"), Node::text("it's")),
        Edit::Set(tag.key("secret"), Node::bare(true)),
    ]);
    let expected = STYLED.replace("'shop'", "'it''s'").replace("The tag }", "The tag, secret: true }");
    assert_eq!(rewritten(STYLED, &present, &wanted).unwrap(), expected);
}

const SHOP: &str = r#"stowplan: 1
name: shop
inputs:
  tag: { default: "1" }
  key: { secret: true }
services:
  bus: { type: serviceBus, queues: [orders] }
apps:
  web:
    uses:
      bus: send
    configuration:
      secrets:
        - { name: api-key, value: "${{ inputs.key }}" }
      ingress:
        targetPort: 80
    template:
      containers:
        - name: web
          image: "🙂:${{ inputs.tag }}"
          env:
            - { name: KEY, secretRef: api-key }
"#;

/// `SHOP` with a replacement in which `|` is the cursor. It is tried as it is, and with a broken line above and below.
fn with_cursor(old: &str, new: &str) -> Vec<(String, u32, u32)> {
    assert!(SHOP.contains(old), "{old}");
    let text = SHOP.replacen(old, new, 1);
    let texts = [text.replace("name: shop", "name: \"shop"), format!("{text}  tags [oops\n"), text];
    let split = |text: &String| {
        let before = text.split('|').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        (text.replace('|', ""), before.matches('\n').count() as u32 + 1, column as u32)
    };
    texts.iter().map(split).collect()
}

#[test]
fn completion_offers_keys_values_references_and_secret_names() {
    for (old, new, wanted, unwanted) in [
        ("targetPort: 80", "targetPort: 80\n        ext|", "external: ", "targetPort: "),
        ("targetPort: 80", "|\n        targetPort: 80", "transport: ", "name: "),
        ("targetPort: 80", "transport: |", "http2", "external: "),
        ("targetPort: 80", "external: t|", "true", "http2"),
        ("secretRef: api-key }", "secretRef: |", "api-key", "KEY"),
        ("secretRef: api-key }", "|", "secretRef: ", "name: "),
        ("inputs.tag }}\"", "inp|", "inputs.tag }}", "inputs.key }}"),
        ("inputs.key }}", "| }}", "inputs.key", "inputs.key }}"),
        ("bus: send", "bus: |", "receive", "write"),
        ("bus: send", "|", "bus: ", "web: "),
        ("queues: [orders]", "top|", "topics: ", "databases: "),
    ] {
        for (text, line, column) in with_cursor(old, new) {
            let suggestions = complete(&text, line, column).map_or(Vec::new(), |it| it.suggestions);
            let texts: Vec<_> = suggestions.iter().map(|it| it.text.as_str()).collect();
            assert!(texts.contains(&wanted) && !texts.contains(&unwanted), "{texts:?} in\n{text}");
        }
    }
}

#[test]
fn a_name_leads_to_its_declaration_and_is_renamed_everywhere() {
    for (old, new, declared, name) in [
        ("inputs.tag", "inputs.t|ag", (4, 3), "tag"),
        ("secretRef: api-key", "secretRef: api|-key", (14, 19), "api-key"),
        ("bus: send", "b|us: send", (7, 3), "bus"),
    ] {
        for (text, line, column) in with_cursor(old, new) {
            let typed = Typed::read("", &text).unwrap();
            let start = typed.declaration(line, column).unwrap().start;
            assert_eq!((start.line, start.column), declared);
            let Ok(edits) = typed.rename(line, column, "other") else {
                assert!(text.contains("tags [oops") && name == "tag", "{text}");
                continue;
            };
            let expected = text.replace("tags", "TAGS").replace(name, "other").replace("TAGS", "tags");
            let expected =
                expected.replace("[orders] }", if name == "bus" { "[orders], movedFrom: bus }" } else { "[orders] }" });
            let mut lines: Vec<_> = text.lines().map(|line| line.chars().collect::<Vec<_>>()).collect();
            for TextEdit { start, end, text, .. } in edits.iter().rev() {
                lines[start.line as usize - 1].splice(start.column as usize - 1..end.column as usize - 1, text.chars());
            }
            assert_eq!(lines.iter().map(|line| String::from_iter(line) + "\n").collect::<String>(), expected);
        }
    }
    assert_eq!(Typed::read("", SHOP).unwrap().rename(4, 3, "key").unwrap_err(), "The name `key` is taken.");
}

#[test]
fn a_broken_line_hides_no_other_finding_and_causes_none() {
    let text = SHOP.replace("🙂", "nginx").replace("targetPort: 80", "targetPort: 80a");
    let rules = |text: &str| -> Vec<_> {
        Typed::read("", text).unwrap().check(&Options::default(), &|_, _| false).iter().map(|it| it.rule).collect()
    };
    let whole = rules(&text);
    for (number, line) in text.lines().enumerate().filter(|(_, line)| !line.ends_with(':') && !line.contains("80a")) {
        for broken in [line.replacen(": ", " ", 1) + " ]: {", line.trim_end_matches(['}', '"']).to_owned()] {
            let found = rules(&text.replacen(line, &broken, 1));
            assert!(found.iter().all(|rule| whole.contains(rule)), "line {}: {broken}: {found:?}", number + 1);
            assert!(line.contains("stowplan") || found.contains(&"value-type"), "{broken}: {found:?} {whole:?}");
        }
    }
}

#[test]
fn any_text_and_any_cursor_give_an_answer() {
    let mut random = Random(7);
    for _ in 0..300 {
        let mut letters: Vec<_> = [SHOP, STYLED][random.below(2)].chars().collect();
        for _ in 0..random.below(4) {
            let (at, marks) =
                (random.below(letters.len() - 9), ['"', '{', ']', ':', '\n', '-', '🙂', '\r', '&', '?', '|', '\t']);
            letters.splice(at..at + random.below(9), [marks[random.below(marks.len())]]);
        }
        let (text, line, column) = (String::from_iter(letters), random.below(30) as u32, random.below(40) as u32);
        let found = complete(&text, line, column);
        assert!(found.is_none_or(|it| it.range.start.line == line));
        if let Ok(typed) = Typed::read("", &text) {
            typed.check(&Options::default(), &|_, _| true);
            let _ = (typed.help(line, column), typed.declaration(line, column), typed.rename(line, column, "x"));
        }
    }
}

#[test]
fn a_comment_silences_one_rule_at_its_line_but_no_policy() {
    let text = "stowplan: 1\nname: shop\napps:\n  web:\n    configuration: { ingress: { targetPort: 80 } }\n    template:\n      containers:\n        - name: web\n          image: nginx\n          resources: { cpu: 0.5, memory: 2Gi }\n";
    let rules = |text: String, policy: &str| -> Vec<_> {
        let mut options = Options::default();
        options.policy = Some(Policy::parse("", &format!("stowplanPolicy: 1\n{policy}")).unwrap().into());
        Definition::parse("a.yaml", &text).unwrap().check(&options).iter().map(|it| it.rule).collect()
    };
    let beside = |comment: &str| text.replace("2Gi }", &format!("2Gi }} # stowplan-ignore {comment}"));
    let (rule, unused) = (rules(text.to_owned(), "")[0], "silence-unused");
    assert_eq!(rules(beside(&format!("{rule}: a demo")), ""), [""; 0]);
    assert_eq!(
        rules(text.replace("resources", &format!("# stowplan-ignore {rule}: a demo\n          resources")), ""),
        [""; 0]
    );
    assert_eq!(rules(text.replace("shop", &format!("shop # stowplan-ignore {rule}: a demo")), ""), [unused, rule]);
    assert_eq!(rules(beside(rule), ""), [rule, unused]);
    assert_eq!(rules(beside(&format!("{rule}: a demo")), &format!("rules: {{ {rule}: error }}")), [rule, unused]);
}

//! Seeded journeys through forms, text, undo, stages, projects, reloads and two tabs, judged after every step.

use std::collections::BTreeMap;

use stowplan_core::azure::scalers::SCALERS;
use stowplan_core::azure::sizes::Size;
use stowplan_core::editing::traffic::Preset;
use stowplan_core::editing::{Question, Topic, gallery, scalers};
use stowplan_core::schema::Place;
use stowplan_core::{render, secrets};

use super::random_tests::{Random, any_action};
use super::test_support::*;
use super::*;
use crate::action::Destination;
use crate::version::Version;

const SECRET: &str = "Zq9hunter2";
/// Every kind of name that one part spells for another.
const LINKED: &str = "stowplan: 1
name: linked
location: westeurope
inputs:
  cpu: { default: 0.5 }
  memory: { default: 1Gi }
  share: { default: 10 }
  rest: { default: 90 }
  key: { secret: true }
stages:
  dev: {}
  prod: { inputs: { cpu: 2, memory: 4Gi, share: 30, rest: 70 } }
ignore: { traffic-unknown-revision: It is deployed., environment-mode-unnamed: Known., cloudastro-sends-differently: Known. }
environment:
  daprComponents:
    state: { componentType: state.in-memory, scopes: [api] }
apps:
  web:
    configuration:
      activeRevisionsMode: Multiple
      ingress:
        targetPort: 80
        traffic:
          - { revisionName: web--v1, weight: '${{ inputs.rest }}' }
          - { latestRevision: true, weight: '${{ inputs.share }}' }
      secrets:
        - { name: key, value: '${{ inputs.key }}' }
    template:
      containers:
        - name: main
          image: a.example/web:1
          resources: { cpu: '${{ inputs.cpu }}', memory: '${{ inputs.memory }}' }
          env: [{ name: API_URL, value: 'http://api' }, { name: KEY, secretRef: key }]
          volumeMounts: [{ volumeName: scratch, mountPath: /scratch }]
          probes: [{ type: Readiness, httpGet: { path: /ready, port: 80 } }]
      volumes: [{ name: scratch }]
      scale: { minReplicas: 1 }
  api:
    configuration: { ingress: { targetPort: 80 }, dapr: { enabled: true } }
    template:
      containers: [{ name: server, image: a.example/api:1 }]
      scale:
        minReplicas: 1
        rules: [{ name: cpu, custom: { type: cpu, metadata: { type: Utilization, value: '70', containerName: server } } }]
";

struct Journey {
    random: Random,
    profile: Rc<Profile>,
    tabs: [Rc<Tab>; 2],
    states: [State; 2],
    /// The tab in which the user is.
    at: usize,
    /// The tab that last wrote each project. The other may not have heard of that yet.
    last_writers: BTreeMap<String, usize>,
    /// How often each judgement had something to judge.
    judged: BTreeMap<&'static str, usize>,
}

fn outputs(state: &State) -> (String, Vec<String>) {
    (state.now().text(), render::preview(state.document(), state.target).into_iter().map(|file| file.text).collect())
}

fn paths_where(state: &State, is_wanted: impl Fn(&Place) -> bool) -> Vec<Path> {
    let mut paths = Vec::new();
    state
        .scope(state.document())
        .project()
        .walk(&mut |place| paths.extend(is_wanted(place).then(|| place.path.clone())));
    paths
}

fn has_shape(place: &Place, names: &[&str]) -> bool {
    place.kind.shape().is_some_and(|shape| names.contains(&shape.name))
}

impl Journey {
    fn new(seed: u64) -> Self {
        let profile = Rc::default();
        let tabs = [Tab::new(&profile), Tab::new(&profile)];
        tabs[0].load().reduce(Action::Open(Destination::Given(crate::version::Version::given(LINKED).unwrap())));
        let states = tabs.each_ref().map(Tab::load);
        Self {
            random: Random(seed * 7919),
            profile,
            tabs,
            states,
            at: 0,
            last_writers: BTreeMap::new(),
            judged: BTreeMap::new(),
        }
    }

    fn state(&mut self) -> &mut State {
        &mut self.states[self.at]
    }

    fn count(&mut self, judgement: &'static str) {
        *self.judged.entry(judgement).or_default() += 1;
    }

    fn pick_path(&mut self, is_wanted: impl Fn(&Place) -> bool) -> Option<Path> {
        let paths = paths_where(&self.states[self.at], is_wanted);
        self.random.pick(&paths).cloned()
    }

    fn step(&mut self) -> Option<()> {
        if !self.state().can_use_forms() && self.random.below(3) == 0 {
            let way_out = self.random.pick(&[Action::DiscardText, Action::Undo])?.clone();
            self.state().reduce(way_out);
        }
        match self.random.below(19) {
            0..=2 => {
                let action = any_action(&self.states[self.at], &mut self.random)?;
                self.edit(action);
            }
            3..=6 => self.rename_or_remove()?,
            7 | 8 => self.type_text()?,
            9 | 10 => self.set_in_one_stage()?,
            11 | 12 => self.switch_and_back()?,
            13 | 14 => self.state().reduce(Action::Undo),
            15 => {
                let stage = (*self.random.pick(&["", "dev", "prod"])?).to_owned();
                self.state().reduce(Action::SetStage(stage));
            }
            16 => self.open_another()?,
            17 => self.reload(),
            _ => self.type_secret()?,
        }
        Some(())
    }

    /// Undo restores the text and the output exactly, and redo what the edit made.
    fn edit(&mut self, action: Action) {
        let is_edit = matches!(action, Action::Change(_) | Action::TypeText(_));
        let state = self.state();
        state.project.history.end_run();
        let (before, revision) = (outputs(state), state.revision);
        state.reduce(action);
        if is_edit && state.revision != revision {
            let after = outputs(state);
            state.reduce(Action::Undo);
            assert_eq!(outputs(state), before);
            state.reduce(Action::Redo);
            assert_eq!(outputs(state), after);
            self.count("undo");
        }
    }

    fn rename_or_remove(&mut self) -> Option<()> {
        let at = self.pick_path(|it| has_shape(it, &["App", "Container", "Secret", "Volume", "Input"]))?;
        let name = format!("n{}", self.random.below(1000));
        let edit = match at.last()?.key() {
            _ if self.random.below(4) == 0 => Change::Remove(at),
            Some(_) => Change::Rename(at, name),
            None => Change::Type { path: at.key("name"), text: name, keeps_empty: true },
        };
        self.edit(edit.into());
        Some(())
    }

    fn type_text(&mut self) -> Option<()> {
        let text = self.state().now().text();
        let ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).chain([text.len()]).collect();
        let (head, mut tail) = text.split_at(*self.random.pick(&ends)?);
        let slip = self.random.pick(&[" # é🚀", " # noted", "\nx: { a: b", "\n- [", "\n\t'", "\nstowplan: 12"])?;
        let indent = *self.random.pick(&["\n", "\n           "])?;
        let is_misindented = self.random.below(3) == 0;
        if is_misindented {
            tail = tail.trim_start();
        }
        let typed = format!("{head}{}{tail}", if is_misindented { indent } else { slip });
        self.edit(Action::TypeText(typed.clone()));
        assert_eq!(self.state().now().text(), typed);
        Some(())
    }

    /// It is typed in a form, and the text is then broken, so that it must be found without a parser too.
    fn type_secret(&mut self) -> Option<()> {
        let at = self.pick_path(|it| has_shape(it, &["Secret"]))?.key("value");
        self.edit(Change::Type { path: at, text: SECRET.to_owned(), keeps_empty: false }.into());
        append(self.state(), "x: {");
        Some(())
    }

    fn set_in_one_stage(&mut self) -> Option<()> {
        let at = self.pick_path(|it| has_shape(it, &["Resources"]) || it.key() == "traffic")?;
        let (size, weight) = (Size::consumption_step(1 + self.random.below(8) as i64), self.random.below(101) as i64);
        if at.last()?.key() == Some("resources") && !self.state().document().at(&at.key("cpu"))?.scalar()?.contains('$')
        {
            let name = format!("cpu{}", self.random.0);
            self.edit(Change::Answer(Question { topic: Topic::Input, path: at.key("cpu") }, name).into());
        }
        let before = self.state().definition();
        let node = before.document.at(&at)?;
        let weights = node.items().iter().filter_map(|entry| entry.get("weight"));
        let values: Vec<_> = weights.chain(node.entries().iter().map(|(_, value)| value)).collect();
        let varies = format!("{values:?}").contains("inputs.");
        let is_valid = complaints(self.state()).is_empty();
        let shown = self.states[self.at].scope(&before.document).stage().map(String::from);
        let edit = if at.last()?.key() == Some("traffic") {
            Change::Slide(at, vec![weight, 100 - weight])
        } else {
            Change::Resize(at, size)
        };
        self.edit(edit.into());
        for stage in before.stages().into_iter().filter(|stage| varies && is_valid && Some(*stage) != shown.as_deref())
        {
            let diff = before.diff(&self.state().definition(), Target::Terraform, Some(stage)).unwrap();
            assert_eq!(diff.changes, [], "in {stage}");
            self.count("other stage");
        }
        Some(())
    }

    fn switch_and_back(&mut self) -> Option<()> {
        let at = self.pick_path(|it| has_shape(it, &["ScaleRule", "Probe", "App"]))?;
        let before = self.state().document().clone();
        let scope = Scope::unresolved(&before);
        let place = scope.project().descend(&at)?;
        let [there, back] = match place.kind.shape()?.name {
            "ScaleRule" => {
                let kinds = [self.random.pick(SCALERS)?.kind, scalers::spec_of(&place)?.kind];
                (kinds[0] != kinds[1]).then_some(kinds)?.map(|kind| Change::SetScaler(at.clone(), kind.to_owned()))
            }
            "Probe" if place.node?.get("tcpSocket").is_none() => {
                ["tcpSocket", "httpGet"].map(|check| Change::SetCheck(at.clone(), check))
            }
            "App" if place.descend(&path("configuration.ingress"))?.is_set() => {
                [*self.random.pick(&Preset::ALL)?, Preset::of(&place.cast())?]
                    .map(|it| Change::SetTraffic(at.clone(), it))
            }
            _ => return None,
        };
        self.edit(there.into());
        self.edit(back.into());
        assert_eq!(*self.state().document(), before);
        self.count("switch");
        Some(())
    }

    fn open_another(&mut self) -> Option<()> {
        let ids = self.state().store.as_ref()?.project_ids();
        let destination = match self.random.below(4) {
            0 => Destination::Chosen(self.random.pick(&gallery::starters(None))?.document.clone()),
            1 => Destination::Chosen(crate::version::read(LINKED).unwrap()),
            _ => Destination::Saved(self.random.pick(&ids)?.clone()),
        };
        self.state().reduce(Action::Open(destination));
        Some(())
    }

    fn reload(&mut self) {
        let (id, typed) = (self.state().project.id.clone(), self.state().now().clone());
        *self.state() = self.tabs[self.at].load();
        assert_eq!(self.state().project.id, id);
        if self.last_writers.get(&id).is_none_or(|tab| *tab == self.at) {
            assert_keeps_all_but_secrets(&self.state().now().text(), &typed);
            self.count("reload");
        }
    }

    fn stored_projects(&self) -> BTreeMap<String, Saved> {
        let store = self.states[0].store.as_ref().unwrap();
        store.project_ids().into_iter().map(|id| (id.clone(), store.read(&id).unwrap())).collect()
    }

    fn judge(&mut self, edited: &str, text_before: &str, stored_before: BTreeMap<String, Saved>) {
        let stored = self.stored_projects();
        for (id, saved) in stored_before.iter().filter(|(id, _)| *id != edited) {
            assert_eq!(stored.get(id), Some(saved), "another project has changed");
        }
        assert!(self.profile.lasting.borrow().values().all(|text| !text.contains(SECRET)), "{stored:?}");
        // Most news from the other tab arrives before the user gets there, but not all.
        if self.random.below(10) > 0 {
            self.states[1 - self.at].reduce(Action::StorageChanged);
        }
        let state = &self.states[self.at];
        let text = state.now().text();
        let has_edited = edited == state.project.id && text != text_before;
        if has_edited {
            assert_keeps_all_but_secrets(stored[edited].text(), state.now());
        }
        if stored.get(&state.project.id) != stored_before.get(&state.project.id) {
            self.last_writers.insert(state.project.id.clone(), self.at);
        }
        if state.now().syntax_error().is_none() && complaints(state).is_empty() {
            assert_eq!(dangling_names(state.document()), [""; 0], "{text}");
            self.count("nothing to fix");
        }
    }
}

/// Text without a secret is kept as it is. Taking one out may add an input and lay the text out anew.
fn assert_keeps_all_but_secrets(kept: &str, version: &Version) {
    let typed = version.text();
    let has_secret = typed.contains(SECRET) || secrets::redact(&version.document) != version.document;
    if !has_secret {
        return assert_eq!(kept, typed);
    }
    let is_of_secret = |line: &&str| line.contains("secret") || line.contains(SECRET);
    let words =
        typed.lines().filter(|line| !is_of_secret(line)).flat_map(|line| line.split(|c: char| !c.is_alphabetic()));
    let lost: Vec<_> = words.filter(|word| word.len() > 3 && !kept.contains(word)).collect();
    assert_eq!(lost, [""; 0], "{typed}");
}

/// Looks at the bare tree, and shares no code with the rules.
fn dangling_names(document: &Node) -> Vec<String> {
    let text_at = |node: &Node, at: &str| node.at(&path(at)).and_then(Node::scalar).map(String::from);
    let entries = |key: &str| document.get(key).map_or(&[][..], Node::entries);
    let app_name = |(key, app): &(Rc<str>, Node)| text_at(app, "name").unwrap_or(heck::AsKebabCase(&**key).to_string());
    let apps: Vec<_> = entries("apps").iter().map(app_name).collect();
    let dapr_ids = entries("apps").iter().filter_map(|(_, app)| text_at(app, "configuration.dapr.appId"));
    let dapr_ids: Vec<_> = dapr_ids.chain(apps.clone()).collect();
    let is_unknowable = apps.iter().chain(&dapr_ids).any(|name| name.contains('$'))
        || text_at(document, "environment.existing").is_some()
        || text_at(document, "environment.id").is_some();
    let mut dangling = Vec::new();
    document.walk(&Path::root(), &mut |at, node| {
        let Some(text) = node.scalar() else { return };
        let owner = at.ancestors().find(|it| it.steps().len() == 2).and_then(|it| document.at(it));
        let is_declared = |list: &str| {
            let items = owner.and_then(|owner| owner.at(&path(list))).map_or(&[][..], Node::items);
            items.iter().filter_map(|item| text_at(item, "name")).any(|name| name == text || name.contains('$'))
        };
        let is_of_workload =
            matches!(at.steps()[0].key(), Some("apps" | "jobs")) && !text.contains('$') && !text.is_empty();
        let is_known = match at.ancestors().find_map(|it| it.last()?.key()) {
            Some("secretRef") if is_of_workload => is_declared("configuration.secrets"),
            Some("volumeName") if is_of_workload => is_declared("template.volumes"),
            Some("containerName") if is_of_workload => is_declared("template.containers"),
            Some("scopes") => is_unknowable || text.contains('$') || dapr_ids.iter().any(|id| id == text),
            Some("value") if text.starts_with("http://") => is_unknowable || apps.iter().any(|app| *app == text[7..]),
            _ => true,
        };
        let mut inputs = text.split("${{ inputs.").skip(1).filter_map(|rest| rest.split(' ').next());
        if !is_known || inputs.any(|key| entries("inputs").iter().all(|(own, _)| **own != *key)) {
            dangling.push(format!("{at}: {text}"));
        }
    });
    dangling
}

#[test]
fn a_journey_loses_nothing_and_changes_nothing_else() {
    let mut judged: BTreeMap<&str, usize> = BTreeMap::new();
    for seed in 1..=60 {
        let mut journey = Journey::new(seed);
        for step in 0..50 {
            println!("seed {seed}, step {step}");
            let (edited, stored) = (journey.state().project.id.clone(), journey.stored_projects());
            let text = journey.state().now().text();
            journey.step();
            journey.judge(&edited, &text, stored);
            if journey.random.below(10) == 0 {
                journey.at = 1 - journey.at;
            }
        }
        journey.judged.iter().for_each(|(judgement, times)| *judged.entry(judgement).or_default() += times);
    }
    println!("{judged:?}");
    assert!(judged.len() == 5 && judged.values().all(|times| *times >= 40), "{judged:?}");
}

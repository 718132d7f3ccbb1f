//! No module of the page uses one that stands above it.

use std::path::Path;

const LAYERS: [&[&str]; 10] = [
    &["text_span", "kept", "storage", "pages", "host"],
    &["dom", "version", "web_storage"],
    &["action", "history", "widgets"],
    &["state"],
    &["analysis", "importing"],
    &["ui"],
    &["findings", "pictures"],
    &["form"],
    &["dialogs"],
    &["panes"],
];

fn layer_of(module: &str) -> usize {
    let above_all = ["app", "lib"].contains(&module).then_some(LAYERS.len());
    LAYERS
        .iter()
        .position(|layer| layer.contains(&module))
        .or(above_all)
        .unwrap_or_else(|| panic!("{module} has no layer"))
}

fn assert_layered(path: &Path, module: &str) {
    if path.is_dir() {
        return std::fs::read_dir(path).unwrap().for_each(|entry| assert_layered(&entry.unwrap().path(), module));
    }
    for rest in std::fs::read_to_string(path).unwrap().split("crate::").skip(1) {
        let group = rest.strip_prefix('{').and_then(|group| group.split('}').next());
        for item in group.map_or(vec![rest], |group| group.split(", ").collect()) {
            let used = item.split(|c: char| !c.is_ascii_lowercase() && c != '_').next().unwrap();
            assert!(used == module || layer_of(used) < layer_of(module), "{path:?} uses {used}");
        }
    }
}

#[test]
fn modules_use_only_those_below_them() {
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        assert_layered(&path, path.file_stem().unwrap().to_str().unwrap());
    }
}

//! No module of the importer uses one that stands above it.

use std::path::Path;

const LAYERS: [&[&str]; 11] = [
    &["paths", "value", "coverage", "options"],
    &["syntax"],
    &["files"],
    &["stand_ins", "azd", "outlines"],
    &["evaluate"],
    &["shapes", "placeholders", "template"],
    &["graph", "az", "compose"],
    &["convert", "roots", "checked"],
    &["stages", "compare", "refine", "places"],
    &["project"],
    &["fixes"],
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn assert_layered(path: &Path, module: &str) {
    if path.is_dir() {
        return std::fs::read_dir(path).unwrap().for_each(|entry| assert_layered(&entry.unwrap().path(), module));
    }
    for rest in std::fs::read_to_string(path).unwrap().split("crate::").skip(1) {
        let used = rest.split(|c: char| !c.is_ascii_lowercase() && c != '_').next().unwrap();
        assert!(used == module || layer_of(used) < layer_of(module), "{path:?} uses {used}");
    }
}

#[test]
fn modules_use_only_those_below_them() {
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module != "lib" {
            assert!(layer_of(module).is_some(), "{module} has no layer");
            assert_layered(&path, module);
        }
    }
}

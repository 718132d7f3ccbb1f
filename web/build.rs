//! Makes the gallery from the folder of examples.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../examples");
    let mut paths = Vec::new();
    for entry in fs::read_dir("../examples")? {
        paths.push(fs::canonicalize(entry?.path())?);
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    // The page opens on the first.
    paths.sort_by_key(|path| (!path.ends_with("web-app.yaml"), path.clone()));
    let includes: Vec<_> = paths.iter().map(|path| format!("include_str!({path:?})")).collect();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("examples.rs"), format!("&[{}]", includes.join(", ")))?)
}

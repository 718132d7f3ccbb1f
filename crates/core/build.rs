//! Makes the gallery from the folder of examples.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../../examples");
    let mut paths = Vec::new();
    for entry in fs::read_dir("../../examples")? {
        paths.push(fs::canonicalize(entry?.path())?);
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    // The page opens on the first, and `init` takes it by default.
    paths.sort_by_key(|path| (!path.ends_with("web-app.yaml"), path.clone()));
    let mut includes = Vec::new();
    for path in &paths {
        let name = path.file_stem().ok_or("an example has no name")?;
        includes.push(format!("({name:?}, include_str!({path:?}))"));
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("examples.rs"), format!("&[{}]", includes.join(", ")))?)
}

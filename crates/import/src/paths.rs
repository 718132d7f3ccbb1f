//! Paths as text, with forward slashes.

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| if folder.is_empty() { "/" } else { folder })
}

pub fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The path that `relative` means in `folder`, without `.` and with as few `..` as can be.
pub fn resolve(folder: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split(['/', '\\']).chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            part => parts.push(part),
        }
    }
    let is_absolute = if folder.is_empty() { relative } else { folder }.starts_with('/');
    if is_absolute { "/".to_owned() + &parts.join("/") } else { parts.join("/") }
}

/// The name of a file up to its first dot.
pub fn stem(path: &str) -> &str {
    name_of(path).split('.').next().unwrap_or_default()
}

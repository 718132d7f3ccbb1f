//! The real browser's storage and clock.

use web_sys::Storage;

use crate::storage::{Browser, StorageArea};

pub struct WebStorage;

// gloo's own accessors throw where storage is blocked.
fn storage(area: StorageArea) -> Option<Storage> {
    let window = gloo::utils::window();
    match area {
        StorageArea::Lasting => window.local_storage().ok()?,
        StorageArea::OfThisTab => window.session_storage().ok()?,
    }
}

impl Browser for WebStorage {
    fn get(&self, area: StorageArea, key: &str) -> Option<String> {
        storage(area)?.get_item(key).ok()?
    }

    fn set(&self, area: StorageArea, key: &str, value: Option<&str>) -> bool {
        let Some(storage) = storage(area) else { return false };
        match value {
            Some(value) => storage.set_item(key, value).is_ok(),
            None => storage.remove_item(key).is_ok(),
        }
    }

    fn lasting_keys(&self) -> Vec<String> {
        let Some(storage) = storage(StorageArea::Lasting) else { return Vec::new() };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }

    fn new_project_id(&self) -> String {
        format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e6) as u64)
    }
}

/// When a project was started, which its id holds.
pub fn start_of(project: &str) -> Option<String> {
    let milliseconds = u64::from_str_radix(project.split('-').next()?, 16).ok()?;
    Some(js_sys::Date::new(&(milliseconds as f64).into()).to_locale_string("en-GB", &Default::default()).into())
}

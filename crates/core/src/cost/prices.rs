//! Reads `prices.tsv`, whose first line is its date and its region. `tools/renew-prices.js` writes it.

const TABLE: &str = include_str!("prices.tsv");

/// Azure's own month.
pub const HOURS: f64 = 730.0;
pub const SECONDS: f64 = HOURS * 3600.0;

/// When the prices were gathered, and for which region.
pub fn date_and_region() -> (&'static str, &'static str) {
    TABLE.lines().next().and_then(|line| line.split_once('\t')).expect("the table has a heading")
}

/// Whether the script has renewed the table, which it does for all rows or none.
pub fn are_from_api() -> bool {
    TABLE.contains("\tRetail Prices API, ")
}

/// The dollars of a row, and what they pay for.
fn row(key: &str) -> Option<(f64, &'static str)> {
    let line = TABLE.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('\t'))?;
    let mut cells = line.split('\t');
    Some((cells.next()?.parse().ok()?, cells.next()?))
}

/// What one costs for a whole month. None for a size that the table lacks.
pub fn find(key: &str) -> Option<f64> {
    let (dollars, per) = row(key)?;
    let times = match per {
        "second" => SECONDS,
        "hour" => HOURS,
        "day" => HOURS / 24.0,
        _ => 1.0,
    };
    Some(dollars * times)
}

/// The same, for a row that the code itself names.
pub fn of(key: &'static str) -> f64 {
    find(key).expect("the table has every row that the code names")
}

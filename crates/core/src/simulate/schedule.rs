//! When a job's cron expression fires. Azure always reads it in UTC.

use chrono::{DateTime, Utc};
use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};

pub const FIELDS: [(&str, i64, i64); 5] =
    [("minute", 0, 59), ("hour", 0, 23), ("day of the month", 1, 31), ("month", 1, 12), ("weekday", 0, 7)];

pub struct Schedule(Cron);

impl Schedule {
    pub fn parse(expression: &str) -> Option<Self> {
        let parser =
            CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true).build();
        parser.parse(expression).ok().map(Self)
    }

    pub fn in_words(&self) -> String {
        let words = self.0.describe().replacen("At every", "Every", 1);
        let is_daily = words.starts_with("At ") && words.contains(':') && !words.contains(',');
        if is_daily { format!("{}, every day.", words.trim_end_matches('.')) } else { words }
    }

    /// The runs after a moment. Both are in seconds since 1970.
    pub fn runs_after(&self, moment: i64) -> impl Iterator<Item = i64> {
        let start = DateTime::<Utc>::from_timestamp(moment, 0).unwrap_or_default();
        self.0.iter_after(start).map(|run| run.timestamp())
    }

    /// The runs of a year, divided by twelve. Every day that has any has the same.
    pub fn runs_a_month(&self) -> f64 {
        const DAY: i64 = 24 * 3600;
        /// The start of 2026.
        const YEAR: i64 = 1_767_225_600;
        let first_from = |moment: i64| self.runs_after(moment - 1).next().filter(|run| *run < YEAR + 365 * DAY);
        let end_of_day = |run: i64| (run / DAY + 1) * DAY;
        let Some(first) = first_from(YEAR) else { return 0.0 };
        let daily = self.runs_after(first - 1).take_while(|run| *run < end_of_day(first)).count();
        let days = std::iter::successors(Some(first), |run| first_from(end_of_day(*run))).count();
        (daily * days) as f64 / 12.0
    }

    /// The share of all time that lies between a run of this schedule and the next one of `end`.
    pub fn share_until(&self, end: &Self) -> f64 {
        // So many runs are whole weeks for a daily schedule and for one of five or six days a week.
        let starts: Vec<_> = self.runs_after(0).take(211).collect();
        let (mut open, mut all) = (0, 0);
        for pair in starts.windows(2) {
            open += end.runs_after(pair[0]).next().map_or(pair[1], |closes| closes.min(pair[1])) - pair[0];
            all += pair[1] - pair[0];
        }
        open as f64 / all.max(1) as f64
    }

    /// The shortest time between two runs, in seconds, or None if it never runs.
    pub fn shortest_gap(&self) -> Option<i64> {
        // Minutes repeat within 60 runs and hours within 24, which is enough to meet the shortest gap of most
        // schedules.
        let runs: Vec<_> = self.runs_after(0).take(62).collect();
        runs.windows(2).map(|pair| pair[1] - pair[0]).min()
    }
}

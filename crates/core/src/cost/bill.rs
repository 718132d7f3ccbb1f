//! What the parts of a definition add their prices to.

use super::{CostItem, Monthly, Unpriced, prices};
use crate::schema::Place;

#[derive(Default)]
pub struct Bill {
    pub(super) items: Vec<CostItem>,
    pub(super) not_priced: Vec<String>,
    /// The parts that cost something whatever their use, and whose price is not known.
    pub(super) without_price: Vec<Unpriced>,
}

impl Bill {
    /// `settings` are those that decide the amount.
    pub fn add(&mut self, part: &Place, description: String, monthly: Monthly, settings: &[&Place]) {
        let settings = settings.iter().map(|setting| setting.path.clone()).collect();
        self.items.push(CostItem { path: part.path.clone(), description, monthly, settings });
    }

    /// Adds `count` of a size, by the row `{family}-{size}`, or says that it has no price.
    pub fn add_sized(&mut self, part: &Place, family: &str, size: &Place, count: Option<i64>, settings: &[&Place]) {
        let Some((name, count)) = size.cast::<crate::schema::Text>().get().zip(count) else {
            return self.lacks_value(part);
        };
        let Some(each) = prices::find(&format!("{family}-{name}")) else {
            let times = if count == 1 { String::new() } else { format!("{count} times ") };
            return self.lacks_price(part, &format!("{times}the size {name}"));
        };
        let description = if count == 1 { name.into_owned() } else { format!("{count} times {name}") };
        self.add(part, description, Monthly::always(each * count as f64), &[&[size], settings].concat());
    }

    /// `what` is paid for by use, such as "stored data and operations".
    pub fn depends_on_use(&mut self, part: &Place, what: &str) {
        self.not_priced.push(format!("What `{}` pays for {what} depends on use.", part.path));
    }

    pub fn lacks_price(&mut self, part: &Place, what: &str) {
        self.leave_out(part, format!("Stowplan has no price for {what}"));
    }

    pub fn lacks_value(&mut self, part: &Place) {
        self.leave_out(part, "a value that decides its price is not known".to_owned());
    }

    fn leave_out(&mut self, part: &Place, reason: String) {
        self.not_priced.push(format!("`{}` is left out, because {reason}.", part.path));
        self.without_price.push(Unpriced { path: part.path.clone(), reason });
    }
}

//! What waits for what.

use std::collections::{HashSet, VecDeque};

use crate::document::Origin;

/// Besides resources, its steps are whatever order passes through: variables, outputs and modules.
#[derive(Clone, Debug, Default)]
pub struct Order {
    pub steps: Vec<OrderStep>,
}

#[derive(Clone, Debug, Default)]
pub struct OrderStep {
    pub needs: Vec<usize>,
    /// The name and place of its declaration, for a step that has one.
    pub declared: Option<(String, Origin)>,
    /// It may need more than is listed.
    pub may_need_more: bool,
    /// It may need less, so a cycle through it proves nothing.
    pub may_need_less: bool,
}

impl Order {
    /// Whether `later` comes after `earlier`, or may.
    pub fn may_follow(&self, later: usize, earlier: usize) -> bool {
        let mut seen = HashSet::from([later]);
        let mut open = VecDeque::from([later]);
        while let Some(step) = open.pop_front().map(|step| &self.steps[step]) {
            if step.may_need_more || step.needs.contains(&earlier) {
                return true;
            }
            open.extend(step.needs.iter().filter(|need| seen.insert(**need)));
        }
        false
    }

    /// The steps of one cycle, each of which needs the next.
    pub fn cycle(&self) -> Option<Vec<usize>> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            Unseen,
            OnPath,
            Done,
        }
        let mut states = vec![State::Unseen; self.steps.len()];
        for start in 0..self.steps.len() {
            // Each step of the path, with the number of its needs that have been followed.
            let mut path = vec![(start, 0)];
            while let Some((step, followed)) = path.last_mut() {
                let own = &self.steps[*step];
                let is_open = states[*step] != State::Done && !own.may_need_less;
                let Some(&need) = own.needs.get(*followed).filter(|_| is_open) else {
                    states[*step] = State::Done;
                    path.pop();
                    continue;
                };
                states[*step] = State::OnPath;
                *followed += 1;
                if states[need] == State::OnPath {
                    return Some(path.iter().map(|(step, _)| *step).skip_while(|step| *step != need).collect());
                }
                path.push((need, 0));
            }
        }
        None
    }
}

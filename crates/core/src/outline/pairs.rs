//! Which of the old entries or items became which of the new.

/// Positions among the old and the new. One of them is missing for what was removed or added.
pub type Pair = (Option<usize>, Option<usize>);

type Relation<'r> = &'r dyn Fn(usize, usize) -> bool;

/// Past this many comparisons, all that lies between the first and the last difference counts as changed.
const MAX_COMPARISONS: usize = 250_000;

/// Pairs as many as it can that are the same, in order. Between those, it pairs the ones that are alike.
pub fn pairs(old: usize, new: usize, is_same: Relation, is_alike: Relation) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let (mut at_old, mut at_new) = (0, 0);
    for (same_old, same_new) in common(old, new, is_same).into_iter().chain([(old, new)]) {
        for position in at_old..same_old {
            let Some(partner) = (at_new..same_new).find(|other| is_alike(position, *other)) else {
                pairs.push((Some(position), None));
                continue;
            };
            pairs.extend((at_new..partner).map(|added| (None, Some(added))));
            pairs.push((Some(position), Some(partner)));
            at_new = partner + 1;
        }
        pairs.extend((at_new..same_new).map(|added| (None, Some(added))));
        if same_old < old {
            pairs.push((Some(same_old), Some(same_new)));
        }
        (at_old, at_new) = (same_old + 1, same_new + 1);
    }
    pairs
}

/// A longest common subsequence.
fn common(old: usize, new: usize, is_same: Relation) -> Vec<(usize, usize)> {
    let head = (0..old.min(new)).take_while(|at| is_same(*at, *at)).count();
    let tail = (1..=old.min(new) - head).take_while(|back| is_same(old - back, new - back)).count();
    let (rows, columns) = (old - head - tail, new - head - tail);
    let mut found: Vec<_> = (0..head).map(|at| (at, at)).collect();
    if rows * columns <= MAX_COMPARISONS {
        let mut lengths = vec![vec![0; columns + 1]; rows + 1];
        for row in (0..rows).rev() {
            for column in (0..columns).rev() {
                lengths[row][column] = if is_same(head + row, head + column) {
                    lengths[row + 1][column + 1] + 1
                } else {
                    lengths[row + 1][column].max(lengths[row][column + 1])
                };
            }
        }
        let (mut row, mut column) = (0, 0);
        while row < rows && column < columns {
            if is_same(head + row, head + column) {
                found.push((head + row, head + column));
                (row, column) = (row + 1, column + 1);
            } else if lengths[row + 1][column] >= lengths[row][column + 1] {
                row += 1;
            } else {
                column += 1;
            }
        }
    }
    found.extend((1..=tail).rev().map(|back| (old - back, new - back)));
    found
}

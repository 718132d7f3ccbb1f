//! Keeps a traffic split at 100.

use crate::order;

/// Scales `weights` to whole numbers that add up to `total`, keeping their proportions as nearly as can be.
pub fn balance(weights: &[i64], total: i64) -> Vec<i64> {
    let shares: Vec<i64> =
        if weights.iter().all(|weight| *weight == 0) { vec![1; weights.len()] } else { weights.to_vec() };
    let sum: i64 = shares.iter().sum();
    let mut balanced: Vec<_> = shares.iter().map(|share| share * total / sum).collect();
    let mut by_remainder: Vec<_> = (0..shares.len()).collect();
    order::sort_by_key(&mut by_remainder, |index| -(shares[*index] * total % sum));
    let missing = total - balanced.iter().sum::<i64>();
    by_remainder.into_iter().take(missing as usize).for_each(|index| balanced[index] += 1);
    balanced
}

/// The weights after one is set, with the others sharing the rest.
pub fn slide(weights: &[i64], index: usize, weight: i64) -> Vec<i64> {
    let others: Vec<_> = weights.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, weight)| *weight).collect();
    let weight = if others.is_empty() { 100 } else { weight.clamp(0, 100) };
    let mut slid = balance(&others, 100 - weight);
    slid.insert(index.min(slid.len()), weight);
    slid
}

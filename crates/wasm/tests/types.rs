//! The package's types are written by hand, so they are compared with what core takes.

const TYPES: &str = include_str!("../package/index.d.ts");

#[test]
fn a_policy_can_name_every_section() {
    let (_, from_sections) = TYPES.split_once("export type Section =").unwrap();
    let (union, _) = from_sections.split_once(';').unwrap();
    let named: Vec<_> = union.split('"').skip(1).step_by(2).collect();
    assert_eq!(named, stowplan_core::policy::SECTIONS);
}

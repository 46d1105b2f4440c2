//! The guide shows the compiled example, all of it and nothing else.

#[test]
fn the_guides_code_is_the_example_and_is_under_a_hundred_lines() {
    let example = include_str!("../common/examples/fountain.rs");
    let blocks = include_str!("../docs/guide.md").split("```rust").skip(1);
    let shown = blocks.flat_map(|block| block.lines().take_while(|&line| line != "```"));
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with("//!");
    assert_eq!(
        shown.filter(is_code).collect::<Vec<_>>(),
        example.lines().filter(is_code).collect::<Vec<_>>()
    );
    assert!(example.lines().count() < 100);
}

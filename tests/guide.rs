//! The guide shows the compiled examples, all of them and nothing else.

const FOUNTAIN: &str = include_str!("../common/examples/fountain.rs");
const PEGS: &str = include_str!("../common/examples/pegs.rs");

#[test]
fn the_guides_code_is_the_examples_and_the_first_is_under_a_hundred_lines() {
    let blocks = include_str!("../docs/guide.md").split("```rust").skip(1);
    let shown = blocks.flat_map(|block| block.lines().take_while(|&line| line != "```"));
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with("//!");
    assert_eq!(
        shown.filter(is_code).collect::<Vec<_>>(),
        FOUNTAIN.lines().chain(PEGS.lines()).filter(is_code).collect::<Vec<_>>()
    );
    assert!(FOUNTAIN.lines().count() < 100);
}

//! The code in the pages on embedding is taken from programs that are built and run.

const PAGES: [&str; 4] = [
    include_str!("../../docs/getting-started.md"),
    include_str!("../../docs/netcode.md"),
    include_str!("../../docs/embedding.md"),
    include_str!("../../docs/snapshots.md"),
];

const PROGRAMS: [&str; 13] = [
    include_str!("../examples/first_steps.rs"),
    include_str!("../scene/examples/game/game.rs"),
    include_str!("../scene/examples/game/room.rs"),
    include_str!("world/states.rs"),
    include_str!("../../bench/examples/server/server.rs"),
    include_str!("../../bench/examples/server/client.rs"),
    include_str!("../examples/game_loop.rs"),
    include_str!("../capi/examples/game_loop.c"),
    include_str!("../capi/examples/game_loop.cpp"),
    include_str!("../capi/examples/CMakeLists.txt"),
    include_str!("../capi/examples/level/level.c"),
    include_str!("../capi/examples/level/CMakeLists.txt"),
    include_str!("../../bench/examples/ggrs_sync_test.rs"),
];

fn unindented(code: &str) -> String {
    code.lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_recipe_is_run() {
    let (_, recipes) = include_str!("../../docs/moves.md").split_once("## Recipes").unwrap();
    let tests = [include_str!("world/obstacle_controls.rs"), include_str!("moves/recipes.rs")]
        .map(unindented);
    let blocks: Vec<_> = recipes.split("```").filter_map(|it| it.strip_prefix("rust")).collect();
    assert_eq!(blocks.len(), 3);
    for block in blocks {
        assert!(tests.iter().any(|test| test.contains(&unindented(block))), "no test has:{block}");
    }
}

#[test]
fn every_block_of_code_is_in_an_example() {
    let programs = PROGRAMS.map(unindented);
    for page in PAGES {
        let blocks = page.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'));
        let code: Vec<_> =
            blocks.filter(|(language, _)| !["sh", "toml"].contains(&language.trim())).collect();
        assert!(!code.is_empty());
        for (_, block) in code {
            let is_in = |program: &String| program.contains(&unindented(block));
            assert!(programs.iter().any(is_in), "no example has:\n{block}");
        }
    }
}

//! A module of the engine imports only from those before it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 9] =
    ["api", "lanes", "store", "collide", "moves", "solver", "tick", "world", "snapshot"];

/// The layer of a name at the crate's root: a module, or something that `lib.rs` re-exports.
fn layer(name: &str) -> usize {
    let module = match name {
        "BACKEND" => "lanes",
        "World" => "world",
        "Snapshot" => "snapshot",
        _ => name,
    };
    LAYERS.iter().position(|&layer| layer == module).unwrap_or(0)
}

/// The names that `source` takes from the crate's root, if its module is `depth` below that.
fn root_names(source: &str, depth: usize) -> Vec<String> {
    let lines = source.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    let code: String = lines.collect();
    let first_name = |path: &str| {
        path.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect()
    };
    let mut names = Vec::new();
    for root in ["crate::".to_owned(), "super::".repeat(depth)] {
        for path in code.split(&root).skip(1) {
            names.push(first_name(path));
            let mut nesting = 0;
            for (at, c) in path.char_indices() {
                nesting += i32::from(c == '{') - i32::from(c == '}');
                match (nesting, c) {
                    (..=0, _) => break,
                    (1, '{' | ',') => names.push(first_name(&path[at + 1..])),
                    _ => {}
                }
            }
        }
    }
    names.retain(|name: &String| !name.is_empty());
    names
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| files_under(entry.unwrap().path())).collect()
    } else {
        vec![path]
    }
}

#[test]
fn no_module_imports_from_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for file in files_under(source.clone()) {
        let path = file.strip_prefix(&source).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        assert!(LAYERS.contains(&module), "{} is in no layer", path.display());
        let depth = path.iter().filter(|&part| part != "mod").count();
        for name in root_names(&fs::read_to_string(&file).unwrap(), depth) {
            if layer(&name) > layer(module) {
                faults.push(format!("{} imports {name}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_way_to_reach_the_root_is_seen() {
    let source = "
        use crate::tick::{Scratch, world};
        use crate::{
            moves::{self, snapshot},
            World,
        };
        use super::sibling; // crate::comment
        fn f() { super::super::solver::solve() }";
    assert_eq!(root_names(source, 2), ["tick", "moves", "World", "solver"]);
}

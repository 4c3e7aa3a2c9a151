//! What the commands may write over, and what a failed write leaves.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

const MAP: &str = r#"<map orientation="orthogonal" width="8" height="2" tilewidth="16" tileheight="16">
    <properties><property name="next" type="file" value="next.tmx"/></properties>
    <tileset firstgid="1" source="sets/cave.tsx"/>
    <imagelayer name="Sky"><image source="sky.gif"/></imagelayer>
    <objectgroup name="Solid"><object y="16" template="sets/floor.tx"/></objectgroup></map>"#;
const TILESET: &str = r#"<tileset tilewidth="16" tileheight="16"><image source="..\cave.png"/>
    <tile id="9"><objectgroup><object template="unused.tx"/></objectgroup></tile></tileset>"#;
const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="props.tsj"/><object width="128" height="16"/></template>"#;
const PROJECT: &str = r#"{"defs": {"tilesets": [{"relPath": "atlas.png"}]}, "levels": [
    {"identifier": "A", "pxWid": 32, "pxHei": 32, "externalRelPath": "game/A.ldtkl"},
    {"identifier": "B", "pxWid": 32, "pxHei": 32, "externalRelPath": "game/B.ldtkl"}]}"#;
const ROOM: &str = r#"{"identifier": "A", "pxWid": 32, "pxHei": 32, "bgRelPath": "BACKGROUND",
    "layerInstances": [{"__identifier": "Collision", "__type": "IntGrid", "__cWid": 2, "__cHei": 2,
    "__gridSize": 16, "intGridCsv": [0, 0, 1, 1]}]}"#;

/// Commands that end with the flag for their output, each with a name for it.
const WRITERS: [(&str, &str); 4] = [
    ("import cave.tmx --bots 40 -o", "out.toml"),
    ("bench --players 20 --platforms 5 --save", "out.toml"),
    ("render cave.tmx --ticks 2 --size 160x120 -o", "out.png"),
    ("render cave.tmx --ticks 2 --size 160x120 -o", "out.gif"),
];

/// A folder with a Tiled map and an LDtk project, and all that they name.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for folder in ["sets", "game"] {
            fs::create_dir(project.path(folder)).unwrap();
        }
        for (name, text) in [
            ("cave.tmx", MAP),
            ("sets/cave.tsx", TILESET),
            ("sets/floor.tx", TEMPLATE),
            // It names the tileset that names it.
            ("sets/unused.tx", r#"<template><tileset source="../sets/cave.tsx"/></template>"#),
            ("sets/props.tsj", r#"{"tiles": [{"id": 0, "image": "barrel.png"}]}"#),
            ("caves.world", r#"{"patterns": [{"regexp": "(\\d)_(\\d).tmx"}]}"#),
            ("0_0.tmx", MAP),
            ("caves.tiled-project", "{}"),
            ("game.ldtk", PROJECT),
            ("game/A.ldtkl", &ROOM.replace("BACKGROUND", "a.png")),
            ("game/B.ldtkl", &ROOM.replace("BACKGROUND", "b.png")),
        ] {
            project.write(name, text);
        }
        for name in "next.tmx sky.gif cave.png sets/barrel.png atlas.png a.png b.png".split(' ') {
            project.write(name, "somebody's work");
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let entries = ["", "sets", "game"].map(|name| self.path(name).read_dir().unwrap());
        let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).output().unwrap()
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str) {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments}: {output:?}");
    }

    /// The command names `file` and says `words`, and no file changes.
    #[track_caller]
    fn refuses(&self, command: &str, file: &str, words: &str) {
        let before = self.contents();
        let output = self.run(&format!("{command} {file}"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{command} {file}: {message}");
        assert!(message.contains(&format!("error: {file}: ")), "{message}");
        assert!(message.contains(words), "{command} {file}: {message}");
        assert!(self.contents() == before, "{command} {file}");
    }
}

#[test]
fn not_even_force_replaces_what_the_input_reads_or_names() {
    let tiled = "cave.tmx sets/cave.tsx sets/floor.tx sets/unused.tx sets/props.tsj next.tmx \
        cave.png sky.gif sets/barrel.png ./game/../cave.png";
    let ldtk = "game.ldtk game/A.ldtkl game/B.ldtkl atlas.png a.png b.png";
    let project = Project::new();
    let world = "caves.world caves.tiled-project 0_0.tmx sets/cave.tsx";
    for (input, files) in
        [("cave.tmx", tiled), ("caves.world", world), ("game.ldtk", ldtk), ("game/A.ldtkl", ldtk)]
    {
        project.succeeds(&format!("import {input} -o out.toml"));
        for file in files.split(' ') {
            let is_picture = file.ends_with(".png") || file.ends_with(".gif");
            let command = if is_picture { "render" } else { "import" };
            project.refuses(&format!("{command} {input} --force -o"), file, "would replace");
        }
    }
}

#[test]
fn a_generated_file_is_replaced_until_it_is_edited() {
    for (command, name) in WRITERS {
        let (project, line) = (Project::new(), format!("{command} {name}"));
        project.write(name, "");
        project.succeeds(&line);
        let generated = project.read(name);
        project.succeeds(&line);

        let mut changed = generated.clone();
        changed[generated.len() / 2] ^= 1;
        let appended = [&generated[..], b"# mine\n"].concat();
        let prepended = [b"# mine\n", &generated[..]].concat();
        for edited in [changed, appended, prepended, b"ticks = 1\n".into(), b"\n".into()] {
            project.write(name, edited);
            project.refuses(command, name, "replace it with --force");
        }
        project.succeeds(&format!("{line} --force"));
        assert!(project.read(name) == generated, "{line}");
    }
}

#[test]
fn other_line_endings_are_no_edit() {
    let project = Project::new();
    project.succeeds("import cave.tmx -o out.toml");
    let first = String::from_utf8(project.read("out.toml")).unwrap();
    project.write("out.toml", first.replace('\n', "\r\n"));
    project.succeeds("import cave.tmx --bots 1 -o out.toml");
    assert!(String::from_utf8(project.read("out.toml")).unwrap().contains("\nbot = "));
}

#[test]
fn other_levels_and_the_art_of_an_imported_scene_are_safe() {
    let project = Project::new();
    project.refuses("import cave.tmx -o", "game.ldtk", "--force");
    project.succeeds("import cave.tmx -o cave.toml");
    project.refuses("render cave.toml -o", "cave.png", "--force");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    impl Project {
        /// Runs a shell script in which `$0` is the command.
        fn shell(&self, script: &str) -> Output {
            let mut shell = Command::new("sh");
            shell.args(["-c", script, env!("CARGO_BIN_EXE_surefoot")]);
            shell.current_dir(self.0.path()).output().unwrap()
        }
    }

    #[test]
    fn links_do_not_hide_an_input() {
        let project = Project::new();
        project.write("scene.toml", "ticks = 1");
        symlink("sets", project.path("alias")).unwrap();
        symlink("cave.png", project.path("soft.png")).unwrap();
        fs::hard_link(project.path("cave.png"), project.path("hard.png")).unwrap();
        fs::hard_link(project.path("scene.toml"), project.path("scene.png")).unwrap();
        for file in ["soft.png", "hard.png", "alias/barrel.png"] {
            project.refuses("render cave.tmx --force -o", file, "a file that cave.tmx uses");
        }
        project.refuses("render scene.toml --force -o", "scene.png", "the input scene.toml");
    }

    #[test]
    fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
        for (command, name) in WRITERS {
            let project = Project::new();
            project.succeeds(&format!("{command} {name}"));
            assert!(project.read(name).len() > 512, "{name}");
            let before = project.contents();
            // No file may grow past one block of 512 bytes.
            let output =
                project.shell(&format!("trap '' XFSZ; ulimit -f 1; \"$0\" {command} {name}"));
            let message = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(2), "{message}");
            assert!(message.contains(&format!("{name}: cannot write")), "{message}");
            assert!(project.contents() == before, "{name}");
        }
    }

    #[test]
    fn links_and_permissions_stay() {
        let project = Project::new();
        let real = project.path("sets/real.toml");
        let mode = || real.metadata().unwrap().permissions().mode() & 0o777;
        symlink("../sets/real.toml", project.path("game/link.toml")).unwrap();
        project.shell("umask 027; \"$0\" import cave.tmx -o game/link.toml");
        assert_eq!(mode(), 0o640);

        let first = project.read("sets/real.toml");
        fs::set_permissions(&real, PermissionsExt::from_mode(0o604)).unwrap();
        project.succeeds("import cave.tmx --bots 1 -o game/link.toml");
        assert!(project.path("game/link.toml").is_symlink());
        assert!(project.read("sets/real.toml") != first);
        assert_eq!(mode(), 0o604);

        fs::set_permissions(&real, PermissionsExt::from_mode(0o444)).unwrap();
        project.refuses("import cave.tmx --force -o", "game/link.toml", "read-only");
        symlink("loop.toml", project.path("loop.toml")).unwrap();
        project.refuses("import cave.tmx -o", "loop.toml", "cannot write");
    }

    #[test]
    fn standard_output_and_pipes_get_only_the_scene() {
        let project = Project::new();
        project.succeeds("import cave.tmx -o out.toml");
        let scene = project.read("out.toml");
        assert_eq!(project.run("import cave.tmx -o /dev/stdout").stdout, scene);
        project.shell("\"$0\" import cave.tmx -o /dev/stdout >redirected.toml");
        assert_eq!(project.read("redirected.toml"), scene);
        let piped = project.shell("\"$0\" import cave.tmx -o /dev/fd/3 3>&1 >/dev/null");
        assert_eq!(piped.stdout, scene);
    }
}

//! What the reader makes of good files, odd files and bad files, and that the writer undoes it.

use std::fmt::Write;
use std::fs;

use surefoot::{Buttons, EventKind, Motion, PathMode, SlopeSpeed, Tuning, Vec2};
use surefoot_scene::{
    Check, Control, InputSpan, Level, Players, Property, Quantity, Scene, SceneFile, Subject, Tile,
    limits,
};

const EVERY_KEY: &str = include_str!("every_key.toml");

fn read(text: &str) -> Scene {
    Scene::from_toml(text).unwrap_or_else(|error| panic!("{error}"))
}

/// `text` is refused on the line that is marked `# <-`, at `key`, for a cause that has `words`.
#[track_caller]
fn refused(text: &str, key: &str, words: &str) {
    let error = Scene::from_toml(text).expect_err("it should be refused");
    let marked = text.lines().position(|line| line.ends_with("# <-")).map(|index| index + 1);
    assert_eq!((error.line(), error.key()), (marked, key), "{error}");
    assert!(error.cause().contains(words), "{error}");
}

#[test]
fn every_key_lands_in_its_field() {
    let scene = read(EVERY_KEY);
    assert_eq!((scene.ticks, scene.config.cell_size, scene.config.subpixel_bits), (90, 64.0, 6));
    assert_eq!(scene.tuning.slope_speed, SlopeSpeed::Surface);
    assert_eq!((scene.tuning.dash_speed, scene.tuning.air_jumps), (None, 1));

    let tiles = scene.tiles.as_ref().unwrap();
    assert_eq!((tiles.size, tiles.columns, tiles.rows()), (Vec2::new(16.0, 8.0), 5, 2));
    let top = [Tile::Rising, Tile::Solid, Tile::Falling, Tile::Empty, Tile::OneWay];
    assert_eq!(tiles.cells[..5], top);

    let surface = scene.solids[0].surface;
    assert_eq!((surface.one_way, surface.layers, surface.conveyor), (true, 3, -0.5));
    let path = Motion::path([[40.0, -60.0], [40.0, -90.0]], 1.5, PathMode::Loop);
    assert_eq!((&scene.platforms[0].def.motion, scene.platforms[1].appear), (&path, 5));
    assert_eq!((scene.crates[0].layers, scene.crates[0].mask), (2, 5));
    assert_eq!((scene.ladders[0].layers, scene.sensors[0].rect.w), (4, 30.0));

    let spans = vec![
        InputSpan::hold(1, 60, Buttons::RIGHT | Buttons::JUMP),
        InputSpan::velocity(61, 61, [500.0, 0.0]),
        InputSpan::impulse(70, [0.0, -3.0]),
    ];
    assert_eq!(scene.players[0].control, Control::Script(spans));
    assert_eq!((&scene.players[1].control, scene.players[1].respawn), (&Control::Bot(7), true));

    let expectation = &scene.expectations[1];
    assert_eq!(
        (expectation.from, expectation.to, expectation.subject),
        (5, 9, Subject::Platform(1))
    );
    let checks = [
        Check::Within(Quantity::X, 0.1, f64::INFINITY),
        Check::NoEvent(EventKind::PlatformBlocked),
    ];
    assert_eq!(expectation.checks, checks);
}

#[test]
fn the_writer_keeps_every_key_and_leaves_out_defaults() {
    let scene = read(EVERY_KEY);
    assert_eq!(read(&scene.to_toml()), scene);

    let plain = "format = 1\nticks = 3\n\n[tuning]\npreset = \"agile\"\ngravity = 0.1\n\n\
                 [[player]]\nposition = [20.00390625, 84]\nbot = -1\n";
    assert_eq!(read(plain).to_toml(), plain);
}

#[test]
fn a_players_tuning_overrides_keys_of_the_scenes() {
    let scene = read(
        "tuning = { gravity = 1, air_jumps = 2 }
         player = [
           { position = [0, 0], tuning = { gravity = 2 } },
           { position = [0, 0], tuning = { preset = 'agile' } },
           { position = [0, 0], tuning = { jump_height = 55, jump_ticks = 10 } },
         ]",
    );
    let tuning = |index: usize| **scene.players[index].tuning.as_ref().unwrap();
    assert_eq!((tuning(0).gravity, tuning(0).air_jumps), (2.0, 2));
    assert_eq!(tuning(1), Tuning::agile());
    assert_eq!((tuning(2).gravity, tuning(2).jump_speed), (1.0, 10.0));
}

#[test]
fn ticks_default_to_the_last_one_named() {
    assert_eq!(read("format = 1").ticks, Scene::DEFAULT_TICKS);
    let scene = read(
        "player = [{ position = [0, 0], input = [{ to = 40, hold = ['left'] }] }]
         expect = [{ tick = 25, x = 0 }, { x = 0 }, { event = 'landed' }]",
    );
    let spans: Vec<_> = scene.expectations.iter().map(|it| (it.from, it.to)).collect();
    assert_eq!((scene.ticks, spans), (40, vec![(25, 25), (40, 40), (0, 40)]));
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let accented = format!("# Château\n{EVERY_KEY}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{accented}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let forms = [
        ("a byte-order mark", format!("\u{FEFF}{accented}").into_bytes()),
        ("CRLF", accented.replace('\n', "\r\n").into_bytes()),
        ("CR", accented.replace('\n', "\r").into_bytes()),
        ("trailing spaces", accented.replace('\n', "  \t\n").into_bytes()),
        ("no-break spaces", accented.replace(' ', "\u{A0}").into_bytes()),
        ("ragged rows", accented.replace("###..\n", "###\n").into_bytes()),
        ("spaces for dots", accented.replace("\\.-", "\\ -").into_bytes()),
        (
            "floats for integers",
            accented.replace("= 90", "= 90.0").replace("bot = 7", "bot = 7e0").into(),
        ),
        ("Latin-1", accented.chars().map(|symbol| symbol as u8).collect()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
    ];

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("niveau d'été.toml");
    for (form, bytes) in forms {
        assert_ne!(bytes, accented.as_bytes(), "{form}");
        fs::write(&path, bytes).unwrap();
        assert_eq!(Scene::load(&path), Ok(read(EVERY_KEY)), "{form}");
    }
}

#[test]
fn unknown_keys_and_words_suggest_the_nearest() {
    refused("ticks = 1\n[[players]] # <-", "players", "did you mean `player`?");
    refused("[[player]]\npostion = [0, 0] # <-", "player[0].postion", "did you mean `position`?");
    refused("[tuning]\ncoyote = 3 # <-", "tuning.coyote", "did you mean `coyote_ticks`?");
    refused("[config]\nStep-Height = 3 # <-", "config.Step-Height", "did you mean `step_height`?");
    refused(
        "[[player]]\nposition = [0, 0]\ninput = [\n{ from = 1, hold = ['rihgt'] }, # <-\n]",
        "player[0].input[0].hold[0]",
        "`rihgt`; did you mean `right`?",
    );
}

#[test]
fn a_key_in_the_wrong_table_says_where_it_belongs() {
    refused("[config]\ngravity = 1 # <-", "config.gravity", "it belongs in [tuning]");
    refused("step_height = 1 # <-", "step_height", "it belongs in [config]");
    refused("[tuning]\nticks = 9 # <-", "tuning.ticks", "before the first table");
    refused("[[player]]\nhold = [] # <-", "player[0].hold", "in a player's `input`");
    refused("[[solid]]\npath = [] # <-", "solid[0].path", "it belongs in [[platform]]");
}

#[test]
fn a_scene_with_no_keys_is_refused() {
    for text in ["", " \r\n", "\u{FEFF}# to do\n"] {
        refused(text, "", "the scene is empty");
    }
}

#[test]
fn a_slope_may_not_join_two_rows() {
    let rows = |quotes, slope| format!("[tiles]\nrows = {quotes}\n../#{slope}\n#####\n{quotes}");
    let error = Scene::from_toml(&rows(r#"""""#, r"\")).unwrap_err();
    assert_eq!((error.line(), error.key()), (Some(3), "tiles.rows"));
    assert!(error.cause().contains("use '''"), "{error}");
    assert_eq!(read(&rows(r#"""""#, r"\\")), read(&rows("'''", r"\")));
}

#[test]
fn things_keep_their_types_and_their_text() {
    let mut scene = read(EVERY_KEY);
    let mob = &scene.things[0].properties;
    assert_eq!([&mob["hit_points"], &mob["pace"]], [&Property::Int(3), &Property::Float(2.0)]);
    assert_eq!(mob["patrol"].as_list().unwrap()[1].as_point(), Some(Vec2::new(160.0, 48.0)));
    assert_eq!(mob["key"].as_reference().map(|key| (key.tag, &*key.room)), Some((8, "Yard")));
    assert_eq!(scene.things[1].shape.bounds(), [0.0, -5.0, 5.0, 5.0].into());
    let cells: Vec<_> = scene.things[2].cells.as_ref().unwrap().iter().map(|cell| cell.x).collect();
    assert_eq!(cells, [0.0, 16.0]);

    let odd = "\"'''\\\r\n[[player]]\u{A0}\u{FEFF}\0é";
    scene.things[0].name = odd.into();
    scene.things[0].properties.insert(odd.into(), Property::Text(odd.into()));
    assert_eq!(read(&scene.to_toml()), scene);
    refused("\n[[thing]] # <-\nclass = 'Mob'", "thing[0].rect", "`point`");
}

#[test]
fn a_level_maps_things_to_handles_by_tag() {
    let level = Level::new(read(EVERY_KEY), Players::Included).unwrap();
    let counts = |level: &Level| -> Vec<_> {
        level.things().map(|(_, has)| (has.obstacles.len(), has.players.len())).collect()
    };
    assert_eq!(counts(&level), [(1, 1), (1, 0), (0, 0)]);
    let solid = level.world.obstacle(level.handles(7).obstacles[0]).unwrap();
    assert_eq!((solid.rect.w, &*level.thing(solid.tag).unwrap().name), (200.0, "Bert"));

    let mut empty = Level::new(read(EVERY_KEY), Players::Omitted).unwrap();
    assert_eq!((counts(&empty), empty.players.len()), (vec![(1, 0), (1, 0), (0, 0)], 0));
    let hero = empty.hero().unwrap();
    assert_eq!(empty.world.tuning(hero.tuning).unwrap().dash_speed, None);
    assert_eq!(empty.world.add_player(&hero).unwrap().index(), 0);
}

#[test]
fn values_of_the_wrong_form_are_refused() {
    refused("\nticks = 2.5 # <-", "ticks", "a whole number from 0 to 100000000, found 2.5");
    refused("ticks = -1 # <-", "ticks", "found -1");
    refused("ticks = '9' # <-", "ticks", "found '9'");
    refused("[[solid]]\nrect = [0, 0, 1] # <-", "solid[0].rect", "[x, y, width, height]");
    refused("[[solid]]\nrect = [0, nan, 1, 1] # <-", "solid[0].rect", "found nan");
    refused("[[solid]]\nrect = [0, 1e99, 1, 1] # <-", "solid[0].rect", "found 1e99");
    refused("\n[solid] # <-\nrect = [0, 0, 1, 1]", "solid", "[[double brackets]]");
    refused("\n[[solid]] # <-\none_way = true", "solid[0].rect", "missing");
    refused("[[player]]\nposition = [0, 0]\ninput = []\nbot = 1 # <-", "player[0].bot", "not both");
    refused("[[platform]]\nrect = [0, 0, 1, 1]\nspeed = 2 # <-", "platform[0].speed", "`path`");
    refused("[[platform]]\nrect = [0, 0, 1, 1]\nwait = 2 # <-", "platform[0].wait", "`path`");
    refused("[tuning] # <-\njump_height = 40", "tuning.jump_ticks", "missing");
    refused("[tiles]\nrows = '''\n###\n#.x # <-\n'''", "tiles.rows", "'x' in column 3");
    refused("ticks = 1\nticks = 2 # <-", "", "duplicate key, in `ticks = 2");
}

#[test]
fn a_newer_format_is_refused_before_its_keys_are() {
    refused("portal = 1\nformat = 2 # <-", "format", "format 2 is newer");
}

#[test]
fn what_the_engine_refuses_is_traced_to_its_line() {
    refused("[config]\nmax_slope = 1\nsubpixel_bits = 40 # <-", "config.subpixel_bits", "is 40");
    refused("[tuning]\nrun_speed = 1\ngravity = -1 # <-", "tuning.gravity", "is -1");
    refused("[tiles]\nrows = '#'\nsize = 0 # <-", "tiles.size", "is 0");
    refused("[tiles]\nrows = '#'\norigin = [1e6, 0] # <-", "tiles.origin", "is 1000000");
    refused("[[ladder]]\nrect = [0, 0, 0, 1] # <-", "ladder[0].rect", "width is 0");

    let player = "[[solid]]\nrect = [0, 0, 9, 9]\n[[player]]\nposition = [50, 0]\n[[player]]\n";
    refused(&format!("{player}position = [1, 1] # <-"), "player[1].position", "inside solid[0]");
    refused(&format!("{player}position = [1e5, 1] # <-"), "player[1].position", "is 100000");
    for (line, key, words) in [
        ("size = [8, -1]", "size", "is -1"),
        ("tuning = { jump_cut = 2 }", "tuning.jump_cut", "is 2"),
        ("input = [{ from = 0, to = 5 }]", "input[0].from", "starts at tick 1"),
        ("input = [{ from = 9, to = 5 }]", "input[0].to", "before"),
        ("input = [{ from = 9, velocity = [5000, 0] }]", "input[0].velocity", "[5000, 0]"),
        (
            "input = [{ to = 9, impulse = [4000, 0] }, { from = 4, impulse = [97, 0] }]",
            "input[1].impulse",
            "on tick 4 the entries add up to [4097, 0]",
        ),
    ] {
        let text = format!("{player}position = [20, 0]\n{line} # <-");
        refused(&text, &format!("player[1].{key}"), words);
    }
}

#[test]
fn a_platform_is_checked_before_it_appears() {
    for appear in [0, 50] {
        let concave = "polygon = [[0, 0], [8, 0], [4, 2], [8, 8], [0, 8]]";
        let text = format!("[[platform]]\nappear = {appear}\n{concave} # <-");
        refused(&text, "platform[0].polygon", "concave");
        for (line, key) in [
            ("velocity = [0, 5000]", "velocity"),
            ("path = [[0, 1e6]]", "path"),
            ("target = [9000, 0]", "target"),
            ("speed = -1 # <-\npath = [[0, 9]]", "speed"),
            ("speed = 3000 # <-\npath = [[0, 9]]\nease = true", "speed"),
            ("wait = 70000 # <-\npath = [[0, 9]]", "wait"),
            ("grip = -1", "grip"),
        ] {
            let text = format!("[[platform]]\nappear = {appear}\nrect = [0, 0, 8, 8]\n{line} # <-");
            refused(&text, &format!("platform[0].{key}"), "must be");
        }
    }
}

#[test]
fn expectations_must_be_about_what_exists() {
    let scene = "ticks = 10\nplayer = [{ position = [0, 0] }]\n\
                 platform = [{ rect = [50, 0, 8, 8], appear = 4 }]\n[[expect]]";
    for (lines, key, words) in [
        ("\nx = 0\ntick = 11 # <-", ".tick", "no tick 11"),
        ("\nx = 0\nfrom = 1\nto = 11 # <-", ".to", "no tick 11"),
        ("\nx = 0\nfrom = 5\nto = 4 # <-", ".to", "before"),
        ("\nx = 0\nplayer = 1 # <-", ".player", "no player 1"),
        ("\nx = 0\ncrate = 0 # <-", ".crate", "no crate 0"),
        ("\nx = 0\nplatform = 0\ntick = 3 # <-", ".tick", "until tick 4"),
        ("\nplatform = 0\nvx = 0 # <-", ".vx", "a platform has no `vx`"),
        ("\nevent = 'crate_crushed' # <-", ".event", "a player has no crate_crushed event"),
        ("\nx = [2, 1] # <-", ".x", "empty"),
        (" # <-\ntick = 1", "", "checks nothing"),
    ] {
        refused(&format!("{scene}{lines}"), &format!("expect[0]{key}"), words);
    }
}

#[test]
fn limits_are_refusals() {
    let nested = |depth| format!("a = {}{} # <-", "[".repeat(depth), "]".repeat(depth));
    refused(&nested(limits::NESTING), "a", "unknown key");
    refused(&nested(limits::NESTING + 1), "", "80 levels");
    let deep = 100_000;
    refused(&nested(deep), "", "80 levels");
    refused(&format!("\na = {}1{} # <-", "{a=".repeat(deep), "}".repeat(deep)), "", "80 levels");
    refused(&format!("\n{}a = 1 # <-", "a.".repeat(deep)), "", "80 levels");

    let ragged = format!("[tiles]\nrows = \"{}{}\" # <-", "#".repeat(deep), "\\n#".repeat(deep));
    refused(&ragged, "tiles.rows", "100000 × 100001 tiles");

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_SIZE as u64 + 1).unwrap();
    let error = Scene::load(file.path()).unwrap_err();
    assert_eq!(error.file(), Some(file.path()));
    assert!(error.cause().contains("128 MiB"), "{error}");
}

#[test]
fn a_large_file_knows_the_line_of_every_expectation() {
    let mut text = String::from("[[player]]\nposition = [0, 0]\n");
    (0..25_000).for_each(|x| writeln!(text, "[[expect]]\nx = {x}").unwrap());
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), text).unwrap();
    let file = SceneFile::open(file.path()).unwrap();
    let lines = [0, 1, 24_999, 25_000].map(|index| file.expectation_line(index));
    assert_eq!(lines, [Some(3), Some(5), Some(50_001), None]);
}

#[test]
fn saving_replaces_the_file_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (path, scene) = (folder.path().join("scene.toml"), read(EVERY_KEY));
    fs::write(&path, "old").unwrap();
    scene.save(&path).unwrap();
    assert_eq!(Scene::load(&path).as_ref(), Ok(&scene));

    let nowhere = folder.path().join("missing/scene.toml");
    assert_eq!(scene.save(&nowhere).unwrap_err().file(), Some(&*nowhere));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

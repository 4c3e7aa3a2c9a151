//! `surefoot render` and `surefoot import`, as a user calls them.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

/// A player runs right along a floor, and a press comes down on it at x = 104.
const PRESS: &str = "
    ticks = 90
    solid = [{ rect = [0, 100, 200, 16] }]
    platform = [{ rect = [80, 0, 60, 14], path = [[80, 86]], speed = 1 }]
    player = [{ position = [10, 84], input = [{ from = 1, to = 60, hold = ['right'] }] }]";

const LEVEL: &str = r#"<map orientation="orthogonal" width="400" height="2" tilewidth="16" tileheight="16">
    <objectgroup name="Deck"><object y="16" width="6400" height="16"/></objectgroup>
    <objectgroup name="Roof"><object y="-90" width="16" height="16"/></objectgroup></map>"#;

/// Runs the command in `folder`, and returns its exit status and all that it printed.
fn surefoot(folder: &Path, arguments: &str) -> (i32, String) {
    fs::write(folder.join("press.toml"), PRESS).unwrap();
    fs::write(folder.join("level.tmx"), LEVEL).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// The width, and the pixels.
fn read_png(path: &Path) -> (usize, Vec<[u8; 3]>) {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width;
    (width as usize, bytes.as_chunks().0.to_vec())
}

/// Each frame as a viewer shows it, with its delay.
fn read_gif(path: &Path) -> Vec<(Vec<[u8; 3]>, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(path).unwrap()).unwrap();
    let width = usize::from(decoder.width());
    let mut shown = vec![[0; 3]; width * usize::from(decoder.height())];
    let show = |frame: gif::Frame| {
        let [left, top, columns] = [frame.left, frame.top, frame.width].map(usize::from);
        for (index, &[r, g, b, a]) in frame.buffer.as_chunks().0.iter().enumerate() {
            if a != 0 {
                shown[(top + index / columns) * width + left + index % columns] = [r, g, b];
            }
        }
        (shown.clone(), frame.delay)
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}

/// The first and last column that hold `color`.
fn span(width: usize, pixels: &[[u8; 3]], color: [u8; 3]) -> Option<(usize, usize)> {
    let columns =
        (0..pixels.len()).filter(|&index| pixels[index] == color).map(|index| index % width);
    columns.clone().min().zip(columns.max())
}

const FIRST_PLAYER: [u8; 3] = [0xFF, 0x7A, 0x45];
const CRUSH: [u8; 3] = [0xFF, 0x45, 0x60];

#[test]
fn a_png_has_the_trail_and_a_mark_where_it_ends() {
    let folder = tempfile::tempdir().unwrap();
    let (status, said) =
        surefoot(folder.path(), "render press.toml -o a.png --size 400x300 --scale 2");
    assert_eq!(status, 0, "{said}");
    let (width, pixels) = read_png(&folder.path().join("a.png"));
    assert_eq!((width, pixels.len()), (400, 400 * 300));
    let (start, _) = span(width, &pixels, FIRST_PLAYER).unwrap();
    let (left, right) = span(width, &pixels, CRUSH).unwrap();
    assert!(
        start.abs_diff(2 * 14) <= 4 && (left + right).abs_diff(4 * 104) <= 2,
        "{start} {left} {right}"
    );
}

#[test]
fn a_gif_keeps_time_and_shows_the_run() {
    let folder = tempfile::tempdir().unwrap();
    surefoot(folder.path(), "render press.toml -o a.gif --size 480x360 --scale 2 --ticks 89");
    let frames = read_gif(&folder.path().join("a.gif"));
    assert_eq!((frames.len(), frames.iter().map(|(_, delay)| delay).sum::<u16>()), (45, 150));
    // The floor, 200 px wide, is in the middle, so the picture starts 20 px to its left.
    for (frame, x) in [(0, 34), (10, 64), (30, 124)] {
        let (left, right) = span(480, &frames[frame].0, FIRST_PLAYER).unwrap();
        assert!(left < 2 * x && 2 * x < right && right - left < 20, "{frame}: {left} {right}");
    }
    let last = &frames[44].0;
    assert!(span(480, last, FIRST_PLAYER).is_none() && span(480, last, CRUSH).is_some());
}

#[test]
fn a_gif_of_every_tick_plays_at_true_speed() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "render press.toml -o a.gif --size 48x36 --ticks 59 --every 1";
    assert!(surefoot(folder.path(), arguments).1.contains("1 tick in 6 is left out"));
    let delays: Vec<_> = read_gif(&folder.path().join("a.gif")).iter().map(|it| it.1).collect();
    assert_eq!(delays, [2; 50]);
}

#[test]
fn a_large_level_is_scaled_in_a_png_and_followed_in_a_gif() {
    let folder = tempfile::tempdir().unwrap();
    let (_, said) = surefoot(folder.path(), "render level.tmx --solid Deck -o a.gif --ticks 4");
    assert!(said.contains("at scale 2, following player 0"), "{said}");
    surefoot(folder.path(), "render level.tmx --solid Deck -o a.png --ticks 4");
    assert_eq!(read_png(&folder.path().join("a.png")).0, 1600);
}

#[test]
fn a_level_runs_directly_as_its_scene_does() {
    let folder = tempfile::tempdir().unwrap();
    let (status, said) =
        surefoot(folder.path(), "import level.tmx --solid Deck --bots 3 -o a.toml");
    assert!(status == 0 && said.contains("skipped layer `Roof`"), "{said}");
    let [saved, direct] = ["a.toml", "level.tmx --solid Deck --bots 3"]
        .map(|what| surefoot(folder.path(), &format!("run {what} --ticks 50 --trace")).1);
    assert!(saved.lines().count() == 51 && direct.starts_with(&saved));
}

#[test]
fn bad_input_names_its_cause_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, cause) in [
        ("import level.tmx -o a.toml", "`Deck`: 1 object"),
        ("import level.tmx --solid Deck -o ./level.tmx", "would replace the input"),
        ("import level.tmx --solid Deck=x -o a.toml", "`x` is not an id"),
        ("run press.toml --bots 3", "flags for levels do not apply"),
        ("render press.toml -o a.jpg", ".png or .gif"),
        ("render press.toml -o a.png --follow 1", "no player 1"),
        ("render press.toml -o a.png --size 0x9", "from 1 to 8192"),
        ("render press.toml -o gone/a.png", "cannot write"),
    ] {
        let (status, said) = surefoot(folder.path(), arguments);
        assert!(status == 2 && said.contains(cause), "{arguments}: {said}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

//! The `surefoot` binary, as a user or a script meets it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const WALK: &str = "ticks = 10
[[solid]]
rect = [0, 100, 200, 16]
[[player]]
position = [20, 84]
input = [{ from = 1, to = 10, hold = ['right'] }]
[[expect]]
tick = 10
x = 35
";

/// A folder to run in, with a `scene.toml`.
struct Folder(TempDir);

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(scene: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("scene.toml"), scene).unwrap();
        Self(folder)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// The standard output of a run that succeeds and has nothing else to say.
    #[track_caller]
    fn stdout(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
        outcome.stdout
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, words: &str) {
        let outcome = self.run(arguments);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{}", outcome.stderr);
        assert!(outcome.stderr.contains(words), "{}", outcome.stderr);
    }
}

#[test]
fn run_sums_up_for_people() {
    let folder = Folder::with(WALK);
    let summary = folder.stdout("run scene.toml");
    assert!(summary.contains("10 ticks on 1 thread") && summary.contains("1 passed, 0 failed"));
    assert!(
        folder.stdout("run scene.toml --ticks 4").contains("0 passed, 0 failed, 1 not reached")
    );
    let json = folder.stdout("run scene.toml --ticks 4 --json");
    assert!(json.contains(r#""passed":0,"failed":0,"not_reached":1"#), "{json}");
}

#[test]
fn a_failed_expectation_is_status_1_and_keeps_out_of_json() {
    let folder = Folder::with(&WALK.replace("x = 35", "x = 36"));
    let failure = "scene.toml:7: failed at tick 10, player 0: x is 35, expected 36\n";
    let summary = folder.run("run scene.toml");
    assert_eq!(summary.status, 1);
    assert!(summary.stdout.ends_with(failure), "{}", summary.stdout);

    for flag in ["--json", "--trace"] {
        let outcome = folder.run(&format!("run scene.toml {flag}"));
        assert_eq!((outcome.status, &*outcome.stderr), (1, failure));
        assert!(outcome.stdout.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()));
    }
}

#[test]
fn the_trace_has_a_line_for_each_tick_from_0() {
    let trace = Folder::with(WALK).stdout("run scene.toml --trace --ticks 2");
    let lines = trace.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let places: Vec<_> = lines.map(|line| json!([line["tick"], line["players"][0]["x"]])).collect();
    assert_eq!(places, [json!([0, 20]), json!([1, 21.5]), json!([2, 23])]);
}

#[test]
fn json_has_the_figures() {
    let figures = Folder::with(WALK).json("run scene.toml --threads 2");
    let counts = ["players", "platforms", "ticks", "threads", "alive", "riding", "crushed"];
    assert_eq!(counts.map(|key| figures[key].as_u64().unwrap()), [1, 0, 10, 2, 1, 0, 0]);
    assert_eq!(figures["backend"], surefoot::BACKEND);
    assert_eq!(figures["checksum"].as_str().unwrap().len(), 16);
    assert!(
        ["median_ms", "p99_ms", "max_ms"].map(|key| figures[key].as_f64().unwrap()).is_sorted()
    );
}

#[test]
fn a_saved_workload_ends_as_its_bench_does_however_it_is_run() {
    let folder = Folder::with("");
    let bench = "bench crush --players 200 --platforms 50 --ticks 130";
    assert_eq!(folder.stdout(&format!("{bench} --save scene.toml")), "");
    let figures = folder.json(bench);
    assert!(figures["crushed"].as_u64().unwrap() > 0);
    assert!(figures["shares"]["moving"].as_f64().unwrap() > 0.5);

    let trace = folder.stdout("run scene.toml --trace");
    for flags in ["--threads 3", "--rollback 8", "--engine scalar", "--engine scalar --rollback 2"]
    {
        let run = folder.json(&format!("run scene.toml {flags}"));
        for key in ["checksum", "crushed", "ticks"] {
            assert_eq!(run[key], figures[key], "{flags}");
        }
        assert!(folder.stdout(&format!("run scene.toml --trace {flags}")) == trace, "{flags}");
    }
}

#[test]
fn against_times_a_second_run() {
    let folder = Folder::with("");
    let bench = "bench --players 40 --platforms 10 --ticks 25 --against";
    let report = folder.json(&format!("{bench} scalar"));
    let second = &report["against"];
    assert_eq!((&second["backend"], &second["checksum"]), (&json!("scalar"), &report["checksum"]));
    let [first, second] = [&report, second].map(|run| run["median_ms"].as_f64().unwrap());
    assert!((report["ratio"].as_f64().unwrap() * first / second - 1.0).abs() < 1e-4);

    let second = &folder.json(&format!("{bench} fast,threads=2,players=7,platforms=3"))["against"];
    let changed = json!(["workload", "threads", "players", "platforms"].map(|key| &second[key]));
    assert_eq!(changed, json!(["fast", 2, 7, 3]));
}

#[test]
fn bad_input_is_status_2_with_its_cause() {
    let folder = Folder::with(&WALK.replace("position", "positon"));
    folder.refuses("run scene.toml", "scene.toml:5: player[0].positon: unknown key");
    folder.refuses("run missing.toml", "missing.toml: cannot read");
    folder.refuses("run scene.toml --threads 0", "from 1 to");
    folder.refuses("run scene.toml --trace --json", "--json");
    folder.refuses("bench standrad", "standard");
    folder.refuses("bench --players 99999999999", "not 99999999999");
    folder.refuses("bench --against nothing", "threads=N");
    folder.refuses("bench slopes --engine scalar", "box scenes only");
    folder.refuses("bench --players 1 --platforms 1 --save no/such.toml", "no/such.toml: cannot");

    let capsule = Folder::with(&WALK.replace("[[player]]", "[[player]]\nshape = 'capsule'"));
    capsule.refuses("run scene.toml --engine scalar", "scene.toml:4: player[0]: ");
}

#[test]
#[cfg(target_os = "linux")]
fn past_a_limit_the_refusal_needs_little_memory_and_time() {
    let many = 200_000;
    let corners = (0..many).map(|at| format!("[{at}, {}],", at % 2)).collect::<String>();
    let tmx = |size: &str, data: &str| {
        let layer =
            format!("<layer name='solid' {size}><data encoding='csv'>{data}</data></layer>");
        format!("<map orientation='orthogonal' {size} tilewidth='16' tileheight='16'>{layer}</map>")
    };
    let files = [
        ("deep.toml", format!("a = {}", "[".repeat(many)), "80 levels"),
        ("long.toml", "ticks = 100000001".into(), "100000001"),
        ("corners.toml", format!("[[solid]]\npolygon = [{corners}]"), "solid[0]"),
        ("far.toml", "[[solid]]\nrect = [0, 0, 1e9, 1e9]".into(), "1000000000"),
        ("quick.toml", "[[platform]]\nrect = [0, 0, 8, 8]\nvelocity = [5000, 0]".into(), "5000"),
        (
            "ragged.toml",
            format!("[tiles]\nrows = \"{}{}\"", "#".repeat(many), "\\n#".repeat(many)),
            "200000 × 200001 tiles",
        ),
        ("vast.tmx", tmx("width='2000000000' height='2000000000'", "1"), "vast.tmx"),
        ("deep.tmx", format!("<map>{}", "<group>".repeat(many)), "deep.tmx"),
        ("deep.tmj", "{\"layers\":[".repeat(many), "deep.tmj"),
        ("deep.ldtk", "{\"levels\":[".repeat(many), "deep.ldtk"),
    ];
    let folder = Folder::with("");
    let refuses = |arguments: &str, words: &str| {
        // The caps are 512 MB of data and 20 s of processor time. Past either, it dies by a signal.
        let script = format!("ulimit -d 512000; ulimit -t 20; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_surefoot")]).current_dir(folder.0.path());
        let output = shell.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{arguments}: {message}");
        assert!(message.contains(words) && message.len() < 500, "{arguments}: {message:.500}");
    };
    for (name, text, words) in files {
        fs::write(folder.0.path().join(name), text).unwrap();
        refuses(&format!("run {name}"), words);
    }
    fs::File::create(folder.0.path().join("large.toml")).unwrap().set_len(1 << 34).unwrap();
    refuses("run large.toml", "128 MiB");
    refuses("run /dev/zero", "128 MiB");
    refuses("bench --players 99999999", "99999999");
    refuses("bench --platforms 99999999", "99999999");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with(WALK);
    let mut command = folder.command("run scene.toml --trace --ticks 100000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(first.starts_with(r#"{"tick":0,"#));
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_feature = "avx2"))]
#[ignore = "needs qemu-user"]
fn a_cpu_without_avx2_gets_a_message() {
    for (cpu, status) in [("Nehalem", 2), ("SandyBridge", 2), ("Haswell", 0)] {
        let arguments = ["-cpu", cpu, env!("CARGO_BIN_EXE_surefoot"), "--version"];
        let output = Command::new("qemu-x86_64").args(arguments).output().unwrap();
        let is_told = String::from_utf8_lossy(&output.stderr).contains("needs a CPU with AVX2");
        assert_eq!((output.status.code(), is_told), (Some(status), status != 0), "{cpu}");
    }
}

#[test]
fn check_judges_the_promises() {
    let folder = Folder::with(WALK);
    let ending = "  checked     crushes: 0, abstentions: 0\n  promises    kept\n";
    assert!(folder.stdout("run scene.toml --check").ends_with(ending));
    assert_eq!(folder.run("run scene.toml --check --engine scalar").status, 2);
}

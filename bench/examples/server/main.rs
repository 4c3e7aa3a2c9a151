//! A server of 20,000 players who join and leave, and one client that predicts its own player over
//! a link that delays and loses messages. `docs/netcode.md` explains it.
//!
//! `cargo run --release --example server` prints what each part of the server's frame costs.

mod client;
mod link;
mod server;

use std::time::{Duration, Instant};

use client::Client;
use fastrand::Rng;
use link::{Link, Update};
use server::{PARTS, Server};
use surefoot::Buttons;
use surefoot_bench::Workload;
use surefoot_scene::{Level, Players};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Frames that a message takes, each way: 67 ms.
const DELAY: u64 = 4;
/// The client runs this far ahead, so that its inputs and some of their repeats arrive in time.
const LEAD: u64 = DELAY + 2;

struct Setup {
    players: usize,
    frames: u64,
    /// The share of messages that is lost.
    loss: f32,
    /// Once in this many frames the server knocks the client's player, which no client can foresee.
    knock_frames: u64,
}

struct Report {
    /// For each frame, the time of each of `PARTS`.
    times: Vec<[Duration; PARTS.len()]>,
    client_time: Duration,
    join_bytes: usize,
    server: Server,
    client: Client,
}

fn random_buttons(rng: &mut Rng) -> Buttons {
    let run = [Buttons::LEFT, Buttons::RIGHT, Buttons::NONE][rng.usize(..3)];
    if rng.u8(..3) == 0 { run | Buttons::JUMP } else { run }
}

fn run(setup: &Setup) -> Result<Report> {
    let scene = Workload::Standard.scene(setup.players, setup.players / 4)?;
    let mut server = Server::new(Level::new(scene.clone(), Players::Included)?.world);
    let (bytes, hero) = (server.world.snapshot().to_bytes_without_terrain(), server.seats[0]);
    let mut client = Client::join(Level::new(scene, Players::Omitted)?.world, &bytes, hero)?;
    (0..LEAD).try_for_each(|_| client.predict(Buttons::NONE).map(drop))?;

    let (mut up, mut down) = (Link::new(DELAY, setup.loss, 1), Link::new(DELAY, setup.loss, 2));
    let (mut rng, mut buttons) = (Rng::with_seed(3), Buttons::NONE);
    let (mut times, mut client_time) = (Vec::new(), Duration::ZERO);
    for frame in 1..=setup.frames {
        let start = Instant::now();
        while let Some(packet) = down.receive(frame) {
            client.reconcile(&Update::read(Vec::as_slice(&packet))?)?;
        }
        if rng.u8(..10) == 0 {
            buttons = random_buttons(&mut rng);
        }
        up.send(frame, client.predict(buttons)?);
        client_time += start.elapsed();

        while let Some(inputs) = up.receive(frame) {
            server.receive(inputs);
        }
        if frame % setup.knock_frames == 0 && server.world.player(hero)?.alive {
            server.world.add_impulse(hero, [2.0, -3.0])?;
        }
        times.push(server.frame(|packet| down.send(frame, packet.to_vec()))?);
    }
    Ok(Report { times, client_time, join_bytes: bytes.len(), server, client })
}

fn main() -> Result<()> {
    let setup = Setup { players: Workload::PLAYERS, frames: 600, loss: 0.1, knock_frames: 100 };
    let Report { times, client_time, join_bytes, server, client } = run(&setup)?;

    println!("{} players, {} frames, on one thread\n", server.seats.len(), times.len());
    println!("{:18}{:>10}{:>10}", "ms for each frame", "median", "p99");
    let row = |name: &str, mut times: Vec<Duration>| {
        times.sort_unstable();
        let [median, p99] = [50, 99].map(|at| times[times.len() * at / 100].as_secs_f64() * 1e3);
        println!("{name:18}{median:10.2}{p99:10.2}");
    };
    for (part, name) in PARTS.into_iter().enumerate() {
        row(name, times.iter().map(|frame| frame[part]).collect());
    }
    row("all, of 16.67", times.iter().map(|frame| frame.iter().sum()).collect());

    let each = server.bytes_sent * 60 / times.len() / server.seats.len();
    println!("\nEach player is sent {each} bytes a second, after {join_bytes} to join.");
    println!(
        "With {:.0}% of messages lost, the client was right {} times and corrected {} times.",
        setup.loss * 100.0,
        client.confirmed,
        client.corrected
    );
    let client_ms = client_time.as_secs_f64() * 1e3 / times.len() as f64;
    println!("It takes {client_ms:.2} ms a frame, and last saw {} others.", client.others_seen);
    Ok(())
}

#[test]
fn the_client_is_wrong_only_when_it_cannot_know() -> Result<()> {
    let calm = Setup { players: 200, frames: 300, loss: 0.0, knock_frames: u64::MAX };
    let Report { client, .. } = run(&calm)?;
    assert!(client.confirmed > 90 && client.others_seen > 0);
    assert_eq!(client.corrected, 0);

    // Each knock costs one correction, and so does each run of lost inputs.
    let Report { client, .. } = run(&Setup { loss: 0.2, knock_frames: 70, ..calm })?;
    assert!((4..12).contains(&client.corrected), "{} corrections", client.corrected);
    Ok(())
}

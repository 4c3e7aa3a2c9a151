//! A two-player game under GGRS. On every frame its SyncTest session goes back 8 frames, plays them
//! again and compares the checksums. A peer-to-peer session makes the same three requests.

use std::error::Error;

use ggrs::{GgrsRequest, PredictRepeatLast, SessionBuilder};
use surefoot::{Buttons, PlayerId, Snapshot, Tuning, World};
use surefoot_bench::Workload;
use surefoot_scene::{Bot, Runner};

/// How many frames a rollback may go back.
const WINDOW: usize = 8;
const PLAYERS: usize = 2;

struct Setup;

impl ggrs::Config for Setup {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    /// GGRS would drop each state that it replaces. The game keeps them instead, to reuse.
    type State = ();
    type Address = ();
}

struct Game {
    world: World,
    heroes: Vec<PlayerId>,
    /// By frame, in a ring.
    saved: [Snapshot; WINDOW + 2],
}

impl Game {
    fn new() -> Result<Self, Box<dyn Error>> {
        let level: Runner = Runner::new(&Workload::Moves.scene(50, 50)?)?;
        let heroes = level.player_ids()[..PLAYERS].to_vec();
        Ok(Self { world: level.world().clone(), heroes, saved: Default::default() })
    }

    fn handle(&mut self, request: GgrsRequest<Setup>) -> Result<(), surefoot::Error> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                self.world.save(&mut self.saved[frame as usize % (WINDOW + 2)]);
                cell.save(frame, None, Some(self.world.checksum().into()));
            }
            GgrsRequest::LoadGameState { frame, .. } => {
                self.world.restore(&self.saved[frame as usize % (WINDOW + 2)]);
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                for (&hero, (bits, _)) in self.heroes.iter().zip(inputs) {
                    self.world.set_input(hero, Buttons::from_bits(bits))?;
                }
                self.world.step();
            }
        }
        Ok(())
    }
}

/// Stands in for a gamepad.
fn read_buttons(player: usize, frame: u64) -> Buttons {
    Bot::new(player as u64, &Tuning::agile()).buttons(frame)
}

/// Plays `frames` frames, and passes each request to `handle`.
fn sync_test(
    frames: u64,
    mut handle: impl FnMut(GgrsRequest<Setup>) -> Result<(), surefoot::Error>,
) -> Result<(), Box<dyn Error>> {
    // GGRS wants the distance that it checks to be less than the one that it predicts.
    let mut session = SessionBuilder::<Setup>::new()
        .with_num_players(PLAYERS)?
        .with_max_prediction_window(WINDOW + 1)
        .with_check_distance(WINDOW)
        .start_synctest_session()?;
    for frame in 0..frames {
        for player in 0..PLAYERS {
            session.add_local_input(player, read_buttons(player, frame).bits())?;
        }
        session.advance_frame()?.into_iter().try_for_each(&mut handle)?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new()?;
    sync_test(600, |request| game.handle(request))?;
    println!("{} frames in sync; checksum {:016x}", game.world.tick(), game.world.checksum());
    Ok(())
}

#[test]
fn the_session_stays_in_sync_and_ends_as_a_game_without_rollback() {
    let ([mut game, mut plain], mut depths) = ([(); 2].map(|()| Game::new().unwrap()), Vec::new());
    let handle = |request| {
        if let GgrsRequest::LoadGameState { frame, .. } = request {
            depths.push(game.world.tick() - frame as u64);
        }
        game.handle(request)
    };
    sync_test(300, handle).unwrap();
    assert_eq!(depths, [8; 300 - 9]);

    for frame in 0..300 {
        for (player, &hero) in plain.heroes.iter().enumerate() {
            plain.world.set_input(hero, read_buttons(player, frame)).unwrap();
        }
        plain.world.step();
    }
    assert_eq!(game.world.checksum(), plain.world.checksum());
}

#[test]
fn the_session_notices_a_change_that_is_not_replayed() {
    let (mut game, mut requests) = (Game::new().unwrap(), 0);
    let outcome = sync_test(60, |request| {
        requests += 1;
        if requests > 500 {
            game.world.set_player_mask(game.heroes[0], 1 | requests << 1)?;
        }
        game.handle(request)
    });
    let error = outcome.unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(ggrs::GgrsError::MismatchedChecksum { .. })));
}

//! The built-in level.

use surefoot_scene::{Error, Scene};

use crate::game::Game;
use crate::hud::Sign;

const SIGNS: &[Sign] = &[
    ([72.0, 60.0], "THE TOP"),
    ([216.0, 214.0], "WALLS\nSpace: wall jump\nC: grab, W: climb"),
    ([470.0, 236.0], "LOW ROOF\nS: crouch\nS + Shift: slide"),
    ([566.0, 196.0], "WEDGE\nno jitter, and\nyou can jump out"),
    ([716.0, 150.0], "LADDER\nW and S"),
    ([776.0, 176.0], "ONE-WAYS\nS + Space: drop"),
    ([910.0, 222.0], "SLOPES"),
    ([1030.0, 208.0], "SUREFOOT\nSpace jumps, twice.\nThere is more both ways."),
    ([1000.0, 262.0], "SPRING"),
    ([1030.0, 56.0], "ENEMIES\nland on them"),
    ([1140.0, 232.0], "CRATES\npush and stack"),
    ([1196.0, 186.0], "LEDGE\nfall against it,\nW: climb"),
    ([1304.0, 232.0], "CRUSHER\nand a belt"),
    ([1384.0, 62.0], "SEESAW"),
    ([1456.0, 36.0], "WHEEL"),
    ([1630.0, 44.0], "SHIP\nclimb the mast"),
    ([1560.0, 216.0], "PLATFORMS\nblock each other\nand turn round"),
    ([1700.0, 190.0], "LIFT"),
    ([1840.0, 130.0], "ICE"),
    ([2010.0, 100.0], "LONG GAP\njump twice, then\nShift: dash"),
];

impl Game {
    /// The built-in level.
    pub fn built_in() -> Result<Self, Error> {
        let level = Scene::from_toml(include_str!("../showcase.toml"))?;
        Ok(Self::new(level, "playground")?.with_signs())
    }

    /// The same with the built-in level's signs, for an edit of that.
    #[must_use]
    pub fn with_signs(mut self) -> Self {
        self.signs = SIGNS;
        self
    }
}

#[cfg(test)]
mod tests {
    use surefoot::{Buttons, EventKind, Side};
    use surefoot_scene::Runner;

    use super::*;
    use crate::playthrough::Playthrough;

    #[test]
    fn the_seesaw_and_a_gondola_carry_and_the_ship_has_a_ladder_and_spikes() {
        let game = Game::built_in().unwrap();
        let after = |position: [f32; 2], buttons, ticks| {
            let mut hero = game.level().players[0].clone();
            hero.position = position.into();
            let mut play = Playthrough::new(game.level(), &hero).unwrap();
            let survives = (0..ticks).all(|_| play.step(buttons).is_ok() && play.hero().alive);
            (survives, play.hero().support.map(|id| id.index()), play.hero().position.y)
        };
        assert_eq!(after([1400.0, 85.0], Buttons::NONE, 480).1, Some(5));
        assert_eq!(after([1476.0, 92.0], Buttons::NONE, 720), (true, Some(8), 92.0));
        assert!(after([1671.0, 64.0], Buttons::UP, 100).2 < 10.0);
        assert!(!after([1708.0, 50.0], Buttons::NONE, 20).0);
    }

    #[test]
    fn the_spring_leads_to_coins_and_enemies_and_the_play_replays() {
        let mut play = Game::built_in().unwrap().playthrough;
        let mut seen = Vec::new();
        for _ in 0..900 {
            let (hero, world) = (play.hero(), play.world());
            // Onto the spring; then it hops after the nearest enemy.
            let enemies = world.players().filter(|it| it.alive && it.id != hero.id);
            let enemy = enemies.map(|it| it.position.x + 2.0).reduce(f32::min);
            let is_up = hero.position.y < 100.0;
            let gap = enemy.filter(|_| is_up).unwrap_or(996.0) - hero.position.x;
            let way = if gap < 0.0 { Buttons::LEFT } else { Buttons::RIGHT };
            let hops =
                is_up && if hero.grounded { gap.abs() < 50.0 } else { hero.velocity.y < 0.0 };
            play.step(if hops { way | Buttons::JUMP } else { way }).unwrap();
            seen.extend(play.world().events().iter().map(|it| (it.kind, it.side, it.player_tag)));
        }
        for wanted in [
            (EventKind::Bounced, Some(Side::Bottom), 0),
            (EventKind::Entered, None, 0),
            (EventKind::Touched, Some(Side::Bottom), 0),
            (EventKind::Killed, None, 2),
        ] {
            assert!(seen.contains(&wanted), "no {wanted:?}");
        }

        let scene = Scene::from_toml(&play.recording().to_toml()).unwrap();
        let mut replay: Runner = Runner::new(&scene).unwrap();
        (0..scene.ticks).for_each(|_| replay.step().unwrap());
        assert_eq!(replay.world().checksum(), play.world().checksum());
    }
}

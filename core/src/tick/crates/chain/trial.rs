//! Where one crate or player would go, and making it go there.

use super::MAX_YIELDS;
use crate::collide::Scope;
use crate::lanes::{Mask, Select, WIDTH, Words};
use crate::store::key;
use crate::tick::carry::carry_of;
use crate::tick::crates::loose::{Loose, index, is_player};
use crate::tick::players::accept;
use crate::tick::push::push;
use crate::tick::{Log, Shove, Shoved, crush, shove};
use crate::{ObstacleKind, Vec2, World};

/// Where one loose thing would go.
pub(super) struct Trial {
    pub who: Loose,
    pub shoved: Shoved,
    pub lane: usize,
}

impl Trial {
    pub fn has_room(&self) -> bool {
        !self.shoved.stuck.get(self.lane)
    }

    /// 0 if it was pushed along x, 1 along y.
    pub fn axis(&self) -> usize {
        let push = self.shoved.owed.get(self.lane);
        usize::from(push.y.abs() > push.x.abs())
    }
}

impl World {
    /// How far a trial is from where its body is now.
    pub(super) fn shift(&self, trial: &Trial) -> Vec2 {
        trial.shoved.position.get(trial.lane) - self.record(trial.who).bounds.position()
    }

    pub(super) fn try_giving_way(&mut self, who: Loose, to: Loose) -> Trial {
        let (start, mut shoved, mut support, lane, viewer) = self.load(who);
        let standing = *self.scratch.crates.chains.standing(who);
        let extra = [to, standing.pins[0].unwrap_or(to), standing.pins[1].unwrap_or(to)];
        let mut view =
            self.scenery.view_without_crates().with_players(&self.scratch.crates.bystanders.table);
        view.extra = &extra;

        let active = Mask::from_fn(|other| other == lane);
        let mut scope =
            Scope::new(&self.rules, &view, &mut self.scratch.crew.foreman().nearby[0], viewer);
        // Steps onto each other can go round in circles, so a second try takes none unless it must.
        push(
            &mut scope,
            &Shove { step_on: !standing.squeezed, ..start },
            &mut shoved,
            Mask::NONE,
            active,
        );
        if shoved.stuck.any() {
            // It may have been carried up a step or a slope, to where it cannot be pushed back.
            let carry = carry_of(&self.rules, &view, &viewer, &start.start, &mut support);
            if standing.squeezed {
                crush::last_resorts(&mut scope, &start, carry, &mut shoved);
            } else if (shoved.stuck & !carry.is_zero()).any() {
                crush::refuse_carry(&mut scope, &start, carry, &mut shoved);
            }
        }
        // A platform that appeared on it has no side to push from, but is no room either.
        let inside = scope.overlap(&start.start.at(shoved.position), active);
        shoved.stuck |= inside.lt(Words::splat(key::new(ObstacleKind::Crate, 0)));
        shoved.stuck |= active & Mask::splat(standing.yields >= MAX_YIELDS);
        Trial { who, shoved, lane }
    }

    /// Where `who` goes from its start, if nothing loose but `walls` is in its way.
    pub(super) fn try_afresh(&mut self, who: Loose, walls: &[Loose]) -> Trial {
        let (start, mut shoved, support, lane, viewer) = self.load(who);
        let mut view =
            self.scenery.view_without_crates().with_players(&self.scratch.crates.bystanders.table);
        view.extra = walls;

        let active = Mask::from_fn(|other| other == lane);
        let mut scope =
            Scope::new(&self.rules, &view, &mut self.scratch.crew.foreman().nearby[0], viewer);
        let carry = carry_of(&self.rules, &view, &viewer, &start.start, &mut { support });
        shoved.update(active, shove(&mut scope, &start, carry, active));
        Trial { who, shoved, lane }
    }

    /// Moves or kills one loose thing. What rides on it, and what it pushed from a place that it
    /// now gives up, start their ticks again.
    pub(super) fn commit(&mut self, trial: &Trial) {
        let mut followers = std::mem::take(&mut self.scratch.crates.to_visit);
        self.find_followers(trial, &mut followers);
        self.commit_alone(trial);
        while let Some(who) = followers.pop() {
            let standing = self.scratch.crates.chains.standing(who);
            standing.pushers = [None; 2];
            let alone = self.try_afresh(who, &[]);
            if alone.has_room() && self.record(who).key() != key::NONE {
                self.scratch.crates.chains.standing(who).pins = [None; 2];
                self.find_followers(&alone, &mut followers);
                self.commit_alone(&alone);
            }
        }
        self.scratch.crates.to_visit = followers;
    }

    fn find_followers(&mut self, trial: &Trial, followers: &mut Vec<Loose>) {
        let mut found = std::mem::take(&mut self.scratch.crates.riders);
        let ours = self.record(trial.who);
        let shift = <[f32; 2]>::from(self.shift(trial));
        let gives_up = |axis: usize| !trial.has_room() || shift[axis] * ours.moved[axis] < 0.0;
        let standings = &self.scratch.crates.chains.standings;
        let pushers_of = |who: Loose| standings[usize::from(is_player(who))][index(who)].pushers;
        self.find_near(trial.who, &mut found, |other, theirs| {
            let follows = trial.has_room() && self.rides(other, theirs, &ours)
                || (0..2).any(|axis| pushers_of(other)[axis] == Some(trial.who) && gives_up(axis));
            // A rider may be what pushed it.
            follows && !pushers_of(trial.who).contains(&Some(other))
        });
        followers.extend(found.iter().rev().map(|&(_, who)| who));
        self.scratch.crates.riders = found;
    }

    fn commit_alone(&mut self, Trial { who, shoved, lane }: &Trial) {
        let at = index(*who);
        if is_player(*who) {
            let block = &mut self.players.blocks[at / WIDTH];
            let mut log = Log { notes: &mut self.scratch.notes, players: block.index };
            accept(block, shoved, self.rules.range, &mut log);
            self.scratch.crates.bystanders.update(block, at);
        } else {
            self.relist_crate(at, |world| world.accept_for_crate(at, shoved, *lane));
            let swept = self.record(*who).swept();
            self.scratch.crates.bystanders.cover(&self.players, at, swept);
        }
        self.scratch.crates.chains.enqueue(*who);
    }
}

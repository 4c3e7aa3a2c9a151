//! Loose things that platforms have run into each other. This is rare, so it is done one pair at a
//! time; but each trial is the same push kernel that everything else uses.
//!
//! Of two that have met, each is tried as the one that gives way. If both can, it was a carry, and
//! the one that was heading for the other stops. If only one can, the other is being pushed, and
//! the push passes on: the one that gave way is *pinned* by the other from then on. If neither can,
//! the pins lead back through the whole chain, and it has a `victim`.

mod footing;
mod passer;
mod trial;
mod victim;

use std::collections::VecDeque;

use footing::Footing;
use trial::Trial;

use super::loose::{Loose, index, is_player};
use crate::lanes::{Mask, WIDTH};
use crate::store::{Key, Place, Records};
use crate::{Vec2, World};

/// Giving way this often in one tick means going round in circles, which counts as having no room.
const MAX_YIELDS: u8 = 32;

#[derive(Clone, Copy, Debug, Default)]
struct Standing {
    yields: u8,
    /// It may use its last resorts.
    squeezed: bool,
    queued: bool,
    /// By what, along x and along y.
    pins: [Option<Loose>; 2],
    /// What it last gave way to along each, pinned or not.
    pushers: [Option<Loose>; 2],
    /// Some of its motion is another's push, and so not its own to take back.
    driven: bool,
    /// As it was before anything loose pushed it.
    footing: Option<Footing>,
}

#[derive(Debug, Default)]
pub(super) struct Chains {
    /// Of crates, then of players. All are the default between ticks.
    standings: [Vec<Standing>; 2],
    touched: Vec<Loose>,
    queue: VecDeque<Loose>,
    /// The keys and places of what is near the one being looked at.
    neighbours: Vec<(Key, Loose)>,
    members: Vec<Loose>,
}

impl Chains {
    fn of(&self, who: Loose) -> &Standing {
        &self.standings[usize::from(is_player(who))][index(who)]
    }

    fn standing(&mut self, who: Loose) -> &mut Standing {
        &mut self.standings[usize::from(is_player(who))][index(who)]
    }

    fn enqueue(&mut self, who: Loose) {
        if !std::mem::replace(&mut self.standing(who).queued, true) {
            self.queue.push_back(who);
            self.touched.push(who);
        }
    }
}

impl World {
    pub(in crate::tick) fn pass_pushes_on(&mut self) {
        self.scratch.crates.bystanders.gather(&self.players, &self.obstacles, &self.rules.config);
        let counts = [self.obstacles.crates.table.records.len(), self.players.blocks.len() * WIDTH];
        let chains = &mut self.scratch.crates.chains;
        for (standings, count) in chains.standings.iter_mut().zip(counts) {
            standings.resize(count, Standing::default());
        }
        chains.touched.reserve(counts[0]);
        chains.queue.reserve(counts[0]);
        chains.neighbours.reserve(64);
        chains.members.reserve(64);
        self.scratch.crates.riders.reserve(64);
        self.scratch.crates.tops.reserve(64);

        for block in 0..counts[0] / WIDTH {
            for lane in self.have_company(block).lanes() {
                let who = Place::of_crate(block * WIDTH + lane);
                let mut met = false;
                self.for_each_near(who, |other| met |= self.may_have_met(who, other));
                if met {
                    self.scratch.crates.chains.enqueue(who);
                }
            }
        }
        while let Some(who) = self.scratch.crates.chains.queue.pop_front() {
            self.scratch.crates.chains.standing(who).queued = false;
            self.separate(who);
        }
        let chains = &mut self.scratch.crates.chains;
        while let Some(who) = chains.touched.pop() {
            *chains.standing(who) = Standing::default();
        }
    }

    /// Of a block of crates, those that may have met something: they have moved, or a player is
    /// near.
    fn have_company(&self, block: usize) -> Mask {
        let records = Records::from_rows(self.obstacles.crates.table.records.as_chunks().0[block]);
        let near_player = self.scratch.crates.bystanders.grid.may_touch(&records.bounds);
        records.exists() & (near_player | !records.moved.is_zero())
    }

    fn may_have_met(&self, who: Loose, other: Loose) -> bool {
        self.have_met(who, other) || self.passer(who, other).is_some()
    }

    fn separate(&mut self, who: Loose) {
        if self.record(who).key().is_none() {
            return;
        }
        let mut neighbours = std::mem::take(&mut self.scratch.crates.chains.neighbours);
        self.find_near(who, &mut neighbours, |other, _| self.may_have_met(who, other));
        for &(_, other) in &neighbours {
            if let Some(trials) = self.try_passing(who, other) {
                self.settle_pair(trials);
            } else if self.have_met(who, other) {
                let trials = [self.try_giving_way(who, other), self.try_giving_way(other, who)];
                self.settle_pair(trials);
            }
        }
        self.scratch.crates.chains.neighbours = neighbours;
    }

    fn settle_pair(&mut self, mut trials: [Trial; 2]) {
        for trial in &mut trials {
            trial.refuse_if(self.scratch.crates.chains.of(trial.who).yields >= MAX_YIELDS);
        }
        let [first, second] = trials.each_ref().map(|trial| trial.who);
        let chosen = match trials.each_ref().map(Trial::has_room) {
            [false, false] => return self.break_chain(&trials),
            [true, true] => {
                usize::from(self.readiness(&trials[1], first) > self.readiness(&trials[0], second))
            }
            [_, second_can] => usize::from(second_can),
        };
        let (trial, other) = (&trials[chosen], &trials[1 - chosen]);
        if self.shift(trial) == Vec2::ZERO {
            return;
        }
        let driven = self.taken_back(trial) <= 0.0;
        let standing = self.scratch.crates.chains.standing(trial.who);
        standing.driven |= driven;
        standing.yields += 1;
        standing.pushers[trial.axis()] = Some(other.who);
        if !other.has_room() {
            standing.pins[trial.axis()] = Some(other.who);
        }
        self.commit(trial);
    }

    /// Of two that can give way, the readier is one that need only take a step; then one that
    /// nothing has driven there; then the one with more of its own motion to take back; and if
    /// neither has any, the one with less far to go, lest the other be squeezed out of a wedge.
    fn readiness(&self, trial: &Trial, to: Loose) -> impl PartialOrd {
        let (shift, back) = (self.shift(trial), self.taken_back(trial));
        let driven = self.scratch.crates.chains.of(trial.who).driven;
        let is_hop = shift.x == 0.0 && (-self.rules.config.step_height..0.0).contains(&shift.y);
        let [ours, theirs] = [trial.who, to].map(|who| self.record(who).before());
        let was_beside = ours.right <= theirs.left || theirs.right <= ours.left;
        let (steps, defies) = (is_hop && was_beside, back > 0.0 && driven);
        let key = self.record(trial.who).key();
        (shift == Vec2::ZERO, steps, !defies, back.max(0.0), -longest(shift), back, key)
    }

    /// Its motion so far against the way that the trial goes; none if that leads it far astray.
    fn taken_back(&self, trial: &Trial) -> f32 {
        let (moved, shift) = (Vec2::from(self.record(trial.who).moved), self.shift(trial));
        let (moved_along, shift_along) =
            if shift.y.abs() > shift.x.abs() { (moved.y, shift.y) } else { (moved.x, shift.x) };
        let back = -moved_along * shift_along.signum();
        let strays = longest(moved + shift) > longest(moved) + self.rules.config.step_height;
        if strays { back.min(0.0) } else { back }
    }
}

fn longest(way: Vec2) -> f32 {
    way.x.abs().max(way.y.abs())
}

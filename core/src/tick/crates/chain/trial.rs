//! Where one crate or player would go, and making it go there.

use super::Standing;
use crate::collide::{Candidates, CastFilter, SlideOptions};
use crate::lanes::{Mask, Select, Vector, WIDTH};
use crate::store::{EventSink, Keys};
use crate::tick::carry::carry_of;
use crate::tick::crates::loose::{Loose, index, is_player, rides};
use crate::tick::players::accept;
use crate::tick::push::push;
use crate::tick::{Shove, Shoved, crush, shove};
use crate::{Vec2, World};

/// Undoing pushes can go round in circles, so one that has given way more often leaves them be.
const MAX_UNDOS: u8 = 3;

/// Where one loose thing would go.
pub(super) struct Trial {
    pub who: Loose,
    pub shoved: Shoved,
    pub lane: usize,
    /// It starts the tick again, rather than going on from where it is.
    pub afresh: bool,
}

impl Trial {
    pub fn has_room(&self) -> bool {
        !self.shoved.stuck.get(self.lane)
    }

    pub fn refuse_if(&mut self, refused: bool) {
        self.shoved.stuck |= Mask::from_fn(|lane| refused && lane == self.lane);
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

    /// Makes a trial of `who` among what is not loose, and `others`. `work` is given its start and
    /// its carry, and changes where it is.
    fn attempt(
        &mut self,
        who: Loose,
        others: &[Loose],
        work: impl FnOnce(&mut Candidates, &Shove, Vector, &mut Shoved, Mask),
    ) -> Trial {
        let (start, mut shoved, _, lane, filter) = self.load(who);
        let mut carrier = Keys::splat(self.carrier(who));
        let mut view = self
            .obstacles
            .view_without_crates()
            .with_players(&self.scratch.crates.bystanders.table);
        view.extra = others;
        let carry = carry_of(&self.rules, &view, &filter, &start.start, &mut carrier);
        let mut candidates = Candidates::new(
            &self.rules,
            &view,
            &mut self.scratch.workers.first().caches[0],
            filter,
        );
        work(&mut candidates, &start, carry, &mut shoved, Mask::from_fn(|other| other == lane));
        Trial { who, shoved, lane, afresh: false }
    }

    pub(super) fn try_giving_way(&mut self, who: Loose, to: Loose) -> Trial {
        let Standing { pins, squeezed, .. } = *self.scratch.crates.chains.of(who);
        let others = [to, pins[0].unwrap_or(to), pins[1].unwrap_or(to)];
        self.attempt(who, &others, |candidates, start, carry, shoved, active| {
            // Steps onto each other can go round in circles, so a second try takes none unless it
            // must.
            push(candidates, &Shove { step_on: !squeezed, ..*start }, shoved, Mask::NONE, active);
            if squeezed && shoved.stuck.any() {
                crush::last_resorts(candidates, start, carry, shoved);
            } else if (shoved.stuck & !carry.is_zero()).any() {
                // It may have been carried up a step or a slope, to where it cannot be pushed back.
                crush::refuse_carry(candidates, start, carry, shoved);
            }
            // A platform that appeared on it has no side to push from, but is no room either.
            let inside = candidates.overlap(&start.start.at(shoved.position), active);
            shoved.stuck |= inside.is_terrain_or_platform();
        })
    }

    /// Where `who` goes from its start, if nothing loose but `walls` is in its way.
    pub(super) fn try_afresh(&mut self, who: Loose, walls: &[Loose], resorts: bool) -> Trial {
        let now = self.footing(who);
        self.set_footing(who, self.scratch.crates.chains.of(who).footing.unwrap_or(now));
        let trial = self.attempt(who, walls, |candidates, start, carry, shoved, active| {
            shoved.update(active, shove(candidates, &Shove { resorts, ..*start }, carry, active));
        });
        self.set_footing(who, now);
        Trial { afresh: true, ..trial }
    }

    /// Has room if no terrain is on the straight line from its start to where it is.
    pub(super) fn try_straight(&mut self, who: Loose) -> Trial {
        self.attempt(who, &[], |candidates, start, _, shoved, active| {
            let (way, filter) = (
                shoved.position - start.start.position,
                CastFilter { movers: false, ..CastFilter::SOLIDS },
            );
            shoved.stuck = candidates.cast(&start.start, way, filter, active).contact.hits;
        })
    }

    /// How far along `motion` it gets from where it is, if nothing loose is in its way.
    pub(super) fn try_sliding(&mut self, who: Loose, motion: Vec2) -> Trial {
        self.attempt(who, &[], |candidates, start, _, shoved, active| {
            let (body, options) = (
                start.start.at(shoved.position),
                SlideOptions::new(CastFilter::ALL, candidates.rules),
            );
            shoved.owed = Vector::splat(motion);
            shoved.position = candidates.slide(&body, shoved.owed, options, active).position;
        })
    }

    /// Moves or kills one loose thing. What rides on it, and what it pushed from a place that it
    /// now gives up, start their ticks again.
    pub(super) fn commit(&mut self, trial: &Trial) {
        let mut followers = std::mem::take(&mut self.scratch.crates.to_visit);
        self.find_followers(trial, &mut followers);
        self.commit_alone(trial);
        while let Some(who) = followers.pop() {
            if who == trial.who {
                continue;
            }
            let standing = self.scratch.crates.chains.standing(who);
            (standing.pushers, standing.driven) = ([None; 2], false);
            let alone = self.try_afresh(who, &[], true);
            if alone.has_room() && self.record(who).key().is_some() {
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
        let shift = self.shift(trial);
        let goes_back = shift.x * ours.moved[0] < 0.0 || shift.y * ours.moved[1] < 0.0;
        let may_undo = self.scratch.crates.chains.of(trial.who).yields <= MAX_UNDOS;
        let gives_up = !trial.has_room() || goes_back && may_undo;
        let pushers_of = |who: Loose| self.scratch.crates.chains.of(who).pushers;
        self.find_near(trial.who, &mut found, |other, theirs| {
            let follows = trial.has_room() && rides(theirs, self.carrier(other), &ours)
                || gives_up && pushers_of(other).contains(&Some(trial.who));
            // A rider may be what pushed it.
            follows && !pushers_of(trial.who).contains(&Some(other))
        });
        followers.extend(found.iter().rev().map(|&(_, who)| who));
        self.scratch.crates.riders = found;
    }

    fn commit_alone(&mut self, Trial { who, shoved, lane, afresh }: &Trial) {
        let (at, now) = (index(*who), self.footing(*who));
        let first = *self.scratch.crates.chains.standing(*who).footing.get_or_insert(now);
        if *afresh {
            self.undo_landing(*who, first);
        }
        if is_player(*who) {
            let block = &mut self.players.blocks[at / WIDTH];
            let mut events =
                EventSink { raw_events: &mut self.scratch.raw_events, players: block.index };
            accept(block, shoved, self.rules.range, &mut events);
            self.scratch.crates.bystanders.update(block, at);
        } else {
            self.relist_crate(at, |world| world.accept_for_crate(at, shoved, *lane));
            let swept = self.record(*who).swept();
            self.scratch.crates.bystanders.cover(&self.players, at, swept);
        }
        self.scratch.crates.chains.enqueue(*who);
    }
}

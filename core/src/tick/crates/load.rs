//! A crate that climbs a step or a slope takes its load up with it.
//!
//! The load is raised out of the way, the crate moves, and the load is let down on it again. All
//! three moves are swept, so a ceiling that stops the load stops the crate.

use super::loose::{Loose, index, is_player};
use crate::World;
use crate::collide::{Candidates, CastFilter, SlideOptions};
use crate::lanes::{Lanes, Mask, Vector, WIDTH};
use crate::store::Place;

impl World {
    /// Calls `climb` with the load of this crate raised by `height`.
    pub(super) fn with_load_raised(
        &mut self,
        bearer: usize,
        height: f32,
        climb: impl FnOnce(&mut Self),
    ) {
        let mut load = std::mem::take(&mut self.scratch.crates.to_visit);
        let mut riders = std::mem::take(&mut self.scratch.crates.riders);
        load.push(Place::of_crate(bearer));
        let mut next = 0;
        while let Some(&carrier) = load.get(next) {
            self.find_riders(carrier, &mut riders);
            let on_top =
                |&who: &Loose| self.record(who).bounds.bottom <= self.record(carrier).bounds.top;
            load.extend(riders.iter().map(|rider| rider.1).filter(on_top));
            next += 1;
        }

        let mut tops = std::mem::take(&mut self.scratch.crates.tops);
        tops.extend(load[1..].iter().map(|&who| self.record(who).bounds.top));
        let highest = -self.rules.config.range();
        for (&who, top) in load[1..].iter().zip(&tops).rev() {
            self.shift_vertically(who, (highest - top).max(-height));
        }
        climb(self);
        let own_motion = &mut self.obstacles.crates.arena[bearer].own_motion;
        let rise = own_motion.y.min(0.0);
        own_motion.y -= rise;
        for (&who, top) in load[1..].iter().zip(tops.drain(..)) {
            self.shift_vertically(who, (top + rise - self.record(who).bounds.top).max(0.0));
        }

        self.scratch.crates.tops = tops;
        load.clear();
        (self.scratch.crates.to_visit, self.scratch.crates.riders) = (load, riders);
    }

    fn shift_vertically(&mut self, who: Loose, by: f32) {
        let (record, motion) = (self.record(who), Vector::vertical(Lanes::splat(by)));
        let way = record.bounds.union(record.bounds.shifted(motion.get(0)));
        if record.key().is_none() {
            return;
        }
        let (start, now, _, lane, filter) = self.load(who);
        let players = &mut self.scratch.crates.bystanders;
        let mut view = self.obstacles.view();
        if !is_player(who) {
            players.cover(&self.players, index(who), way);
            view = view.with_grid(&players.grid).with_players(&players.table);
        }
        let mut candidates = Candidates::new(
            &self.rules,
            &view,
            &mut self.scratch.workers.first().caches[0],
            filter,
        );
        // One-ways that it rose through must not hold it on the way back.
        let options = SlideOptions::new(CastFilter::SOLIDS, &self.rules);
        let active = Mask::from_fn(|other| other == lane);
        let body = start.start.at(now.position);
        // It stops short of a slanted ceiling, which would turn it aside.
        let hit = candidates.cast(&body, motion, CastFilter::SOLIDS, active).contact;
        let free = self.rules.ceil(motion.y * hit.time + self.rules.touch_below).min(Lanes::ZERO);
        let turns = hit.hits & hit.normal.is_slanted() & hit.normal.y.is_positive();
        let motion = turns.select(Vector::vertical(free), motion);
        let position = candidates.slide(&body, motion, options, active).position;

        if is_player(who) {
            let block = &mut self.players.blocks[index(who) / WIDTH];
            block.position = position;
            self.scratch.crates.bystanders.update(block, index(who));
        } else {
            self.relist_crate(index(who), |world| {
                world.place_crate(index(who), position.get(lane))
            });
        }
    }
}

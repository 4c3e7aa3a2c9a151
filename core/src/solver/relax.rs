//! A bound may prove stricter than the velocities that are chosen after it. So once all the members of an
//! island have chosen, each takes up the room that is left.

use super::chain::Bounds;
use super::contact::{Contact, Mode};
use super::limits::Cause;
use super::vector::{DVec2, Direction};
use super::{Solver, TOUCH};

/// How often, on average, a member may take up room. The velocities are allowed ones wherever that stops.
const MAX_RELAXATIONS: usize = 64;

impl Solver<'_> {
    /// Gauss-Seidel: each member chooses again with its neighbours' velocities as they are, until none
    /// changes. Only a real contact then keeps a body from its wish.
    pub(super) fn relax(&mut self) {
        if self.island.len() < 2 {
            return;
        }
        (0..self.island.len()).for_each(|member| self.enqueue(self.island[member]));
        let mut budget = MAX_RELAXATIONS * self.island.len();
        while let Some(index) = self.queue.pop_front() {
            self.bodies[index].is_queued = false;
            let before = self.bodies[index].next_velocity;
            if budget == 0 || !self.bodies[index].in_island {
                continue;
            }
            budget -= 1;
            let is_held = self.hold_again(index);
            if before == self.wish(index) && !is_held {
                continue;
            }
            let velocity = self.velocity_among_others(index).unwrap_or(before);
            if (velocity - before).longest() > TOUCH {
                self.bodies[index].next_velocity = velocity;
                self.for_each_dependant(index, Self::enqueue);
            }
        }
    }

    /// The best for a body, if the others keep the velocities that they have chosen.
    fn velocity_among_others(&mut self, index: usize) -> Option<DVec2> {
        let mut bounds = Bounds::NONE;
        for (_, &Contact { pair, normal, .. }) in self.holding_contacts(index) {
            if !normal.is_slanted() {
                let speed = normal.dot(self.velocity_of(&pair));
                bounds.raise(Direction::of(normal), speed, Cause::None);
            }
        }
        self.best_velocity(index, bounds.limits)
    }

    /// A one-way that let a body go holds it after all, if the others now leave room for that. Returns
    /// whether any does.
    fn hold_again(&mut self, index: usize) -> bool {
        let mut is_held = false;
        for at in self.bodies[index].contacts.range() {
            let Contact { pair, normal, mode, .. } = self.contacts[at];
            if mode == Mode::Released && self.settings.holds(&pair, normal) {
                self.contacts[at].mode = Mode::Holding;
                match self.velocity_among_others(index) {
                    Some(_) => is_held = true,
                    None => self.contacts[at].mode = Mode::Released,
                }
            }
        }
        is_held
    }
}

//! A chain with no room. It is tried once more with its last resorts, and then one of it dies: a
//! player before any crate.

use super::{Standing, Trial};
use crate::lanes::Mask;
use crate::store::{Key, Keys};
use crate::tick::crates::loose::is_player;
use crate::{ObstacleKind, World};

impl World {
    /// Neither of a pair can give way.
    pub(super) fn break_chain(&mut self, trials: &[Trial; 2]) {
        let [first, second] = trials.each_ref().map(|trial| self.record(trial.who));
        let apart = second.before().position() - first.before().position();
        let axis = trials[0].axis();
        let first_leads =
            (first.moved[axis] + second.moved[axis]) * <[f32; 2]>::from(apart)[axis] < 0.0;

        // From the end that is pushed to the end that is blocked.
        let chains = &mut self.scratch.crates.chains;
        let mut members = std::mem::take(&mut chains.members);
        members.clear();
        for trial in [first_leads, !first_leads].map(|second| &trials[usize::from(second)]) {
            members.reverse();
            let mut next = Some(trial.who);
            while let Some(who) = next.filter(|who| !members.contains(who)) {
                members.push(who);
                next = chains.standing(who).pins[trial.axis()];
            }
        }
        let hopeless = members.iter().all(|&who| chains.standing(who).squeezed);
        members.retain(|&who| self.record(who).key().is_some());
        // A death relieves all that come after it, however the chain forks. So the first dies.
        let first = members.iter().copied().min_by_key(|&who| !is_player(who));
        members.sort_unstable_by_key(|&who| (Some(who) != first, self.record(who).key()));

        if hopeless {
            let victim = members.remove(0);
            let ours = trials.iter().find(|trial| trial.who == victim).unwrap_or(&trials[0]);
            let (_, mut shoved, _, lane, _) = self.load(victim);
            shoved.stuck = Mask::from_fn(|other| other == lane);
            [shoved.by, shoved.against] = self.crushers(ours, trials).map(Keys::splat);
            self.commit(&Trial { who: victim, shoved, lane, afresh: false });
        }
        for &who in &members {
            let standing = self.scratch.crates.chains.standing(who);
            let Standing { queued, footing, .. } = *standing;
            *standing = Standing { squeezed: !hopeless, queued, footing, ..Standing::default() };
            if self.record(who).key().is_some() {
                let alone = self.try_afresh(who, &[], true);
                if alone.has_room() {
                    self.commit(&alone);
                }
                self.scratch.crates.chains.enqueue(who);
            }
        }
        self.scratch.crates.chains.members = members;
    }

    /// Two obstacles to name in the event: a platform first, if the trials met one.
    fn crushers(&self, victim: &Trial, trials: &[Trial; 2]) -> [Key; 2] {
        let own_key = self.record(victim.who).key();
        let met = |trial: &Trial| {
            [trial.shoved.by, trial.shoved.against].map(|keys| keys.get(trial.lane))
        };
        let mut keys = [met(victim), met(&trials[0]), met(&trials[1])]
            .into_iter()
            .flatten()
            .filter(|&key| key.kind().is_some() && key != own_key);
        let platform = keys.clone().find(|&key| key.is(ObstacleKind::Platform));
        let by = platform.or(keys.clone().next()).unwrap_or(Key::NONE);
        [by, keys.find(|&key| key != by).unwrap_or(Key::NONE)]
    }
}

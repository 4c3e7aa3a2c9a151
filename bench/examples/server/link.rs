//! What goes over the wire, and a wire that delays and loses it.

use std::collections::VecDeque;

use fastrand::Rng;
use surefoot::{Buttons, ObstacleId, ObstacleState, PlayerState};

use crate::Result;

/// One direction of a connection.
pub struct Link<T> {
    /// Each with the frame on which it arrives.
    in_flight: VecDeque<(u64, T)>,
    delay: u64,
    loss: f32,
    rng: Rng,
}

impl<T> Link<T> {
    pub fn new(delay: u64, loss: f32, seed: u64) -> Self {
        Self { in_flight: VecDeque::new(), delay, loss, rng: Rng::with_seed(seed) }
    }

    pub fn send(&mut self, frame: u64, message: T) {
        if self.rng.f32() >= self.loss {
            self.in_flight.push_back((frame + self.delay, message));
        }
    }

    pub fn receive(&mut self, frame: u64) -> Option<T> {
        self.in_flight.front().filter(|(arrival, _)| *arrival <= frame)?;
        self.in_flight.pop_front().map(|(_, message)| message)
    }
}

/// From the client: its last few inputs, each with its tick, so that one lost message costs nothing.
pub type Inputs = Vec<(u64, Buttons)>;

/// Adds a state to a packet, after its length.
pub fn put_state(packet: &mut Vec<u8>, state: &[u8]) {
    packet.push(state.len() as u8);
    packet.extend_from_slice(state);
}

/// From the server. As bytes it is the tick; the player's state; a count, and each obstacle's handle
/// and state; and then the index and position of each player in view.
pub struct Update {
    pub tick: u64,
    pub own: PlayerState,
    pub obstacles: Vec<(ObstacleId, ObstacleState)>,
    pub others: usize,
}

impl Update {
    pub fn read(mut packet: &[u8]) -> Result<Self> {
        fn take<'a>(packet: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
            Ok(packet.split_off(..count).ok_or("the packet is truncated")?)
        }
        fn state<'a>(packet: &mut &'a [u8]) -> Result<&'a [u8]> {
            let length = take(packet, 1)?[0];
            take(packet, length.into())
        }
        let packet = &mut packet;
        let tick = u64::from_le_bytes(take(packet, 8)?.try_into()?);
        let (own, mut obstacles) = (PlayerState::from_bytes(state(packet)?)?, Vec::new());
        for _ in 0..u32::from_le_bytes(take(packet, 4)?.try_into()?) {
            let id = ObstacleId::from_bits(u64::from_le_bytes(take(packet, 8)?.try_into()?));
            obstacles.push((id, ObstacleState::from_bytes(state(packet)?)?));
        }
        Ok(Self { tick, own, obstacles, others: packet.len() / 12 })
    }
}

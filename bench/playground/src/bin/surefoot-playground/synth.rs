//! The sound effects and the music, made from swept square and triangle waves.

use surefoot::EventKind;

pub const SAMPLE_RATE: usize = 44_100;
const SAMPLES_PER_BEAT: usize = SAMPLE_RATE * 2 / 9;
/// A voice fades in over this long, in seconds, so that it does not click.
const ATTACK: f32 = 0.004;

/// Eight bars of eight beats, in semitones above A3; -1 rests.
#[rustfmt::skip]
const MELODY: [i8; 64] = [
    12, -1, 15, 19, -1, 17, 15, -1,   12, -1,  8, 12, -1, 15, -1, -1,
    10, -1, 15, 19, -1, 22, 19, -1,   17, -1, 14, 10, -1, -1, -1, -1,
    12, -1, 15, 19, -1, 24, 22, 19,   20, -1, 19, 15, -1, 12, -1, 15,
    17, -1, 14, 17, -1, 19, 17, 14,   12, -1, -1,  7, 12, -1, -1, -1,
];
/// The root of each bar.
const BASS: [i8; 8] = [-12, -16, -9, -14, -12, -16, -14, -12];

#[derive(Clone, Copy)]
enum Wave {
    Square,
    Triangle,
    Noise,
}

/// A tone that glides from one pitch to another as it dies away.
struct Voice {
    wave: Wave,
    hertz: [f32; 2],
    seconds: f32,
    volume: f32,
    age: f32,
    /// In cycles.
    phase: f32,
}

impl Voice {
    fn new(wave: Wave, hertz: [f32; 2], seconds: f32, volume: f32) -> Self {
        Self { wave, hertz, seconds, volume, age: 0.0, phase: 0.0 }
    }

    fn sample(&mut self) -> f32 {
        let done = self.age / self.seconds;
        self.age += 1.0 / SAMPLE_RATE as f32;
        self.phase += (self.hertz[0] + (self.hertz[1] - self.hertz[0]) * done) / SAMPLE_RATE as f32;
        let level = match self.wave {
            Wave::Square => 0.5_f32.copysign(self.phase.fract() - 0.5),
            Wave::Triangle => 4.0 * (self.phase.fract() - 0.5).abs() - 1.0,
            Wave::Noise => {
                let dice = (self.phase as u32).wrapping_pow(3).wrapping_mul(0x9E37_79B9);
                dice as i32 as f32 / i32::MAX as f32
            }
        };
        level * self.volume * (1.0 - done).powi(2) * (self.age / ATTACK).min(1.0)
    }
}

#[derive(Default)]
pub struct Synth {
    voices: Vec<Voice>,
    /// Samples into the loop.
    clock: usize,
}

impl Synth {
    /// Starts the sound of an event, if it has one.
    pub fn play(&mut self, event: EventKind) {
        use EventKind::*;
        let (wave, hertz, seconds, volume) = match event {
            Jumped => (Wave::Square, [260.0, 620.0], 0.14, 0.25),
            AirJumped | WallJumped => (Wave::Square, [400.0, 900.0], 0.14, 0.22),
            Landed => (Wave::Triangle, [150.0, 50.0], 0.09, 0.4),
            Dashed | Slid => (Wave::Noise, [9000.0, 1500.0], 0.2, 0.2),
            GrabbedLedge | GrabbedWall | GrabbedLadder => {
                (Wave::Triangle, [520.0, 380.0], 0.05, 0.3)
            }
            Entered => (Wave::Triangle, [660.0, 1760.0], 0.45, 0.35),
            Bounced | Touched => (Wave::Triangle, [180.0, 880.0], 0.2, 0.4),
            Crushed | Killed => (Wave::Noise, [2500.0, 120.0], 0.5, 0.45),
            LeftWorld => (Wave::Triangle, [700.0, 90.0], 0.5, 0.35),
            _ => return,
        };
        self.voices.push(Voice::new(wave, hertz, seconds, volume));
    }

    /// Writes the next samples, of one channel, from -1 to 1.
    pub fn fill(&mut self, samples: &mut [f32]) {
        for sample in samples {
            if self.clock.is_multiple_of(SAMPLES_PER_BEAT) {
                self.start_notes(self.clock / SAMPLES_PER_BEAT);
            }
            self.clock = (self.clock + 1) % (SAMPLES_PER_BEAT * MELODY.len());
            *sample = self.voices.iter_mut().map(Voice::sample).sum::<f32>().tanh();
            self.voices.retain(|voice| voice.age < voice.seconds);
        }
    }

    fn start_notes(&mut self, beat: usize) {
        let pitch = |semitones: i8| [220.0 * (f32::from(semitones) / 12.0).exp2(); 2];
        if MELODY[beat] >= 0 {
            self.voices.push(Voice::new(Wave::Triangle, pitch(MELODY[beat]), 0.6, 0.1));
        }
        if beat.is_multiple_of(2) {
            let fifth = if beat % 4 == 2 { 7 } else { 0 };
            self.voices.push(Voice::new(Wave::Triangle, pitch(BASS[beat / 8] + fifth), 0.45, 0.14));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listen(synth: &mut Synth, samples: usize) -> Vec<f32> {
        let mut heard = vec![0.0; samples];
        synth.fill(&mut heard);
        heard
    }

    #[test]
    fn an_effect_sounds_over_the_music_and_ends() {
        let music = listen(&mut Synth::default(), SAMPLE_RATE);
        let mut synth = Synth::default();
        synth.play(EventKind::Crushed);
        let mixed = listen(&mut synth, SAMPLE_RATE);
        let difference = |from: usize| {
            (from..SAMPLE_RATE).map(|i| (mixed[i] - music[i]).abs()).fold(0.0, f32::max)
        };
        assert!(difference(0) > 0.2 && difference(SAMPLE_RATE * 6 / 10) < 1e-6);
    }

    #[test]
    fn the_music_loops() {
        let mut synth = Synth::default();
        let [_, second, third] =
            [(); 3].map(|()| listen(&mut synth, SAMPLES_PER_BEAT * MELODY.len()));
        assert!(second == third && second.iter().any(|sample| sample.abs() > 0.1));
    }
}

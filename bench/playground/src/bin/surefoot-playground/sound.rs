//! The loudspeaker, with the feature `sound`; silence without it.

pub use device::Sound;

#[cfg(feature = "sound")]
mod device {
    use std::sync::mpsc::{Sender, channel};

    use surefoot::EventKind;
    use tinyaudio::{OutputDevice, OutputDeviceParameters, run_output_device};

    use crate::synth::{SAMPLE_RATE, Synth};

    /// About 23 ms: short enough that a jump is heard as it is seen.
    const BUFFER: usize = 1024;

    pub struct Sound(Option<(OutputDevice, Sender<EventKind>)>);

    impl Sound {
        pub const fn off() -> Self {
            Self(None)
        }

        /// Turns it on or off, and returns which in words.
        pub fn toggle(&mut self) -> String {
            if self.0.take().is_some() {
                return "sound off".into();
            }
            let (sender, events) = channel();
            let mut synth = Synth::default();
            let parameters = OutputDeviceParameters {
                sample_rate: SAMPLE_RATE,
                channels_count: 2,
                channel_sample_count: BUFFER,
            };
            let opened = run_output_device(parameters, move |stereo| {
                events.try_iter().for_each(|event| synth.play(event));
                for pair in stereo.chunks_exact_mut(2) {
                    synth.fill(&mut pair[..1]);
                    pair[1] = pair[0];
                }
            });
            match opened {
                Ok(device) => {
                    self.0 = Some((device, sender));
                    "sound on".into()
                }
                Err(error) => format!("no sound: {error}"),
            }
        }

        pub fn play(&self, event: EventKind) {
            if let Some((_, sender)) = &self.0 {
                // A device that has stopped is no reason to stop playing.
                sender.send(event).ok();
            }
        }
    }
}

#[cfg(not(feature = "sound"))]
mod device {
    pub struct Sound;

    impl Sound {
        pub const fn off() -> Self {
            Self
        }

        pub fn toggle(&mut self) -> String {
            "no sound in this build: add --features sound".into()
        }

        pub fn play(&self, _: surefoot::EventKind) {}
    }
}

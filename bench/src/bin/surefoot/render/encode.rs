//! From canvases to PNG and GIF.

use surefoot_draw::Canvas;
use surefoot_scene::Error;

const TICKS_PER_SECOND: u64 = 60;
/// Browsers slow a frame down if it lasts fewer hundredths of a second than this.
const LEAST_DELAY: u64 = 2;
/// How roughly a frame of over 256 colours is quantised, from 1 to 30.
const QUANTISER_SPEED: i32 = 10;

pub fn png(canvas: &Canvas) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, canvas.width() as u32, canvas.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    let channels = canvas.pixels().iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1));
    let mut writer = encoder.write_header().map_err(Error::new)?;
    writer.write_image_data(&channels.collect::<Vec<_>>()).map_err(Error::new)?;
    writer.finish().map_err(Error::new)?;
    Ok(bytes)
}

fn hundredths(ticks: u64) -> u64 {
    ticks * 100 / TICKS_PER_SECOND
}

/// An endless animation, in which each frame holds only what changed.
pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    shown: Vec<u32>,
    /// How long the frames so far last, in hundredths of a second.
    elapsed: u64,
}

impl Gif {
    pub fn new([width, height]: [u16; 2]) -> Result<Self, Error> {
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(Error::new)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::new)?;
        Ok(Self { encoder, shown: vec![0; usize::from(width) * usize::from(height)], elapsed: 0 })
    }

    /// Whether there is time for a frame that ends at tick `end`. Frames of one tick are too short
    /// to show, so some are left out to keep the true speed.
    pub fn has_time(&self, end: u64) -> bool {
        self.elapsed < hundredths(end)
    }

    /// Adds a frame that lasts until tick `end`.
    pub fn add(&mut self, canvas: &Canvas, end: u64) -> Result<(), Error> {
        let (width, pixels) = (canvas.width(), canvas.pixels());
        let changed = (0..pixels.len()).filter(|&index| pixels[index] != self.shown[index]);
        let [left, top, right, bottom] = changed
            .map(|index| [index % width, index / width, index % width, index / width])
            .reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])
            .unwrap_or_default();

        let indices = (top..=bottom).flat_map(|y| (left..=right).map(move |x| y * width + x));
        let fresh = |index: usize| {
            if pixels[index] == self.shown[index] { 0 } else { pixels[index] }
        };
        let mut rgba: Vec<u8> =
            indices.flat_map(|index| fresh(index).rotate_left(8).to_be_bytes()).collect();
        let [columns, rows] = [right - left + 1, bottom - top + 1].map(|side| side as u16);
        let mut frame = gif::Frame::from_rgba_speed(columns, rows, &mut rgba, QUANTISER_SPEED);
        (frame.left, frame.top, frame.dispose) =
            (left as u16, top as u16, gif::DisposalMethod::Keep);

        // Delays are whole hundredths, so they come from the total, which then cannot drift.
        let delay = hundredths(end).saturating_sub(self.elapsed).max(LEAST_DELAY);
        frame.delay = delay as u16;
        self.elapsed += delay;
        self.shown.copy_from_slice(pixels);
        self.encoder.write_frame(&frame).map_err(Error::new)
    }

    pub fn finish(self) -> Result<Vec<u8>, Error> {
        self.encoder.into_inner().map_err(Error::new)
    }
}

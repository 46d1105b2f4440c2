//! The picture in the window, as a PNG file.

use crate::app::Error;
use crate::app::output::Output;

pub(super) fn write_screenshot(output: &Output) -> Result<(), Error> {
    let image = macroquad::texture::get_screen_data();
    // GL's rows run upwards, and the window's alpha means nothing.
    let rows = image.bytes.chunks_exact(4 * usize::from(image.width).max(1)).rev();
    let rgb: Vec<u8> =
        rows.flat_map(|row| row.chunks_exact(4)).flat_map(|p| &p[..3]).copied().collect();
    output.write(|out| {
        let mut encoder = png::Encoder::new(out, image.width.into(), image.height.into());
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        Ok(writer.finish()?)
    })
}

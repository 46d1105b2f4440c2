//! Pixels in memory: the PNG and JPEG textures of users' meshes, and what has been drawn.

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::mesh_file::Texture;

/// The longest side that is drawn, in pixels.
const MAX_SIDE: u32 = 8192;

/// Four bytes for each pixel, from the top row down.
pub(crate) struct Picture {
    pub(crate) size: [u32; 2],
    pub(crate) rgba: Vec<u8>,
}

impl Picture {
    /// From pixels as GL gives them, with the bottom row first.
    pub(crate) fn from_bottom_up(size: [u32; 2], rgba: &[u8]) -> Self {
        let rows = rgba.chunks_exact(4 * size[0].max(1) as usize).rev();
        Self { size, rgba: rows.collect::<Vec<_>>().concat() }
    }

    /// Writes it with no alpha, which means nothing in a window.
    pub(crate) fn write_png(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        let rgb: Vec<u8> =
            self.rgba.chunks_exact(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        Ok(writer.finish()?)
    }

    /// A texture that is damaged or too large is drawn as white.
    pub(super) fn of(texture: &Texture) -> Self {
        let decoded =
            if texture.extension() == "png" { png(texture.bytes()) } else { jpeg(texture.bytes()) };
        let is_whole =
            |picture: &Self| picture.rgba.len() == 4 * (picture.size[0] * picture.size[1]) as usize;
        decoded.filter(is_whole).unwrap_or(Self { size: [1, 1], rgba: vec![255; 4] })
    }
}

fn png(bytes: &[u8]) -> Option<Picture> {
    let mut decoder = png::Decoder::new(bytes);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let size = Some(<[u32; 2]>::from(reader.info().size()))
        .filter(|size| size[0].max(size[1]) <= MAX_SIDE)?;
    let mut samples = vec![0; reader.output_buffer_size()];
    let channels = reader.next_frame(&mut samples).ok()?.color_type.samples();
    let widen = |pixel: &[u8]| match *pixel {
        [red, green, blue, ..] => [red, green, blue, 255],
        _ => [pixel[0], pixel[0], pixel[0], 255],
    };
    Some(Picture { size, rgba: samples.chunks_exact(channels).flat_map(widen).collect() })
}

fn jpeg(bytes: &[u8]) -> Option<Picture> {
    let options = DecoderOptions::default()
        .set_max_width(MAX_SIDE as usize)
        .set_max_height(MAX_SIDE as usize);
    let mut decoder = JpegDecoder::new_with_options(
        ZCursor::new(bytes),
        options.jpeg_set_out_colorspace(ColorSpace::RGBA),
    );
    let rgba = decoder.decode().ok()?;
    Some(Picture { size: <[usize; 2]>::from(decoder.dimensions()?).map(|side| side as u32), rgba })
}

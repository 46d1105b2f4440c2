//! Fonts and colours.

use egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontId, RichText, TextStyle, Visuals,
};

pub(super) const PANEL: Color32 = Color32::from_rgba_premultiplied(15, 18, 25, 246);
pub(super) const CARD: Color32 = Color32::from_rgba_premultiplied(6, 8, 12, 170);
pub(super) const WELL: Color32 = Color32::from_rgb(7, 9, 13);
pub(super) const CONTROL: Color32 = Color32::from_rgb(42, 49, 63);
pub(super) const TEXT: Color32 = Color32::from_rgb(236, 240, 246);
pub(super) const LABEL: Color32 = Color32::from_rgb(168, 181, 199);
pub(super) const ACCENT: Color32 = Color32::from_rgb(105, 210, 255);
/// For what waits for a restart, and for what a system writes.
pub(super) const AMBER: Color32 = Color32::from_rgb(255, 190, 92);
pub(super) const ERROR: Color32 = Color32::from_rgb(255, 135, 125);

pub(super) const MARGIN: f32 = 10.0;
pub(super) const ROUNDING: f32 = 5.0;

pub(super) const SMALL: FontId = FontId::proportional(12.0);
pub(super) const MONO: FontId = FontId::monospace(12.0);

pub(super) fn apply(context: &Context) {
    use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};

    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [("text", UBUNTU_LIGHT), ("code", HACK_REGULAR)] {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
    }
    fonts.families.insert(FontFamily::Proportional, vec!["text".into(), "code".into()]);
    fonts.families.insert(FontFamily::Monospace, vec!["code".into()]);
    context.set_fonts(fonts);

    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        let mut visuals =
            Visuals { panel_fill: PANEL, window_fill: PANEL.to_opaque(), ..Visuals::dark() };
        (visuals.extreme_bg_color, visuals.slider_trailing_fill) = (WELL, true);
        visuals.selection.bg_fill = Color32::from_rgb(20, 88, 128);
        let widgets = &mut visuals.widgets;
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (CONTROL, CONTROL);
        (widgets.inactive.fg_stroke.color, widgets.noninteractive.fg_stroke.color) = (TEXT, TEXT);
        widgets.noninteractive.bg_stroke.color = CONTROL;
        style.visuals = visuals;
        for (kind, size) in
            [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Heading, 17.0)]
        {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Small, SMALL);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        (style.spacing.indent, style.spacing.interact_size.y) = (14.0, 20.0);
        style.interaction.selectable_labels = false;
        // Motion would stutter at the frame rates of software GL.
        style.animation_time = 0.0;
    });
}

/// Makes the widgets large enough to hit with a finger.
pub(super) fn fit_fingers(context: &Context) {
    context.style_mut(|style| {
        style.spacing.interact_size.y = 32.0;
        style.spacing.button_padding = egui::vec2(7.0, 5.0);
        style.spacing.icon_width = 20.0;
        style.spacing.icon_width_inner = 12.0;
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
    });
}

/// A box of one line that fills its row, and is as high as a button.
pub(super) fn wide_box<'a>(ui: &egui::Ui, text: &'a mut String, hint: &str) -> egui::TextEdit<'a> {
    let margin = box_margin(ui);
    egui::TextEdit::singleline(text).hint_text(hint).margin(margin).desired_width(f32::INFINITY)
}

pub(super) fn box_margin(ui: &egui::Ui) -> egui::Margin {
    egui::Margin::symmetric(4, ((ui.spacing().interact_size.y - 16.0) / 2.0) as i8)
}

pub(super) fn hint(text: impl Into<String>) -> RichText {
    RichText::new(text).font(SMALL).color(LABEL)
}

/// Colours that differ clearly from their neighbours in the sequence.
pub(super) fn nth_colour(number: usize) -> Color32 {
    egui::ecolor::Hsva::new((0.56 + number as f32 * 0.382).fract(), 0.72, 0.85, 1.0).into()
}

/// A heading with a rule above it.
pub(super) fn section(ui: &mut egui::Ui, title: &str) {
    ui.separator();
    ui.label(RichText::new(title).color(ACCENT));
}

/// A line of a table: a colour, a name, and a figure at the right.
pub(super) fn figure_row(ui: &mut egui::Ui, colour: Color32, name: &str, figure: &str) {
    let (rect, _) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), 14.0), egui::Sense::hover());
    let (painter, left) = (ui.painter(), rect.left_center());
    painter.circle_filled(left + egui::vec2(5.0, 0.0), 4.0, colour);
    painter.text(left + egui::vec2(16.0, 0.0), egui::Align2::LEFT_CENTER, name, MONO, LABEL);
    painter.text(rect.right_center(), egui::Align2::RIGHT_CENTER, figure, MONO, TEXT);
}

/// `1234567` as `1,234,567`.
pub(super) fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

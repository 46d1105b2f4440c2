//! When a joint breaks. Both kernels use this rule.

use glam::DVec3;

use crate::cutter::Section;
use crate::scene::Material;

/// The worst stress in a joint as a share of the strength that resists it. Above 1, it breaks.
///
/// `force` and `moment` are what the chunk behind the normal exerts on the one in front, about the
/// face's centre. The face counts as the rectangle with the same second moments.
pub(crate) fn utilisation(
    section: &Section,
    force: DVec3,
    moment: DVec3,
    material: &Material,
) -> f64 {
    let Section { area, normal, axes, .. } = *section;
    // Stress is moment × reach / I, and a rectangle reaches √(3 I / A) from its axis.
    let edge_stress =
        |moment: f64, second_moment: f64| moment.abs() * (3.0 / (area * second_moment)).sqrt();
    let bending: f64 =
        axes.iter().map(|&(axis, second)| edge_stress(moment.dot(axis), second)).sum();
    let pressure = force.dot(normal) / area;
    let sliding = force.reject_from_normalized(normal).length() / area;
    let shear = sliding + edge_stress(moment.dot(normal), section.polar_moment());
    ((bending - pressure) / material.tensile_strength)
        .max((bending + pressure) / material.compressive_strength)
        .max(shear / material.shear_strength)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_load_meets_its_own_strength() {
        // 2 m in x by 1 m in y, facing +z.
        let corners =
            [(0.0, 0.0), (2.0, 0.0), (2.0, 1.0), (0.0, 1.0)].map(|(x, y)| DVec3::new(x, y, 0.0));
        let [a, b, c, d] = corners;
        let section = Section::of([[a, b, c], [a, c, d]], DVec3::Z).unwrap();
        let material = Material {
            tensile_strength: 10.0,
            shear_strength: 20.0,
            compressive_strength: 50.0,
            ..Material::default()
        };
        let cases = [
            (DVec3::Z * -20.0, DVec3::ZERO),
            (DVec3::Z * 100.0, DVec3::ZERO),
            (DVec3::X * 40.0, DVec3::ZERO),
            // The section modulus b h² / 6 is 1/3 about x, and 2/3 about y.
            (DVec3::ZERO, DVec3::X * 10.0 / 3.0),
            (DVec3::ZERO, DVec3::Y * 20.0 / 3.0),
            // Pressure of 10 lets it bend twice as hard.
            (DVec3::Z * 20.0, DVec3::X * 20.0 / 3.0),
        ];
        for (force, moment) in cases {
            let share = utilisation(&section, force, moment, &material);
            assert!((share - 1.0).abs() < 1e-9, "{force} and {moment} give {share}");
        }
    }
}

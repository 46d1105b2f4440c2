//! A convex polyhedron that can lie still on any of its faces.
//!
//! The engine makes contacts from four corners of a face, and takes the first four. A Voronoi piece's faces
//! have five or six, so its centre of mass is often not over those, and it rocks for ever. This shape gives
//! the engine four that it can rest on. In all else it is like the engine's own, and is stored, drawn and swept
//! as that. The engine's takes five times the memory, so it is made only for the pieces that come to need it.

use std::sync::OnceLock;

use glam::{DVec3, Mat3, Vec3};
use rapier3d::parry::bounding_volume::details::point_cloud_bounding_sphere;
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d::parry::query::details::{
    local_point_projection_on_support_map, local_ray_intersection_with_support_map_with_params,
};
use rapier3d::parry::query::gjk::VoronoiSimplex;
use rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d::parry::shape::{
    ConvexPolyhedron, FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape,
    ShapeType, SupportMap, TypedShape,
};
use rapier3d::prelude::{MassProperties, Pose};
use voronoi_fracture::Hull;

use super::vectors::Vectors;

/// A corner is no deeper than another if it is within this share of its distance from the centre.
const FLAT: f32 = 0.01;
/// Corners within this share of a hull's size are one. In an `f32`, a face between them would have no true normal.
const WELD: f64 = 1e-5;

#[derive(Clone)]
pub(super) struct HullShape {
    /// By face.
    supports: Box<[Support]>,
    /// The engine searches these several times for each contact.
    points: Vectors,
    normals: Vectors,
    ccd_thickness: f32,
    /// What the engine's own shape is made from.
    triangles: Box<[[u16; 3]]>,
    /// That shape, and its mass properties for a density of 1, which the engine asks for in each step in which it
    /// sweeps it.
    polyhedron: OnceLock<Option<Box<(ConvexPolyhedron, MassProperties)>>>,
}

/// Three or four corners of a face. With three, the last is the first again. A hull has a few hundred at most.
type Support = [u16; 4];

impl HullShape {
    /// The hull of these points, unless it is too flat for an `f32`. Its centre of mass is at the origin.
    ///
    /// The engine sweeps a body that moves half its thickness in a step. A slower one sinks in by a step's way,
    /// and lifting it out makes energy. So it counts as no thicker than `max_thickness`.
    pub(super) fn new(points: &[DVec3], max_thickness: f32) -> Option<Self> {
        let Hull { corners, triangles, .. } = welded_hull(points);
        let points = corners.iter().map(|corner| corner.as_vec3()).collect();
        let polyhedron = ConvexPolyhedron::from_convex_mesh(points, &triangles)
            .filter(|it| !it.faces().is_empty() && it.points().len() <= u16::MAX.into())?;
        let point = |place: u32| {
            polyhedron.points()[polyhedron.vertices_adj_to_face()[place as usize] as usize]
        };
        let mut supports = Vec::with_capacity(polyhedron.faces().len());
        for face in polyhedron.faces() {
            let first = face.first_vertex_or_edge;
            let mut corners: Vec<u32> = (first..first + face.num_vertices_or_edges).collect();
            while corners.len() > 4 {
                // The smallest ear goes, but last of all one that the centre of mass is over.
                let loss = |ear: usize| {
                    let [a, b, c] = [corners.len() - 1, 0, 1]
                        .map(|on| point(corners[(ear + on) % corners.len()]));
                    (a.cross(c).dot(face.normal) <= 0.0, (b - a).cross(c - a).length().to_bits())
                };
                let least = (0..corners.len()).min_by_key(|&ear| loss(ear));
                corners.remove(least.unwrap_or_default());
            }
            let vertex = |corner: u32| polyhedron.vertices_adj_to_face()[corner as usize] as u16;
            supports.push(std::array::from_fn(|slot| vertex(corners[slot % corners.len()])));
        }
        let normals: Vec<Vec3> = polyhedron.faces().iter().map(|face| face.normal).collect();
        let (points, normals) = (Vectors::new(polyhedron.points()), Vectors::new(&normals));
        let ccd_thickness = polyhedron.ccd_thickness().min(max_thickness);
        Some(Self {
            supports: supports.into(),
            points,
            normals,
            ccd_thickness,
            triangles: triangles
                .iter()
                .map(|triangle| triangle.map(|corner| corner as u16))
                .collect(),
            polyhedron: OnceLock::new(),
        })
    }

    fn corners(&self) -> Vec<Vec3> {
        let last = self.triangles.as_flattened().iter().max().copied().unwrap_or_default();
        (0..=usize::from(last)).map(|corner| self.points.get(corner)).collect()
    }

    fn polyhedron(&self) -> Option<&(ConvexPolyhedron, MassProperties)> {
        let make = || {
            let triangles: Vec<_> = self.triangles.iter().map(|it| it.map(u32::from)).collect();
            let polyhedron = ConvexPolyhedron::from_convex_mesh(self.corners(), &triangles)?;
            let mass = MassProperties::from_convex_polyhedron(1.0, polyhedron.points(), &triangles);
            // A copy has no room to spare.
            Some(Box::new((polyhedron.clone(), mass)))
        };
        self.polyhedron.get_or_init(make).as_deref()
    }
}

/// The engine's own hull takes `acos` from the platform, even with `enhanced-determinism`, and so differs by platform.
fn welded_hull(points: &[DVec3]) -> Hull {
    let hull = Hull::of(points);
    let near = WELD * simulation_basics::Aabb::of(points.iter().copied()).diagonal();
    let mut apart: Vec<DVec3> = Vec::with_capacity(hull.corners.len());
    for &corner in &hull.corners {
        if apart.iter().all(|other| other.distance_squared(corner) > near * near) {
            apart.push(corner);
        }
    }
    if apart.len() == hull.corners.len() { hull } else { Hull::of(&apart) }
}

impl PolygonalFeatureMap for HullShape {
    /// For a half-space, which looks at nothing else. So the deepest corner must be among them.
    fn local_support_feature(&self, direction: Vec3, feature: &mut PolygonalFeature) {
        self.local_support_feature_toward(direction, Vec3::ZERO, feature);

        let deeper = |a: Vec3, b: Vec3| a.dot(direction).total_cmp(&b.dot(direction));
        let deepest = self.points.furthest(direction);
        let point = self.points.get(deepest);
        let corners = &feature.vertices[..feature.num_vertices];
        // On a face that lies flat, one corner is as good as another.
        let near = FLAT * point.length();
        if corners.iter().all(|corner| (point - corner).dot(direction) > near) {
            let highest = (0..corners.len()).min_by(|&a, &b| deeper(corners[a], corners[b]));
            let slot = if corners.len() < 4 { corners.len() } else { highest.unwrap_or_default() };
            feature.vertices[slot] = point;
            feature.vids[slot] = PackedFeatureId::vertex(deepest as u32);
            feature.num_vertices = feature.num_vertices.max(slot + 1);
        }
    }

    fn local_support_feature_toward(
        &self,
        direction: Vec3,
        _: Vec3,
        feature: &mut PolygonalFeature,
    ) {
        let face = self.normals.furthest(direction);
        let corners = self.supports[face];
        feature.num_vertices = if corners[3] == corners[0] { 3 } else { 4 };
        for (slot, &corner) in corners.iter().enumerate() {
            feature.vertices[slot] = self.points.get(corner.into());
            feature.vids[slot] = PackedFeatureId::vertex(corner.into());
            // An edge has the same number from both its faces, so that its contact keeps its impulse.
            let next = corners[(slot + 1) % 4];
            let (low, high) = (u32::from(corner.min(next)), u32::from(corner.max(next)));
            feature.eids[slot] = PackedFeatureId::edge(low << 14 ^ high);
        }
        feature.fid = PackedFeatureId::face(face as u32);
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}

impl SupportMap for HullShape {
    #[inline]
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.points.get(self.points.furthest(direction))
    }
}

impl RayCast for HullShape {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        max_time: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        let simplex = &mut VoronoiSimplex::new();
        local_ray_intersection_with_support_map_with_params(self, simplex, ray, max_time, solid)
    }
}

impl PointQuery for HullShape {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        local_point_projection_on_support_map(self, &mut VoronoiSimplex::new(), point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        match self.polyhedron() {
            Some((polyhedron, _)) => polyhedron.project_local_point_and_get_feature(point),
            None => (self.project_local_point(point, false), FeatureId::Unknown),
        }
    }
}

impl Shape for HullShape {
    fn compute_local_aabb(&self) -> Aabb {
        self.compute_aabb(&Pose::IDENTITY)
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        let [low, high] = self.points.bounds(Mat3::from_quat(pose.rotation));
        Aabb::new(low + pose.translation, high + pose.translation)
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        point_cloud_bounding_sphere(&self.corners())
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, _: u32) -> Option<Box<dyn Shape>> {
        let corners: Vec<DVec3> = self.corners().iter().map(|&it| (it * scale).into()).collect();
        Some(Box::new(Self::new(&corners, self.ccd_thickness)?))
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        let mut properties = self.polyhedron().map_or_else(Default::default, |it| it.1);
        properties.set_mass(properties.mass() * density, true);
        properties
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.polyhedron().map_or(TypedShape::Custom(self), |(it, _)| it.as_typed_shape())
    }

    fn ccd_thickness(&self) -> f32 {
        self.ccd_thickness
    }

    fn ccd_angular_thickness(&self) -> f32 {
        std::f32::consts::FRAC_PI_4
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, 0.0))
    }
}

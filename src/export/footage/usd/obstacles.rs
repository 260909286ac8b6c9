//! The obstacles, as the shapes that agents avoid and not the rougher stone that is drawn around those.

use std::collections::HashMap;
use std::io::{self, Write};

use glam::Vec3;

use super::geometry::{WITH_MATERIAL, write_points, write_triangles};
use super::syntax::{Usd, identifiers, short};
use crate::mesh::linear;
use crate::scenario::{Obstacle, Shape, World};
use crate::{Result, Scenario};

const SANDSTONE: [u8; 3] = [0xcc, 0x86, 0x5c];

pub(super) struct Obstacles<'a> {
    scenario: &'a Scenario,
    /// Those of each obstacle, in world space. Only a mesh or a picture has any.
    triangles: Vec<Vec<[Vec3; 3]>>,
}

impl<'a> Obstacles<'a> {
    pub fn of(scenario: &'a Scenario) -> Result<Self> {
        let triangles = scenario.obstacles.iter().map(|obstacle| scenario.obstacle_triangles(obstacle));
        Ok(Self { scenario, triangles: triangles.collect::<Result<_>>()? })
    }

    /// `material` is the path of the material that they are bound to.
    pub fn write(&self, out: &mut dyn Write, material: &str) -> io::Result<()> {
        let obstacles = &self.scenario.obstacles;
        let name = |index: usize| obstacles[index].name.clone().unwrap_or_else(|| format!("obstacle_{index}"));
        let names: Vec<String> = (0..obstacles.len()).map(name).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        for (index, (obstacle, prim)) in obstacles.iter().zip(identifiers(&names)).enumerate() {
            let kind = match obstacle.shape {
                Shape::Sphere => "Sphere",
                Shape::Box => "Cube",
                Shape::Cylinder => "Cylinder",
                Shape::Mesh | Shape::Picture => "Mesh",
            };
            writeln!(out, "def {kind} \"{prim}\" (\ndisplayName = {}\n{WITH_MATERIAL}\n) {{", Usd(names[index]))?;
            writeln!(out, "rel material:binding = <{material}>")?;
            writeln!(out, "color3f[] primvars:displayColor = [{}]", Usd(linear(obstacle.color.unwrap_or(SANDSTONE))))?;
            if !obstacle.visible {
                writeln!(out, "token visibility = \"invisible\"")?;
            }
            match obstacle.shape {
                Shape::Mesh | Shape::Picture => write_mesh(out, &self.triangles[index])?,
                _ => write_placement(out, &self.scenario.world, obstacle)?,
            }
            writeln!(out, "}}")?;
        }
        Ok(())
    }
}

/// Each of USD's plain shapes fills the cube from -1 to 1.
fn write_placement(out: &mut dyn Write, world: &World, obstacle: &Obstacle) -> io::Result<()> {
    if obstacle.shape == Shape::Cylinder {
        writeln!(out, "uniform token axis = \"Y\"")?;
    }
    let (half_size, stands_tall) = (obstacle.half_extent(world), world.is_flat() && obstacle.height.is_some());
    let center = world.to_world(&obstacle.center) + Vec3::Y * half_size.y * f32::from(stands_tall);
    writeln!(out, "double3 xformOp:translate = {}", Usd(center))?;
    writeln!(out, "quatf xformOp:orient = {}", Usd(obstacle.orientation().as_quat()))?;
    writeln!(out, "float3 xformOp:scale = {}", Usd(half_size))?;
    writeln!(out, r#"uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient", "xformOp:scale"]"#)
}

/// Triangles share the corners that they have in common, and each is shaded flat.
fn write_mesh(out: &mut dyn Write, triangles: &[[Vec3; 3]]) -> io::Result<()> {
    let (mut points, mut indices) = (Vec::new(), HashMap::new());
    let mut index_of = |point: Vec3| {
        *indices.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
            points.push(point);
            points.len() as u32 - 1
        })
    };
    write_triangles(out, &triangles.iter().map(|corners| corners.map(&mut index_of)).collect::<Vec<_>>())?;
    let normal = |&[a, b, c]: &[Vec3; 3]| short((b - a).cross(c - a).normalize_or(Vec3::Y), Vec3::round);
    let normals: Vec<Vec3> = triangles.iter().map(normal).collect();
    writeln!(out, "normal3f[] normals = {} (interpolation = \"uniform\")", Usd(normals))?;
    write_points(out, points)
}

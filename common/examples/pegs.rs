//! The second demo of docs/guide.md: input, replays, a live field and the inspector.

use common::app::{BuiltInScene, Control, Demo, Input, Inspector, Kernel, Stats};
use common::canvas::{Canvas, Material, Mesh};
use common::ecs::{
    Commands, EventReader, Query, Res, ResMut, Resources, Schedule, ScheduleBuilder,
};
use common::glam::Vec3;
use common::hecs::{Entity, World};
use common::scene::{Field, Invalid, Scene, SceneFields, Script, scene_fields};

#[scene_fields]
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
struct Settings {
    /// The radius of the next peg.
    #[field(default = 0.5, range = 0.1..=3.0, live)]
    radius: f32,
    #[field(hidden)]
    script: Script,
}

impl Scene for Settings {
    const VERSION: u32 = 1;
    const FIELDS: &[Field] = Self::DESCRIPTIONS;

    fn check(&self) -> Result<(), Invalid> {
        self.check_fields()
    }

    fn script(&mut self) -> Option<&mut Script> {
        Some(&mut self.script)
    }
}

#[derive(Debug)]
struct Peg {
    centre: Vec3,
    radius: f32,
}

fn play(
    mut inputs: EventReader<Input>,
    settings: Res<Settings>,
    mut pegs: Query<(Entity, &Peg)>,
    mut commands: Commands,
) {
    for input in inputs.read() {
        match input {
            Input::Click(ray) if ray.direction.y < -0.01 => {
                let centre = ray.origin - ray.direction * (ray.origin.y / ray.direction.y);
                commands.spawn((Peg { centre, radius: settings.radius },));
            }
            Input::Key('c') => pegs.iter().for_each(|(entity, _)| commands.despawn(entity)),
            _ => {}
        }
    }
}

fn inspector() -> Inspector {
    let inspector = Inspector::new(
        |world, _, ray| {
            let mut pegs = world.query::<(Entity, &Peg)>();
            ray.first_of(pegs.iter().map(|(entity, peg)| (entity, [peg.centre; 2], peg.radius)))
        },
        |entity, _| Some(entity.get::<&Peg>()?.centre),
    );
    inspector.component::<Peg>()
}

static BRASS: Material = Material::new("brass", SHADER, &["ball"]);
const SHADER: &str = "
    VARYING vec3 world, side;
    #ifdef VERTEX
    in vec4 ball;
    void main() { side = normal; world = ball.xyz + ball.w * position; emit(world); }
    #else
    void main() { finish(shade(vec3(0.7, 0.4, 0.1), world, side, 0.5), 1.0); }
    #endif";

fn draw(mut pegs: Query<&Peg>, mut canvas: ResMut<Canvas>) {
    let instances = canvas.layer(&BRASS, Mesh::sphere).add_instances(pegs.count());
    for (slot, peg) in instances.iter_mut().zip(pegs.iter()) {
        *slot = peg.centre.extend(peg.radius);
    }
}

const ONE_PEG: &str = "(script: (actions: [(0, Click(origin: (0, 5, 0), direction: (0, -1, 0)))]))";

struct Pegs;

impl Demo for Pegs {
    const NAME: &str = "pegs";
    const ABOUT: &str = "Pegs where you click";
    const STEPS_PER_SECOND: u32 = 60;
    const SCENES: &[BuiltInScene] = &[BuiltInScene::new("one", "one peg to begin with", ONE_PEG)];
    const CONTROLS: &[Control] = &[Control::Click("place a peg"), Control::Key('c', "clear")];

    type Scene = Settings;

    fn schedule(_: Kernel) -> ScheduleBuilder {
        Schedule::builder().fixed(play).frame(draw)
    }

    fn inspector() -> Inspector {
        inspector()
    }

    fn stats(world: &World, _: &Resources) -> Stats {
        Stats::default().count("pegs", world.len() as usize)
    }

    fn dump(world: &World, _: &Resources) -> impl serde::Serialize {
        world.query::<&Peg>().iter().map(|peg| (peg.centre, peg.radius)).collect::<Vec<_>>()
    }
}

fn main() -> std::process::ExitCode {
    common::app::main::<Pegs>()
}

//! What the panel and `--list-fields` say about the scene.

use common::scene::Field;

pub(super) const FIELDS: &[Field] = &[
    Field::new("schools", "", "Fish flock only with their own school.").choices(&["()"]),
    Field::new("schools.count", "", "Fish that start on a sphere, heading outwards."),
    Field::new("schools.position", "m", "The sphere's centre."),
    Field::new("schools.radius", "m", "The sphere's radius."),
    Field::new("schools.cell_size", "m", "The side of a cell.").live(),
    Field::new("schools.alignment", "", "The pull to the neighbours' heading.").live(),
    Field::new("schools.separation", "", "The push from the neighbours' centre.").live(),
    Field::new("schools.target", "", "The pull to the nearest target.").live(),
    Field::new("schools.aversion", "m", "Fish flee an obstacle nearer than this.").live(),
    Field::new("schools.speed", "m/s", "How fast they swim.").live(),
    Field::new("schools.neighbourhood", "m", "Those in the same `Cell`, or within a `Radius`.")
        .live()
        .choices(&["Cell", "Radius(1.5)"]),
    Field::new("schools.fish", "", "Further fish, placed one by one.").choices(&["()"]),
    Field::new("schools.fish.position", "m", "Where it starts."),
    Field::new("schools.fish.heading", "", "The way it swims. Any length but zero."),
    Field::new("schools.colour", "linear RGB", "With none, one of six in turn.")
        .live()
        .choices(&["None", "(0.9, 0.5, 0.1)"]),
    Field::new("schools.length", "m", "How long a fish is drawn.").live(),
    Field::new("schools.mesh", "", "An OBJ, glTF or STL file, with its nose at +z.")
        .choices(&["None", r#""fish.obj""#]),
    Field::new("targets", "", "Fish swim towards the nearest.").choices(&["()"]),
    Field::new("obstacles", "", "Fish flee the nearest when it is close.").choices(&["()"]),
    Field::new("targets/obstacles.position", "m", "Where it is. A clip is measured from here."),
    Field::new("targets/obstacles.radius", "m", "An obstacle's size."),
    Field::new("targets/obstacles.scale", "×", "A factor on its drawn size."),
    Field::new("targets/obstacles.hunt", "", "Makes an obstacle chase the fish.")
        .choices(&["None", "()"]),
    Field::new("hunt.speed", "m/s", "How fast it swims."),
    Field::new("hunt.turn_rate", "rad/s", "Its fastest turn."),
    Field::new("targets/obstacles.clip", "", "A looped move, from frames, waypoints or a file.")
        .choices(&[
            "None",
            "(waypoints: [(0, 0, 0), (40, 0, 0), (0, 0, 40)])",
            "(frames: [()])",
            r#"(file: "swim.glb")"#,
        ]),
    Field::new("clip.sample_rate", "1/s", "Frames a second, of `frames` and of `file`."),
    Field::new("clip.frames", "", "Evenly spaced. Repeat the first to close the path.")
        .choices(&["()"]),
    Field::new("clip.frames.position", "m", "Where it is."),
    Field::new("clip.frames.rotation", "", "A quaternion. With none, +z follows the path.")
        .choices(&["None", "(0, 0, 0, 1)"]),
    Field::new("clip.frames.scale", "×", "A factor on its drawn size."),
    Field::new("clip.waypoints", "m", "A smooth closed path passes these.").choices(&["(0, 0, 0)"]),
    Field::new("clip.speed", "m/s", "Along the path through the waypoints."),
    Field::new("clip.file", "", "A glTF file with a node animation.")
        .choices(&["None", r#""swim.glb""#]),
    Field::new("clip.node", "", "Its node. With none, the first that moves.")
        .choices(&["None", r#""Shark""#]),
    Field::new("clip.animation", "", "With none, the first that moves the node.")
        .choices(&["None", r#""Swim""#]),
    Field::new("bounds", "", "A box that the fish stay in.").choices(&["None", "()"]),
    Field::new("bounds.min", "m", "Its least x, y and z."),
    Field::new("bounds.max", "m", "Its greatest x, y and z."),
    Field::new("floor", "m", "The height of the sea bed.").choices(&["None", "-50"]),
    Field::new("margin", "m", "Fish turn away this far from the bounds and the floor.").live(),
    Field::new("tracks", "", "The fish whose paths `--export` writes."),
    Field::new("tracks.count", "", "This many, spread over all schools."),
    Field::new("tracks.fish", "", "Or these, by their place in the dump.").choices(&["0"]),
    Field::new("tracks.every", "steps", "From one row of a fish to its next."),
    Field::new("view", "", "What the window shows."),
    Field::new("view.distance", "m", "From the camera to the middle. With none, all fits.")
        .live()
        .choices(&["None", "120"]),
    Field::new("view.cells", "", "Show the occupied cells.").live(),
    Field::new("view.ride", "", "Ride behind a fish.").live(),
];

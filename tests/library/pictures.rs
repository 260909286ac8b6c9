//! Screenshots, recordings and frames of a host's own.

use std::fs;

use driftwing::export::{self, CameraMove, FrameWriter, PictureFile, Recording};
use driftwing::glam::Vec3;
use driftwing::{Event, Warning};
use image::RgbaImage;

use crate::support::{assert_refused, go_on, start, stop_if, straight};

#[test]
fn a_stopped_recording_keeps_its_frames_and_they_equal_screenshots() {
    let (folder, mut runner) = (tempfile::tempdir().unwrap(), start(&straight()));
    let path = |name: &str| folder.path().join(name);
    let mut recording = Recording::new(100.0);
    recording.fps = 2.0;
    recording.framing.size = [64, 36];
    recording.framing.warm_up = Some(3);
    let stop_after_two = |event| stop_if(matches!(event, Event::Frames { done: 2, total: 200, .. }));
    assert_eq!(export::record(&mut runner, path("frames"), &recording, stop_after_two).unwrap(), 2);
    // The second frame is half a second, or two steps, after the warm-up.
    assert_eq!((runner.simulation().step(), fs::read_dir(path("frames")).unwrap().count()), (5, 2));

    let mut framing = recording.framing;
    assert!(!export::screenshot(&mut runner, path("stopped.png"), &framing, |_| stop_if(true)).unwrap());
    assert!(!path("stopped.png").exists());
    framing.warm_up = None;
    assert!(export::screenshot(&mut runner, path("still.png"), &framing, go_on).unwrap());
    assert_eq!(fs::read(path("still.png")).unwrap(), fs::read(path("frames/frame_000001.png")).unwrap());
}

#[test]
fn a_frame_writer_numbers_its_frames_and_warns_of_older_ones() {
    let folder = tempfile::tempdir().unwrap();
    let write = |frames: u8| {
        let mut writer = FrameWriter::create(folder.path(), [3, 2], 30.0, frames.into()).unwrap();
        assert_refused(writer.push(RgbaImage::new(2, 3)), "the frame is 2x3");
        (0..frames).for_each(|red| writer.push(RgbaImage::from_pixel(3, 2, [red, 9, 0, 255].into())).unwrap());
        writer.finish().unwrap()
    };
    assert_eq!(write(3), None);
    let third = folder.path().join("frame_000002.png");
    assert_eq!(image::open(&third).unwrap().into_rgb8().into_raw(), [2, 9, 0].repeat(6));
    assert!(matches!(write(2), Some(Warning::LeftoverFiles { first, .. }) if first == third));
}

#[test]
fn bad_settings_are_refused_before_any_step() {
    let (folder, mut runner) = (tempfile::tempdir().unwrap(), start(&straight()));
    let path = |name: &str| folder.path().join(name);
    let mut record = |change: &dyn Fn(&mut Recording)| {
        let mut recording = Recording::new(1.0);
        change(&mut recording);
        export::record(&mut runner, path("out.gif"), &recording, go_on)
    };
    assert_refused(record(&|it| it.seconds = f64::NAN), "`seconds`");
    assert_refused(record(&|it| it.seconds = 0.001), "less than a frame");
    assert_refused(record(&|it| it.fps = 0.0), "`fps`");
    assert_refused(record(&|it| it.fps = 60.0), "lower `fps`");
    assert_refused(record(&|it| it.framing.size = [0, 5]), "empty");
    assert_refused(record(&|it| it.framing.sun = Some(91.0)), "`sun`");
    assert_refused(record(&|it| it.framing.camera = Some(Vec3::NAN)), "finite");
    assert_refused(record(&|it| it.camera_move = Some(CameraMove::Orbit(f64::INFINITY))), "`Orbit`");
    assert_refused(record(&|it| it.camera_move = Some(CameraMove::Follow("2".into()))), "an id below 2");
    assert_refused(record(&|it| it.camera_move = Some(CameraMove::Keyframes)), "has none");
    assert_refused(PictureFile::create(path("out.png")).unwrap().commit(RgbaImage::new(0, 0)), "empty");
    assert_eq!((runner.simulation().step(), fs::read_dir(folder.path()).unwrap().count()), (0, 0));
}

"""Compressed videos. The ffmpeg and ffprobe programs make the inputs and judge the outputs."""
import json
import os
import resource
import shutil
import socket
import struct
import subprocess
import unittest
from pathlib import Path

from harness import read_ppm
from test_clips import FAST, ClipTest, files_in, motions_in
from video import read_y4m

PATTERN = "-f lavfi -i testsrc2=size=48x32:rate=24,scroll=h=0.03,trim=duration="
SINE = "-f lavfi -i sine=duration="


def ffmpeg(*words):
    return subprocess.check_output(["ffmpeg", "-v", "error", "-y", *" ".join(words).split()])


def probe(name, what="streams", *flags):
    command = ["ffprobe", "-v", "error", "-of", "json", f"-show_{what}", *flags, name]
    return json.loads(subprocess.check_output(command))[what]


def times_in(name, stream="v"):
    return sorted(float(packet["pts_time"]) for packet in probe(name, "packets", "-select_streams", stream))


def sound_packets(name):
    packets = probe(name, "packets", "-select_streams", "a", "-show_data_hash", "md5")
    return [packet["data_hash"] for packet in packets]


def planes_of(name):
    """Each frame's checksum, as it is stored."""
    lines = ffmpeg("-noautorotate -i", name, "-an -sn -f framemd5 -").splitlines()
    return [line.split()[-1] for line in lines if not line.startswith(b"#")]


@unittest.skipUnless(shutil.which("ffmpeg") and os.environ.get("PARALLAX_FFMPEG") != "0", "needs FFmpeg")
class VideoTest(ClipTest):
    def retime(self, source, output, *flags, **options):
        """What it says. It runs no other program, so it needs no PATH."""
        return self.succeeds("interpolate", source, "-o", output, *flags, *FAST, "--device", 0,
                             environment={"PATH": "/absent"}, **options).stderr

    def fails(self, source, folder):
        result = self.run_program("flow", source, "-o", f"{folder}/%06d.flo", "--picture", "lost.mkv", *FAST)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertFalse(Path("lost.mkv").exists())
        return result.stderr


class ReadingTest(VideoTest):
    def test_names_that_ffmpeg_would_misread_and_a_pipe(self):
        ffmpeg("-i clip.y4m -c:v ffv1 clip.mkv")
        self.flow("clip.y4m", "plain")
        for number, name in enumerate(("-version é $(x).MKV", "concat:absent.mkv")):
            shutil.copy("clip.mkv", name)
            self.flow(name, number, "--picture", "pipe:flow.MP4", "--")
            self.assertEqual(files_in(str(number)), files_in("plain"))
        self.assertEqual(len(times_in("file:pipe:flow.MP4")), 4)
        with subprocess.Popen(["cat", "clip.mkv"], stdout=subprocess.PIPE) as cat:
            self.flow("-", "piped", stdin=cat.stdout)
        self.assertEqual(files_in("piped"), files_in("plain"))
        Path("clip.mkv").write_bytes(b"no video")
        self.refuses("flow", "clip.mkv", "-o", "%d.flo", saying=["clip.mkv", "FFmpeg cannot read it"])

    def test_a_playlist_reaches_only_local_files(self):
        ffmpeg("-i clip.y4m -pix_fmt yuv420p -c:v h264 -qp 1 part.ts")
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}part.ts\n#EXT-X-ENDLIST\n"
        Path("list.m3u8").write_text(playlist.format(""))
        self.flow("list.m3u8", "local")
        self.assertEqual(motions_in("local"), [1, 2, 3, 4])
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.setblocking(False)
            Path("list.m3u8").write_text(playlist.format(f"http://127.0.0.1:{server.getsockname()[1]}/"))
            self.refuses("flow", "list.m3u8", "-o", "%d.flo", saying=["list.m3u8"], timeout=60)
            self.assertRaises(BlockingIOError, server.accept)

    def test_each_frame_comes_once_whatever_its_format(self):
        ffmpeg("-i clip.y4m -q:v 1 camera.MJPEG -c:v png -pix_fmt rgb48be rgb.mov",
               "-c:v rawvideo -pix_fmt uyvy422 packed.nut -qp 1 -pix_fmt yuv420p bare.h264")
        for name in ("camera.MJPEG", "rgb.mov", "packed.nut", "bare.h264"):
            self.flow(name, f"{name}-out")
            self.assertEqual(motions_in(f"{name}-out"), [1, 2, 3, 4])

    def test_frames_keep_their_own_times(self):
        ffmpeg("-r 25 -i clip.y4m -vf setpts=N+10*gt(N\\,2) -vsync passthrough -pix_fmt yuv420p uneven.mkv")
        self.flow("uneven.mkv", "flows", "--picture", "flow.mp4")
        self.assertEqual((motions_in("flows"), times_in("flow.mp4")), ([1, 2, 3, 4], [0, 0.04, 0.08, 0.52]))
        self.retime("uneven.mkv", "slow.mp4")
        self.assertEqual(times_in("slow.mp4"), [0, 0.04, 0.08, 0.12, 0.16, 0.6, 1.04, 1.08, 1.12])
        self.assertIn("uneven times are lost", self.retime("uneven.mkv", "slow.y4m"))
        self.retime("uneven.mkv", "even.y4m", "--to-fps", 25)
        even, slow = read_y4m("even.y4m")[1], read_y4m("slow.y4m")[1]
        self.assertEqual((len(even), len(set(even))), (15, 15))
        self.assertEqual(even[:3] + even[13:], slow[::2])

    def test_a_part_seeks_and_has_the_bytes_of_the_whole(self):
        ffmpeg(PATTERN + "1.5 -x264-params keyint=8:open-gop=1:b-adapt=0:bframes=3 open.mp4",
               "-c:v mpeg4 -bf 2 a.avi")
        for name in ("open.mp4", "a.avi"):
            self.retime(name, f"{name}-whole/%02d.ppm", "--to-fps", 28)
            self.retime(name, f"{name}-part/%02d.ppm", "--to-fps", 28, "--frames", "24:")
            whole = files_in(f"{name}-whole")
            self.assertEqual(len(whole), 42)
            self.assertEqual(files_in(f"{name}-part"), {key: whole[key] for key in sorted(whole)[29:]})
        # A copy that begins at a key frame lacks what that frame's neighbours refer to, and is whole.
        ffmpeg("-ss 0.7 -i open.mp4 -c copy cut.mkv")
        self.flow("cut.mkv", "cut")
        self.assertEqual(len(files_in("cut")), 19)
        ffmpeg(PATTERN + "0.84 -x264-params keyint=5:open-gop=1:b-adapt=0:bframes=3:scenecut=0 short.mp4")
        ffmpeg("-ss 0.13 -i short.mp4 -c copy trimmed.mp4")
        self.flow("trimmed.mp4", "trimmed")
        self.flow("trimmed.mp4", "end", "--frames", "11:")
        self.assertEqual(files_in("end"), dict(sorted(files_in("trimmed").items())[11:]))
        # Damage early on stops the whole job, and not a part that never decodes it.
        packet = probe("open.mp4", "packets")[10]
        with open("open.mp4", "r+b") as file:
            file.seek(int(packet["pos"]))
            file.write(b"\xff" * int(packet["size"]))
        self.assertIn("damaged", self.fails("open.mp4", "flows"))
        self.retime("open.mp4", "again/%02d.ppm", "--to-fps", 28, "--frames", "24:")
        self.assertEqual(files_in("again"), files_in("open.mp4-part"))

    def test_a_part_is_right_where_timestamps_are_in_the_order_of_decoding(self):
        ffmpeg(PATTERN + "0.75 -x264-params keyint=6:b-adapt=0:bframes=3 -bsf:v setts=pts=DTS odd.mov")
        self.flow("odd.mov", "whole")
        self.flow("odd.mov", "part", "--frames", "14:")
        whole = files_in("whole")
        self.assertEqual(files_in("part"), {key: whole[key] for key in sorted(whole)[14:]})

    def test_no_result_comes_from_a_truncated_frame(self):
        ffmpeg("-i clip.y4m -c:v ffv1 a.mkv -vf loop=1:4,setpts=N/FRAME_RATE/TB",
               "-c:v h264 -pix_fmt yuv420p -qp 4 -x264-params b-adapt=0:bframes=3:scenecut=0 a.ts")
        for name, lost_bytes in (("a.mkv", (400,)), ("a.ts", (100, 188, 376))):
            self.flow(name, f"{name}-whole")
            whole = Path(name).read_bytes()
            for count in lost_bytes:
                Path(name).write_bytes(whole[:-count])
                self.assertIn("truncated", self.fails(name, f"{name}-{count}"))
                self.assertLess(files_in(f"{name}-{count}").items(), files_in(f"{name}-whole").items())
        self.assertEqual(motions_in("a.mkv-400"), [1, 2, 3])

    def test_a_change_of_size_and_fields_are_named(self):
        ffmpeg("-i clip.y4m -c:v h264 -pix_fmt yuv420p a.ts -c:v h264 -pix_fmt yuv420p -s 96x32 b.ts",
               "-pix_fmt yuv420p -vf setfield=tff -flags +ildct fields.mp4")
        Path("both.ts").write_bytes(Path("a.ts").read_bytes() + Path("b.ts").read_bytes())
        self.assertIn("frame 5 of both.ts: its size is 96x32, but the video begins at 48x32",
                      self.fails("both.ts", "out"))
        self.assertEqual(motions_in("out"), [1, 2, 3, 4])
        self.refuses("flow", "fields.mp4", "-o", "%d.flo", saying=["interlaced", "bwdif"])

    def test_the_matrix_is_as_tagged(self):
        ffmpeg("-f lavfi -i color=0xc83219:size=16x16:duration=0.08,format=rgb24 -pix_fmt yuv444p -c:v ffv1",
               "-vf scale=out_color_matrix=smpte240m -colorspace smpte240m red.mkv")
        self.retime("red.mkv", "%d.ppm")
        for got, true in zip(read_ppm("0.ppm")[0], (200, 50, 25)):
            self.assertAlmostEqual(got, true, delta=2)


class WritingTest(VideoTest):
    def test_sound_and_subtitles_stay_in_step(self):
        Path("words.srt").write_text("1\n00:00:00,300 --> 00:00:00,400\nHello\n")
        ffmpeg("-itsoffset 0.125", PATTERN + "0.25", SINE + "0.6 -i words.srt -vsync passthrough",
               "-c:a pcm_s16le -metadata:s:a language=fra in.mkv")
        self.assertEqual(self.retime("in.mkv", "out.mkv", "--to-fps", 60), "")
        self.assertEqual(times_in("out.mkv"), [round(0.125 + number / 60, 3) for number in range(15)])
        for stream in "as":
            self.assertEqual(times_in("out.mkv", stream), times_in("in.mkv", stream))
        self.assertEqual(sound_packets("out.mkv"), sound_packets("in.mkv"))
        self.assertEqual(probe("out.mkv")[1]["tags"]["language"], "fra")
        self.retime("in.mkv", "part.mkv", "--speed", 1, "--frames", "4:")
        cues = probe("part.mkv", "packets", "-select_streams", "s")
        self.assertEqual([(cue["pts"], cue["duration"]) for cue in cues], [(0, 67)])
        self.assertRegex(self.retime("in.mkv", "out.mov", "--fps", 48), r"subtitle.* left out.*\.mkv can")
        self.assertEqual([stream["codec_type"] for stream in probe("out.mov")], ["video", "audio"])
        self.assertRegex(self.retime("in.mkv", "out.mkv", "--speed", 2),
                         "sound.* left out, as the duration changes")
        self.assertEqual(len(probe("out.mkv")), 1)

    def test_a_camera_s_clip_with_a_dropped_frame(self):
        ffmpeg(PATTERN + "0.3,select=n-3", SINE + "0.3 -vsync passthrough -timecode 01:02:03:12",
               "-metadata title=Dawn in.mov")
        self.assertEqual(self.retime("in.mov", "out.mov", "--fps", 48), "")
        self.assertEqual(times_in("out.mov")[::2], times_in("in.mov"))
        self.assertEqual(probe("out.mov")[0]["tags"]["timecode"], "01:02:03:24")
        self.assertEqual(probe("out.mov", "format")["tags"]["title"], "Dawn")
        self.assertRegex(self.retime("in.mov", "%d.png", "--speed", "3/2"), "sound.* left out.*\n.*timecode")

    def test_ffv1_keeps_every_level_of_rgb(self):
        ffmpeg(PATTERN + "0.08,format=rgb24,scale=47:31 -c:v png in.mov")
        self.retime("in.mov", "out.mkv", "--codec", "ffv1", "--speed", 1)
        for name in ("in.mov", "out.mkv"):
            self.retime(name, f"{name}-%d.ppm", "--speed", 1)
        deep = Path("out.mkv-1.ppm").read_bytes().split(b"\n", 3)[3]
        self.assertEqual([round(level / 257) for level, in struct.iter_unpack(">H", deep)],
                         [level for pixel in read_ppm("in.mov-1.ppm") for level in pixel])
        self.retime("in.mov", "out.mov", "--codec", "prores", "--quality", 30, "--speed", 1)
        self.assertEqual(probe("out.mov")[0]["profile"], "LT")

    def test_the_parts_share_out_the_sound(self):
        ffmpeg(PATTERN + "0.25", SINE + "0.25 -c:a aac in.mp4")
        for name, frames in (("a.mp4", ":3"), ("b.mp4", "3:")):
            self.retime("in.mp4", name, "--to-fps", 48, "--frames", frames)
        self.assertEqual((len(times_in("a.mp4")), len(times_in("b.mp4"))), (7, 5))
        self.assertEqual(sound_packets("a.mp4") + sound_packets("b.mp4"), sound_packets("in.mp4"))

    def test_depth_and_tags_survive(self):
        display = "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)"
        # FFmpeg 7 takes these tags from the frames, and earlier ones from the flags.
        ffmpeg(PATTERN + "0.125 -vf setsar=4/3,setparams=color_trc=arib-std-b67:color_primaries=bt2020",
               "-pix_fmt yuv420p10le -colorspace bt2020nc",
               "-color_trc arib-std-b67 -color_primaries bt2020 -chroma_sample_location topleft",
               "-c:v libx265 -x265-params",
               f"log-level=none:cutree=0:chromaloc=2:max-cll=900,300:master-display={display} in.mp4")
        keys = ("pix_fmt", "color_space", "color_transfer", "color_primaries", "chroma_location",
                "color_range", "sample_aspect_ratio")
        source = probe("in.mp4")[0]
        for name, flags in (("out.mp4", ()), ("out.mkv", ("--codec", "ffv1"))):
            self.assertEqual(self.retime("in.mp4", name, *flags), "")
            stream = probe(name)[0]
            self.assertEqual([stream[key] for key in keys], [source[key] for key in keys])
            self.assertRegex(str(stream["side_data_list"]), "'max_content': 900")
            self.assertRegex(str(stream["side_data_list"]), "max_luminance")
        self.assertIn("'red_x': '34000/50000'", str(probe("out.mp4", "frames")[0]))
        self.assertEqual(planes_of("out.mkv")[::2], planes_of("in.mp4"))
        self.retime("in.mp4", "out.mov", "--codec", "prores")
        self.assertEqual([probe("out.mov")[0][key] for key in ("profile", "pix_fmt", "color_transfer")],
                         ["HQ", "yuv422p10le", "arib-std-b67"])
        self.retime("in.mp4", "out.mov", "--codec", "ffv1")
        self.assertEqual(planes_of("out.mov"), planes_of("out.mkv"))
        self.assertIn("10 bits become 8", self.retime("in.mp4", "out.avi"))
        self.flow("in.mp4", "flows", "--picture", "flow.mp4")
        self.assertEqual([probe("flow.mp4")[0].get(key) for key in keys[:4]],
                         ["yuv420p", "bt709", None, None])

    def test_a_rotation_is_kept_or_applied(self):
        ffmpeg(PATTERN + "0.125 flat.mp4")
        if b"-display_rotation" in ffmpeg("-h long"):
            ffmpeg("-display_rotation 90 -i flat.mp4 -c copy in.mp4")
        else:
            ffmpeg("-i flat.mp4 -c copy -metadata:s:v rotate=90 in.mp4")
        self.retime("in.mp4", "out.mp4")
        stream = probe("out.mp4")[0]
        self.assertEqual((stream["width"], stream["side_data_list"][0]["rotation"]), (48, 90))
        self.retime("in.mp4", "out.y4m")
        ffmpeg("-i in.mp4 upright.y4m")
        self.assertEqual(read_y4m("out.y4m")[1][::2], read_y4m("upright.y4m")[1])

    def test_quality_and_refusals(self):
        for quality in (20, 90):
            self.retime("clip.y4m", f"{quality}.webm", "--quality", quality)
        self.assertLess(2 * os.path.getsize("20.webm"), os.path.getsize("90.webm"))
        for flags, phrase in ((("a.mp4", "--codec", "absent"), "no video encoder for 'absent'"),
                              (("a.mp4", "--codec", "prores"), "cannot hold prores"),
                              (("a.mkv", "--codec", "ffv1", "--quality", 50), "lossless")):
            self.refuses("interpolate", "clip.y4m", "-o", *flags, saying=[phrase])

    def test_a_full_disk_leaves_no_video(self):
        result = self.run_program("interpolate", "clip.y4m", "-o", "out/a.mkv", "--codec", "ffv1", *FAST,
                                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
        self.assertEqual((result.returncode, files_in("out")), (1, {}))
        self.assertIn("out/a.mkv: cannot write", result.stderr)

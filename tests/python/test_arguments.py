"""Keywords come from the schema, mistakes name their argument, and findings are warnings."""
# mypy: disable-error-code="call-overload, arg-type"
import pickle
import runpy

import numpy as np
import pytest

import parallax
from patterns import A, B, BLOCKS, CALIBRATIONS, FAST, ROOT, same

FLOW_MISTAKES = [
    (TypeError, "first must be an array", {"first": "a.png"}),
    (TypeError, "second must be an array", {"second": None}),
    (TypeError, "second must be an array", {"second": [[1], [1, 2]]}),
    (TypeError, "first must be of uint8.* not int32", {"first": A.astype(np.int32)}),
    (TypeError, "second must be of .* not bool", {"second": A > 9}),
    (ValueError, r"first must be \(H, W\).*not \(67,\)", {"first": A[0, :, 0]}),
    (ValueError, "second must be .* C of 1, 3 or 4", {"second": A[..., :2]}),
    (ValueError, "first must be", {"first": A[None, None]}),
    (ValueError, "first is empty", {"first": A[:0]}),
    (ValueError, r"second and first differ in size: \(44, 67, 3\)", {"second": B[1:]}),
    (ValueError, "second and first differ", {"first": np.stack([A, A]), "second": B[None]}),
    (ValueError, "initial must be .* C of 2", {"initial": np.zeros((45, 67), np.float32)}),
    (ValueError, "initial and first differ", {"initial": np.zeros((9, 9, 2))}),
    (TypeError, "patchsize is no keyword", {"patchsize": 8}),
    (TypeError, "disparities is no keyword", {"disparities": 8}),
    (ValueError, "preset must be fast, balanced, best or precise, not 'quick'", {"preset": "quick"}),
    (ValueError, "patch_size must be a whole number from 4 to 16", {"patch_size": 8.5}),
    (ValueError, "patch_size must be", {"patch_size": True}),
    (TypeError, "patch_size must be a number", {"patch_size": {}}),
    (ValueError, "max_motion must be", {"max_motion": float("nan")}),
    (ValueError, "fill_rounds applies only to", {"finest_checked_level": "never", "fill_rounds": 2}),
    (TypeError, "confidence must be True or False", {"confidence": "trust.png"}),
    (ValueError, "timing must be", {"timing": "passes"}),
    (ValueError, "value_range must rise", {"value_range": (1, 0)}),
    (TypeError, "value_range must be a pair", {"value_range": 255}),
    (TypeError, "device must be a whole number", {"device": "cuda"}),
    (ValueError, "no device 99", {"device": 99}),
    (OSError, "absent.json", {"options": "absent.json"}),
]


@pytest.mark.parametrize("kind, message, arguments", FLOW_MISTAKES)
def test_a_mistake_names_its_argument(kind, message, arguments):
    with pytest.raises(kind, match=message):
        parallax.flow(**{"first": A, "second": B} | arguments)


@pytest.mark.parametrize("kind, message, call", [
    (ValueError, "right and left differ", lambda: parallax.stereo(A, B[1:])),
    (ValueError, "disparities must be", lambda: parallax.stereo(A, B, disparities=0)),
    (ValueError, "depth needs a calibration", lambda: parallax.stereo(A, B, depth=True)),
    (ValueError, "cloud_confidence applies", lambda: parallax.stereo(A, B, cloud_confidence=0.5)),
    (TypeError, "calibration must be a path", lambda: parallax.stereo(A, B, calibration=3)),
    (ValueError, "at must be from 0 to 1", lambda: parallax.interpolate(A, B, at=2)),
    (TypeError, "second is of float32", lambda: parallax.interpolate(A, B.astype(np.float32))),
    (ValueError, "second and first differ in shape", lambda: parallax.interpolate(A, B[..., 0])),
    (TypeError, "frames must be an iterable", lambda: parallax.Flow().stream(3)),
    (ValueError, "ahead must be", lambda: parallax.Flow().stream([A], ahead=-1)),
    (ValueError, "factor must be", lambda: parallax.Interpolator().stream([A], factor=1)),
    (TypeError, r"pairs\[0\] must be a pair", lambda: next(parallax.Stereo().stream([A]))),
    (ValueError, "lens must be", lambda: parallax.read_calibration("a.yml", (64, 48), lens="wide")),
    (ValueError, "kitti_cameras applies",
     lambda: parallax.read_calibration(CALIBRATIONS / "middlebury.txt", (64, 48), kitti_cameras="grey")),
])
def test_the_other_mistakes(kind, message, call):
    with pytest.raises(kind, match=message):
        call()


def test_values_are_spelt_as_python_has_them():
    stereo = parallax.Stereo(method="bm", disparities=np.int64(32), min_disparity=None, subpixel=False,
                             uniqueness=np.float32(0.25), refine=["fill", "speckle"], memory_limit="1G")
    expected = {"method": "bm", "disparities": 32, "min_disparity": 0, "subpixel": False, "uniqueness": 0.25,
                "refine": ("speckle", "fill"), "memory_limit": 1024}
    assert stereo.options.items() >= expected.items()
    assert "paths" not in stereo.options
    assert parallax.Stereo(refine=[]).options["refine"] == ()


@pytest.mark.parametrize("made", [parallax.Flow(preset="best", max_motion=7.5), parallax.Stereo(),
                                  parallax.Stereo(method="bp", levels=2), parallax.Interpolator(**FAST)])
def test_options_survive_keywords_files_and_pickling(made, folder):
    made.save_options(folder / "saved.json")
    make = type(made)
    for copy in make(**made.options), make(options="saved.json"), pickle.loads(pickle.dumps(made)):
        assert copy.options == made.options


def test_a_finding_is_a_warning_from_the_callers_line():
    with pytest.warns(parallax.Finding, match="swapped") as caught:
        parallax.stereo(B, A, **BLOCKS)
    assert {warning.filename for warning in caught} == {__file__}
    findings = parallax.stereo(B, A, findings=True, **BLOCKS).findings
    swapped = pickle.loads(pickle.dumps(next(finding for finding in findings if finding.code == "swapped")))
    assert swapped.warning and swapped.numbers["share"] > 0.5 and "swapped" in str(swapped)


def test_what_was_only_done_is_no_warning():
    keywords = BLOCKS | {"disparities": "auto"}
    result = parallax.stereo(A, B, findings=True, **keywords)
    assert [(finding.code, finding.warning) for finding in result.findings] == [("range_found", False)]
    assert same(parallax.stereo(A, B, **keywords), result.disparity)


def test_devices():
    devices = parallax.devices()
    assert [device.index for device in devices] == list(range(len(devices))) and devices[0].renderer
    assert same(parallax.flow(A, B, device=0, **FAST), parallax.flow(A, B, **FAST))


def test_everything_public_has_a_docstring_with_its_keywords():
    for name in set(parallax.__all__) - {"__version__"}:
        assert getattr(parallax, name).__doc__, name
    for function, estimator in (parallax.flow, parallax.Flow()), (parallax.stereo, parallax.Stereo()):
        assert all(f"    {keyword}: " in function.__doc__ for keyword in estimator.options)


def test_the_keywords_stub_follows_the_schema():
    writer = runpy.run_path(str(ROOT / "python/write_keywords.py"))
    assert writer["STUB"].read_text() == writer["stub"](), "run python/write_keywords.py"

"""The keywords' types. python/write_keywords.py writes this file from the option schema."""
from collections.abc import Sequence
from typing import Literal, TypedDict

from ._checks import Path

class CommonKeywords(TypedDict, total=False):
    bgr: bool
    value_range: tuple[float, float] | None
    channels_first: bool | None
    device: int | None
    core_only: bool
    options: Path | None

class FlowKeywords(CommonKeywords, total=False):
    preset: Literal["fast", "balanced", "best", "precise"] | None
    finest_level: int | None
    coarsest_level: int | Literal["auto"] | None
    finest_checked_level: int | Literal["never"] | None
    max_motion: float | Literal["auto"] | None
    patch_size: int | None
    patch_stride: int | None
    search_iterations: int | None
    propagation_rounds: int | None
    random_trials: int | None
    fill_rounds: int | None
    fill_samples: int | None
    refinement_iterations: int | None
    intensity_weight: float | None
    gradient_weight: float | None
    smoothness_weight: float | None
    learned: bool | None
    precise: bool | None

class StereoKeywords(CommonKeywords, total=False):
    preset: Literal["fast", "balanced", "best"] | None
    method: Literal["sgm", "bm", "bp", "box", "guided", "bilateral", "asw"] | None
    disparities: int | Literal["auto"] | None
    min_disparity: int | Literal["auto"] | None
    memory_limit: float | str | None
    cost: Literal["colour", "colour-gradient", "bt", "census", "census-colour"] | None
    aggregation: Literal["none", "box", "guided", "bilateral", "asw"] | None
    optimiser: Literal["none", "sgm", "bp"] | None
    stride: Literal[1, 2] | None
    diagonal_pooling: bool | None
    colour_limit: float | None
    gradient_limit: float | None
    gradient_share: float | None
    census_width: int | None
    census_height: int | None
    census_share: float | None
    window: int | None
    colour_sigma: float | None
    distance_sigma: float | None
    jump_penalty: float | None
    step_penalty: float | None
    edge_contrast: float | None
    paths: Literal[4, 8] | None
    search: Literal["full", "auto"] | None
    levels: int | None
    iterations: int | None
    messages: Literal["16-bit", "float"] | None
    message_scale: float | Literal["auto"] | None
    prefilter: Literal["sobel", "normalised"] | None
    cap: int | None
    texture_threshold: int | None
    uniqueness: float | None
    subpixel: bool | None
    learned: bool | None
    refine: str | Sequence[str] | None
    consistency_tolerance: float | None
    speckle_area: int | None
    speckle_tolerance: float | None
    plane_radius: int | None
    plane_sigma: float | None
    plane_tolerance: float | None
    plane_iterations: int | None
    median_window: int | None
    median_sigma: float | None
    filter_window: int | None
    filter_iterations: int | None
    filter_sigma: float | None
    filter_edge: float | None
    filter_limit: float | None

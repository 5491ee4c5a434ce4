"""Compiles every shader with glslangValidator, put together as the library does it.

A shader that takes defines lists sets of them in lines such as `// variant: PATCH=8 BOTH=1`.
"""
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SHADERS = Path(__file__).resolve().parent.parent / "shaders"
STAGES = {".comp", ".vert", ".frag"}
# glslang does not know GL_NV_gpu_shader5, so only a driver can check the packed halves.
DRIVERS = ["HAS_SUBGROUPS=0 HAS_PACKED_HALVES=0", "HAS_SUBGROUPS=1 HAS_PACKED_HALVES=0"]


def expand(path: Path) -> str:
    name = path.relative_to(SHADERS)
    lines = [f'#line 1 "{name}"']
    for number, line in enumerate(path.read_text().splitlines(), start=1):
        include = re.match(r'#include "(.+)"', line)
        lines += [expand(SHADERS / include[1]), f'#line {number + 1} "{name}"'] if include else [line]
    return "\n".join(lines)


def complaints(shader: Path, defines: str) -> str:
    source = ["#version 450 core", "#extension GL_GOOGLE_cpp_style_line_directive : require"]
    source += ["#define " + define.replace("=", " ", 1) for define in defines.split()]
    source += [expand(SHADERS / "prelude.glsl"), expand(shader), ""]
    result = subprocess.run(["glslangValidator", "--stdin", "-l", "-S", shader.suffix[1:]],
                            input="\n".join(source), capture_output=True, text=True)
    if result.returncode == 0:
        return ""
    return f"{shader.relative_to(SHADERS)} with {defines}:\n{result.stdout}{result.stderr}"


def variants(shader: Path) -> list[str]:
    return re.findall(r"^// variant:(.*)$", shader.read_text(), re.MULTILINE) or [""]


def main() -> int:
    jobs = [(shader, driver + variant)
            for shader in sorted(SHADERS.rglob("*")) if shader.suffix in STAGES
            for variant in variants(shader) for driver in DRIVERS]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [text for text in pool.map(lambda job: complaints(*job), jobs) if text]
    print(*failures, f"{len(jobs) - len(failures)} of {len(jobs)} shader variants compile", sep="\n")
    return 1 if failures or not jobs else 0


if __name__ == "__main__":
    sys.exit(main())

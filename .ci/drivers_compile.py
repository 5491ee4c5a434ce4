"""Compiles shaders with the Mesa driver that the environment selects, and reports their spills.

RECORDED has a folder for each job, with the sources that MESA_SHADER_DUMP_PATH caught it compiling.
Every variant that the shaders declare is compiled too.
"""
import argparse
import ctypes
import re
import sys
from ctypes import byref, c_char_p, c_int, c_uint, c_void_p
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from check_shaders import DRIVERS, SHADERS, STAGES, expand, variants

EGL_PLATFORM_SURFACELESS_MESA, EGL_OPENGL_API, EGL_NONE = 0x31DD, 0x30A2, 0x3038
EGL_CONTEXT_MAJOR_VERSION, EGL_CONTEXT_MINOR_VERSION, EGL_CONTEXT_OPENGL_DEBUG = 0x3098, 0x30FB, 0x31B0
GL_RENDERER, GL_LINK_STATUS, GL_DONT_CARE, GL_DEBUG_OUTPUT_SYNCHRONOUS = 0x1F01, 0x8B82, 0x1100, 0x8242
GL_STAGES = {".comp": 0x91B9, ".vert": 0x8B31, ".frag": 0x8B30}

AMD_STATISTICS = re.compile(r"VGPRS: (\d+) .* Scratch: (\d+) .* Spilled VGPRs: (\d+)")
INTEL_STATISTICS = re.compile(r"SIMD(\d+) shader: .* (\d+):\d+ spills:fills")


@dataclass(frozen=True)
class Shader:
    name: str
    stage: str
    source: str


@dataclass(frozen=True, order=True)
class Usage:
    """Intel's threads have a fixed number of registers, so there a demanding shader gets fewer lanes."""

    spills: int = 0
    scratch_bytes: int = 0
    registers: int = 0
    lanes: int = field(default=0, compare=False)

    def __str__(self) -> str:
        room = f"{self.registers:3} registers" if self.registers else f"{self.lanes:2} lanes"
        scratch = f", {self.scratch_bytes} B of scratch" if self.scratch_bytes else ""
        return f"{room} {self.spills:4} spills{scratch}"


class Compiler:
    def __init__(self) -> None:
        egl, self.gl = ctypes.CDLL("libEGL.so.1"), ctypes.CDLL("libOpenGL.so.0")
        egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = c_void_p
        display = c_void_p(egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, None, None))
        egl.eglInitialize(display, None, None)
        egl.eglBindAPI(EGL_OPENGL_API)
        attributes = (c_int * 7)(EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                 EGL_CONTEXT_OPENGL_DEBUG, 1, EGL_NONE)
        context = c_void_p(egl.eglCreateContext(display, None, None, attributes))
        if not egl.eglMakeCurrent(display, None, None, context):
            sys.exit("The driver gives no OpenGL 4.5 context")
        self.gl.glGetString.restype = c_char_p
        self.renderer: str = self.gl.glGetString(GL_RENDERER).decode()

        # Mesa's drivers give their statistics as debug messages.
        self.messages: list[str] = []
        self.listener = ctypes.CFUNCTYPE(None, *[c_uint] * 5, c_char_p, c_void_p)(self.listen)
        self.gl.glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS)
        self.gl.glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, None, True)
        self.gl.glDebugMessageCallback(self.listener, None)

    def listen(self, *report: Any) -> None:
        self.messages.append(report[5].decode())

    @cache
    def compile(self, shader: Shader) -> Usage:
        self.messages.clear()
        source = c_char_p(shader.source.encode())
        program = self.gl.glCreateShaderProgramv(GL_STAGES[shader.stage], 1, byref(source))
        linked, log = c_int(), ctypes.create_string_buffer(4096)
        self.gl.glGetProgramiv(program, GL_LINK_STATUS, byref(linked))
        self.gl.glGetProgramInfoLog(program, len(log), None, log)
        self.gl.glDeleteProgram(program)
        if not linked:
            sys.exit(f"{self.renderer} rejects {shader.name}:\n{log.value.decode()}")
        text = "\n".join(self.messages)
        if amd := AMD_STATISTICS.search(text):
            return Usage(registers=int(amd[1]), scratch_bytes=int(amd[2]), spills=int(amd[3]))
        if widths := INTEL_STATISTICS.findall(text):
            lanes, spills = max((int(lanes), int(spills)) for lanes, spills in widths)
            return Usage(lanes=lanes, spills=spills)
        if shader.stage == ".comp":
            sys.exit(f"{self.renderer} gives no statistics for {shader.name}:\n{text}")
        # The other stages may be compiled only at the first draw.
        return Usage()


def shader_files() -> list[Path]:
    return [path for path in sorted(SHADERS.rglob("*")) if path.suffix in STAGES]


def name_of(path: Path, defines: list[str]) -> str:
    shown = [define for define in defines if not re.fullmatch(r"HAS_\w+=0|FEW_REGISTERS=1", define)]
    return " ".join([str(path.relative_to(SHADERS)), *shown])


def declared(intel: bool) -> list[Shader]:
    """Every `// variant:` line, and again with subgroups where that changes the code."""
    shaders = []
    for path in shader_files():
        own_text = expand(path)
        drivers = DRIVERS if "HAS_SUBGROUPS" in own_text and not intel else DRIVERS[:1]
        # Mesa's preprocessor takes no file names.
        body = re.sub(r'(?m)^(#line \d+) ".*"$', r"\1", f"{expand(SHADERS / 'prelude.glsl')}\n{own_text}\n")
        for driver, variant in product(drivers, variants(path)):
            defines = f"{driver} {variant}".split() + ["FEW_REGISTERS=1"] * intel
            head = "".join(f"#define {define.replace('=', ' ', 1)}\n" for define in defines)
            shaders.append(Shader(name_of(path, defines), path.suffix, f"#version 450 core\n{head}{body}"))
    return shaders


def recorded(folder: Path) -> list[Shader]:
    """A source does not hold its file's name, but it holds that file's text up to the first #include."""
    openings = {path.read_text().split("#include")[0]: path for path in shader_files()}
    shaders = []
    for source in (dump.read_text() for dump in sorted(folder.glob("CS_*"))):
        path = next((path for opening, path in openings.items() if f"#line 1 2\n{opening}" in source), None)
        if path is None:
            sys.exit("The program holds other shaders than shaders/ does; build it again")
        defines = re.findall(r"#define (\w+) (.*)", source.split("#line")[0])
        shaders.append(Shader(name_of(path, ["=".join(define) for define in defines]), path.suffix, source))
    if not shaders:
        sys.exit(f"{folder} holds no shaders")
    return shaders


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recorded", metavar="RECORDED", type=Path)
    parser.add_argument("--most-spills", type=int, required=True, help="of any shader that a job runs")
    parser.add_argument("--intel", action="store_true", help="with FEW_REGISTERS, and never with subgroups")
    arguments = parser.parse_args()

    compiler = Compiler()
    print(compiler.renderer)
    jobs = {folder.name: recorded(folder) for folder in sorted(arguments.recorded.iterdir())}
    failed = False
    for group, shaders in (jobs | {"all variants": declared(arguments.intel)}).items():
        ranked = sorted(((compiler.compile(shader), shader.name) for shader in shaders), reverse=True)
        # The most demanding shader, and any other that uses memory for want of registers.
        for usage, name in ranked[:1] + [row for row in ranked[1:] if row[0].spills or row[0].scratch_bytes]:
            too_many = group in jobs and usage.spills > arguments.most_spills
            print(f"  {group:18}{usage}  {name}{'  FAILED' * too_many}", flush=True)
            failed |= too_many
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

# shellcheck shell=bash
# For the test suite, whose images are tiny and whose time on llvmpipe goes into compiling shaders. Vectors of
# half the width save a tenth to two fifths of that. Other drivers ignore this.
export LP_NATIVE_VECTOR_WIDTH=128
# Apart from the shaders that were compiled for the usual width.
export MESA_SHADER_CACHE_DIR=$PWD/build/shader-cache

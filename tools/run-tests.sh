#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh

# The ffmpeg program makes the tests' videos, and judges ours.
install_missing "${build_packages[@]}" "${window_packages[@]}" ffmpeg
# The Python on the path serves if it has what the package's build and tests need.
if [[ -d build/venv ]] || ! python=$(python3 -c 'import nanobind, numpy, pytest, sys; print(sys.executable)' 2>/dev/null); then
    install_with_pip nanobind numpy pytest
    python=$PWD/build/venv/bin/python
fi
cmake -S . -B build -DPARALLAX_BUILD_PYTHON=ON -DPython_EXECUTABLE="$python"
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"

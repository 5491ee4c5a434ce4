#!/usr/bin/env bash
# Installs what is missing, builds parallax, and runs it on the bundled sample.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh

show_and_run() {
    printf '\n$ %s\n' "$*"
    "$@"
}

install_missing "${build_packages[@]}"
cmake -S . -B build
cmake --build build --target parallax_cli --parallel "$(nproc)"

out=build/sample
mkdir -p $out
show_and_run build/parallax flow assets/first.png assets/second.png -o $out/flow.flo --picture $out/flow.png --timing
show_and_run build/parallax eval $out/flow.flo assets/flow.png --picture $out/flow-errors.png
show_and_run build/parallax stereo assets/first.png assets/right.png -o $out/disparity.pfm --picture $out/disparity.png --timing
show_and_run build/parallax eval $out/disparity.pfm assets/disparity.png --picture $out/disparity-errors.png

printf '\nFiles written:\n'
printf '  %s\n' $out/*

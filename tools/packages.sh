# shellcheck shell=bash
# The Debian and Ubuntu packages that parallax needs, for the other scripts to source.

# Mesa is the software fallback, and the driver for AMD and Intel GPUs.
# shellcheck disable=SC2034 # The other scripts use it.
build_packages=(
    g++ make cmake pkg-config python3 python3-dev python3-venv
    libepoxy-dev libglm-dev libpng-dev libjpeg-dev libtiff-dev libstb-dev libpugixml-dev libyaml-cpp-dev
    libopenexr-dev libwebp-dev libavformat-dev libavcodec-dev libavutil-dev libswscale-dev
    libcli11-dev nlohmann-json3-dev catch2
    libegl1 libopengl0 libegl-mesa0 libgl1-mesa-dri
)

# The viewer, the windowed example, and the tests that drive them.
# shellcheck disable=SC2034
window_packages=(libsdl2-dev libimgui-dev libglfw3-dev libglew-dev libglx-mesa0 xvfb xdotool)

# Installs those of the packages named that are missing.
install_missing() {
    local missing=() as_root=() package
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so install the equivalents of these yourself: $*"
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

# Installs these requirements in build/venv, a Python that sees the distribution's packages too.
install_with_pip() {
    [[ -x build/venv/bin/pip ]] || /usr/bin/python3 -m venv --system-site-packages build/venv
    build/venv/bin/python -m pip install --quiet "$@"
}

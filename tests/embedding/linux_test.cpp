// What only Mesa's EGL and Linux's limits can show.
#include "embedding/shortage.hpp"
#include "support/skip.hpp"

#include <parallax/headless.hpp>

#include <epoxy/egl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

namespace parallax::test {
namespace {

// Hidden, because it needs the environment that ctest gives it.
TEST_CASE("an old context is refused, with its version", "[.old]") {
    CHECK_THROWS_WITH(HeadlessContext(), mentions("no EGL device offers OpenGL 4.5"));
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    REQUIRE(eglInitialize(display, nullptr, nullptr));
    REQUIRE(eglBindAPI(EGL_OPENGL_API));
    REQUIRE(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                           eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr)));
    CHECK_THROWS_WITH(Device(), mentions("needs OpenGL 4.5, but the current context is 3.3"));
    CHECK(glGetError() == GL_NO_ERROR);
}

/// Leaves the process only so much more address space, which is a software renderer's GPU memory.
class AddressSpaceLimit {
public:
    explicit AddressSpaceLimit(rlim_t spare_bytes) {
        getrlimit(RLIMIT_AS, &usual_);
        rlim_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        const rlimit lowered{pages * sysconf(_SC_PAGESIZE) + spare_bytes, usual_.rlim_max};
        setrlimit(RLIMIT_AS, &lowered);
    }
    AddressSpaceLimit(const AddressSpaceLimit&) = delete;
    AddressSpaceLimit& operator=(const AddressSpaceLimit&) = delete;
    ~AddressSpaceLimit() { setrlimit(RLIMIT_AS, &usual_); }

private:
    rlimit usual_{};
};

// Not part of the whole program's run, since only llvmpipe without a sanitizer can bear the limit.
TEST_CASE("a software renderer really runs out of memory", "[.address-space]") {
    Shortage shortage;
    skip_unless(shortage.device.info().software, "a GPU's memory is not in the address space");
    const Pair pair = noise({8191, 4095});
    // Room for the images and the result, but not for the first scratch. So no pass runs while memory is
    // short, which llvmpipe's compiler would not survive.
    const auto room = [&](int channels) {
        return pair.first.size().area() * (2 + 4 * channels) + (16 << 20);
    };
    {
        const AddressSpaceLimit limit(room(2));
        CHECK(shortage.flow_runs_out(pair));
    }
    const AddressSpaceLimit limit(room(1));
    CHECK(shortage.stereo_runs_out(pair, 16));
}

} // namespace
} // namespace parallax::test

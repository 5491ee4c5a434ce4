// Which drivers get the subgroup fast paths.
#include "gl/capabilities.hpp"
#include "support/catch.hpp"

using namespace parallax;
using gl::usable_subgroup_size;

namespace {

constexpr GLint all_features = 0xff;
constexpr GLint without_shuffles = 0x0f;

} // namespace

TEST_CASE("NVIDIA's driver gets the subgroup paths") {
    CHECK(usable_subgroup_size({"NVIDIA Corporation", 32, all_features, 32}) == 32);
}

TEST_CASE("a driver that may compile a shader to another width gets the core paths") {
    // Mesa 26 on Skylake, Meteor Lake and Lunar Lake, under its own name and under a borrowed one.
    CHECK(usable_subgroup_size({"Intel", 32, all_features}) == 0);
    CHECK(usable_subgroup_size({"NVIDIA Corporation", 32, all_features}) == 0);
    // Radeons run 32 or 64 wide.
    CHECK(usable_subgroup_size({"AMD", 64, all_features}) == 0);
    CHECK(usable_subgroup_size({"ATI Technologies Inc.", 32, all_features}) == 0);
    // Zink over lavapipe, and over a Vulkan driver that may vary the width.
    CHECK(usable_subgroup_size({"Mesa", 8, all_features}) == 0);
    CHECK(usable_subgroup_size({"Mesa", 32, all_features}) == 0);
}

TEST_CASE("a driver without the operations that the fast paths use gets the core paths") {
    CHECK(usable_subgroup_size({"Mesa/X.org"}) == 0);
    CHECK(usable_subgroup_size({"NVIDIA Corporation", 0, 0, 32}) == 0);
    CHECK(usable_subgroup_size({"NVIDIA Corporation", 32, without_shuffles, 32}) == 0);
    CHECK(usable_subgroup_size({"NVIDIA Corporation", 64, all_features, 64}) == 0);
}

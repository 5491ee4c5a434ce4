#include "engine/clip.hpp"
#include "os/fork.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace parallax::test {
namespace {

TEST_CASE("the child of a fork gets errors, and exits") {
    const Clip clip;
    std::optional<Engine> engine(std::in_place);
    std::optional<FlowStream> stream(std::in_place, *engine, FlowOptions(Preset::fast));
    stream->submit(clip.frame(0));
    stream->submit(clip.frame(1));
    const pid_t child = fork();
    if (child == 0) {
        const bool refused = kind_thrown([&] { engine->flow(clip.pair()); }) == Error::Kind::context &&
                             kind_thrown([&] { stream->collect(); }) == Error::Kind::context &&
                             kind_thrown([] { Engine(); }) == Error::Kind::context;
        stream.reset();
        engine.reset();
        std::_Exit(refused ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
    CHECK(stream->collect()->flow.image() == clip.flow());
}

TEST_CASE("the child of a fork gets its own copy of a driver's mapping") {
    constexpr std::size_t bytes = 1 << 18;
    const bool is_inherited = GENERATE(false, true);
    auto* const mapping = static_cast<std::byte*>(
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    REQUIRE(madvise(mapping, bytes, is_inherited ? MADV_DOFORK : MADV_DONTFORK) == 0);
    std::fill_n(mapping, bytes, std::byte{7});
    const std::span result(mapping + 100, bytes - 200);
    const auto is_whole = [&] {
        return std::count(result.begin(), result.end(), std::byte{7}) == std::ssize(result);
    };
    {
        const os::CopiedOnFork copied(result);
        const pid_t child = fork();
        if (child == 0) {
            const bool good =
                is_whole() && (!is_inherited || (mapping[0] == result[0] && mapping[bytes - 1] == result[0]));
            std::ranges::fill(result, std::byte{0});
            std::_Exit(good ? 0 : 1);
        }
        int status = -1;
        waitpid(child, &status, 0);
        CHECK((status == 0 && is_whole()));
    }
    munmap(mapping, bytes);
}

TEST_CASE("a fork copies a block of the heap without a sanitizer's complaint about its neighbours") {
    const std::vector sevens(10'001, std::byte{7});
    std::vector result = sevens;
    const os::CopiedOnFork copied(result);
    const pid_t child = fork();
    if (child == 0)
        std::_Exit(result == sevens ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
}

} // namespace
} // namespace parallax::test

target_sources(parallax PRIVATE
    buffer.cpp
    capabilities.cpp
    context_id.cpp
    draw_state.cpp
    framebuffer.cpp
    memory_watch.cpp
    program.cpp
    state_guard.cpp
    subroutines.cpp
    texture.cpp
    workarounds.cpp)

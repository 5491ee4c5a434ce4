target_sources(parallax PRIVATE
    device.cpp
    dispatcher.cpp
    host_texture.cpp
    shader_library.cpp
    shader_source.cpp
    staging.cpp
    timer.cpp
    transfer.cpp)

find_package(Threads REQUIRED)

add_library(parallax)
parallax_public_library(parallax parallax)
target_include_directories(parallax
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(parallax PRIVATE PkgConfig::epoxy $<BUILD_INTERFACE:glm::glm> ${CMAKE_DL_LIBS})
target_link_libraries(parallax PRIVATE Threads::Threads)
parallax_embed_shaders(parallax ${PROJECT_SOURCE_DIR}/shaders)

add_subdirectory(core)
add_subdirectory(options)
add_subdirectory(gl)
add_subdirectory(os)
add_subdirectory(gpu)
add_subdirectory(imaging)
add_subdirectory(flow)
add_subdirectory(stereo)
add_subdirectory(camera)
add_subdirectory(video)
add_subdirectory(engine)

add_subdirectory(headless)
add_subdirectory(c)
if(PARALLAX_BUILD_IO OR PARALLAX_BUILD_TOOLS OR PARALLAX_BUILD_TESTS OR PARALLAX_BUILD_PYTHON)
    add_subdirectory(io)
endif()

add_library(parallax_headless headless.cpp)
parallax_public_library(parallax_headless headless)
target_include_directories(parallax_headless PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(parallax_headless PUBLIC parallax PRIVATE PkgConfig::epoxy ${CMAKE_DL_LIBS})

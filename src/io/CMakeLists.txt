find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(parallax_codecs REQUIRED IMPORTED_TARGET OpenEXR libwebp libwebpdemux)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(parallax_io
    codecs.cpp colour.cpp data.cpp exr.cpp file.cpp flo.cpp jpeg.cpp kitti.cpp netpbm.cpp npy.cpp
    options_file.cpp orientation.cpp output.cpp pictures.cpp png.cpp stb.cpp webp.cpp
    calibration/entries.cpp calibration/layouts.cpp calibration/values.cpp calibration/xml.cpp calibration/yaml.cpp
    clip/byte_stream.cpp clip/kind.cpp clip/names.cpp clip/order.cpp clip/pages.cpp clip/planes.cpp clip/reader.cpp
    clip/writer.cpp clip/y4m.cpp clip/y4m_video.cpp $<TARGET_OBJECTS:parallax_os_files>)
parallax_public_library(parallax_io io)
target_include_directories(parallax_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(parallax_io SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(parallax_io PUBLIC parallax PRIVATE JPEG::JPEG PNG::PNG pugixml::pugixml Threads::Threads
    $<BUILD_INTERFACE:glm::glm> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_libraries(parallax_io PRIVATE PkgConfig::parallax_codecs)
# The target has had its namespace only since yaml-cpp 0.8.
if(TARGET yaml-cpp::yaml-cpp)
    target_link_libraries(parallax_io PRIVATE yaml-cpp::yaml-cpp)
else()
    target_link_libraries(parallax_io PRIVATE yaml-cpp)
endif()

if(PARALLAX_WITH_TIFF)
    find_package(TIFF REQUIRED)
    target_sources(parallax_io PRIVATE tiff.cpp)
    target_link_libraries(parallax_io PRIVATE TIFF::TIFF)
else()
    target_sources(parallax_io PRIVATE no_tiff.cpp)
endif()
parallax_precompile(parallax_io)

if(PARALLAX_WITH_FFMPEG)
    pkg_check_modules(ffmpeg QUIET libavformat>=58.76 libavcodec libavutil libswscale)
endif()
if(PARALLAX_WITH_FFMPEG AND ffmpeg_FOUND)
    add_subdirectory(ffmpeg)
else()
    message(STATUS "Videos other than YUV4MPEG are left out: they need PARALLAX_WITH_FFMPEG, and FFmpeg 4.4 or "
        "later (libavformat-dev, libswscale-dev)")
    target_sources(parallax_io PRIVATE clip/no_ffmpeg.cpp)
endif()

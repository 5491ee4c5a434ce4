# Only these files see FFmpeg's headers. Nothing links its libraries: library.cpp loads them on demand.
add_library(parallax_ffmpeg OBJECT
    bmp.cpp codec_choice.cpp damage.cpp decoder.cpp demuxer.cpp encoder.cpp frame_index.cpp frames.cpp
    library.cpp log.cpp muxer.cpp)
parallax_target_defaults(parallax_ffmpeg)
target_include_directories(parallax_ffmpeg PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(parallax_ffmpeg SYSTEM PRIVATE ${ffmpeg_INCLUDE_DIRS})
target_compile_definitions(parallax_ffmpeg PRIVATE PARALLAX_FFMPEG_FOLDER="${ffmpeg_libavformat_LIBDIR}")
target_link_libraries(parallax_ffmpeg PRIVATE parallax)
parallax_precompile(parallax_ffmpeg)

target_sources(parallax_io PRIVATE $<TARGET_OBJECTS:parallax_ffmpeg>)

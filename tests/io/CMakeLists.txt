# The tests write their files with the format libraries themselves, not with the code under test.
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
pkg_check_modules(test_codecs REQUIRED IMPORTED_TARGET OpenEXR libwebp)
parallax_add_test(io
    SOURCES data_test.cpp formats_test.cpp pictures_test.cpp refusals_test.cpp calibration_test.cpp clip_test.cpp
        paths_test.cpp fixtures.cpp
    LINUX linux_test.cpp
    WINDOWS windows_test.cpp
    LIBRARIES parallax::io JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::test_codecs)
set_source_files_properties(formats_test.cpp PROPERTIES COMPILE_DEFINITIONS PARALLAX_FFMPEG=$<TARGET_EXISTS:parallax_ffmpeg>)
parallax_add_skippable_test(io reference-files)

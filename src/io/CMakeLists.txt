find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(Threads REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(parallax_io
    bmp.cpp codecs.cpp colour.cpp data.cpp file.cpp flo.cpp jpeg.cpp kitti.cpp netpbm.cpp npy.cpp
    orientation.cpp output.cpp pictures.cpp png.cpp tiff.cpp)
parallax_public_library(parallax_io io)
target_include_directories(parallax_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(parallax_io SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(parallax_io PUBLIC parallax PRIVATE JPEG::JPEG PNG::PNG TIFF::TIFF Threads::Threads)

# `cpack` in the build folder makes one Debian package of everything that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The parallax project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "A command line, a viewer, and a C++ library for OpenGL applications.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libopengl0, libgl1")
if(TARGET parallax_ffmpeg)
    # Debian names each package after its library's major version.
    foreach(library libavformat libavcodec libavutil libswscale)
        string(REGEX MATCH "^[0-9]+" major ${ffmpeg_${library}_VERSION})
        string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${library}${major}")
    endforeach()
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
if(NOT BUILD_SHARED_LIBS)
    # Only for linking the static libraries; the tools run without them.
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", pkg-config, libepoxy-dev, libjpeg-dev, libpng-dev, libtiff-dev,"
        " libopenexr-dev, libwebp-dev, libpugixml-dev, libyaml-cpp-dev")
endif()
include(CPack)

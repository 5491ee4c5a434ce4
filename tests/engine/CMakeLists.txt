# A library of this name that is loaded already is the one that the engine finds.
add_library(fake_cuda SHARED fake_cuda.cpp)
parallax_target_defaults(fake_cuda)
if(WIN32)
    set_target_properties(fake_cuda PROPERTIES PREFIX "" OUTPUT_NAME nvcuda WINDOWS_EXPORT_ALL_SYMBOLS ON
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
else()
    set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default)
endif()
target_include_directories(fake_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fake_cuda PRIVATE PkgConfig::epoxy)

parallax_add_test(engine
    SOURCES cuda_test.cpp flow_test.cpp interpolation_test.cpp lifetime_test.cpp rigs_test.cpp
        stereo_test.cpp support.cpp
    LINUX fork_test.cpp
    LIBRARIES fake_cuda)
# An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH, which may hold the real driver.
target_link_options(test_engine PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>)

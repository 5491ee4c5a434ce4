find_package(Threads REQUIRED)

# On Linux it needs only EGL, so it also runs on a GPU without a display.
parallax_add_test(embedding
    SOURCES contexts_test.cpp draw_test.cpp frames_test.cpp memory_test.cpp state_test.cpp textures_test.cpp
        host.cpp hostile_state.cpp snapshot.cpp
    LINUX linux_test.cpp egl_context.cpp
    WINDOWS wgl_context.cpp
    LIBRARIES parallax::io Threads::Threads)
# The time goes into the driver, so optimising gains nothing.
target_compile_options(test_embedding PRIVATE ${parallax_unoptimised})

add_test(NAME embedding_no_context COMMAND test_embedding [fresh])
if(WIN32)
    target_link_libraries(test_embedding PRIVATE opengl32)
    return()
endif()
add_test(NAME embedding_no_driver COMMAND test_embedding [fresh])
set_tests_properties(embedding_no_driver PROPERTIES ENVIRONMENT __EGL_VENDOR_LIBRARY_FILENAMES=absent.json)

# Only Mesa can pose as an older driver.
find_file(MESA_EGL_VENDOR 50_mesa.json PATHS /usr/share/glvnd/egl_vendor.d)
if(MESA_EGL_VENDOR)
    add_test(NAME embedding_old_context COMMAND test_embedding [old])
    set_tests_properties(embedding_old_context PROPERTIES ENVIRONMENT
        "__EGL_VENDOR_LIBRARY_FILENAMES=${MESA_EGL_VENDOR};MESA_GL_VERSION_OVERRIDE=3.3")
    if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
        parallax_skip_tests("a sanitizer cannot bear the limit" embedding_address_space)
    else()
        parallax_add_skippable_test(embedding address-space)
        set_tests_properties(embedding_address_space PROPERTIES ENVIRONMENT
            "__EGL_VENDOR_LIBRARY_FILENAMES=${MESA_EGL_VENDOR}")
    endif()
else()
    parallax_skip_tests("Mesa is not installed" embedding_old_context embedding_address_space)
endif()

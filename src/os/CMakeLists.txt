# Each header here is implemented once for each system, in a folder of that system's name.
if(WIN32)
    set(system windows)
    target_sources(parallax PRIVATE windows/hidden_window.cpp windows/wgl.cpp)
    target_link_libraries(parallax PRIVATE opengl32 synchronization)
else()
    set(system linux)
    target_sources(parallax PRIVATE linux/egl.cpp)
endif()
target_sources(parallax PRIVATE copy_threads.cpp windowless.cpp
    ${system}/current_context.cpp ${system}/fork.cpp ${system}/library.cpp ${system}/system.cpp
    ${system}/wait.cpp)

# Becomes part of parallax::io.
add_library(parallax_os_files OBJECT EXCLUDE_FROM_ALL ${system}/file.cpp ${system}/pending_file.cpp)
parallax_target_defaults(parallax_os_files)
target_include_directories(parallax_os_files PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

# For programs only: a library must leave its host's streams and signals alone.
add_library(parallax_os_program STATIC EXCLUDE_FROM_ALL ${system}/metadata.cpp ${system}/program.cpp)
parallax_target_defaults(parallax_os_program)
target_include_directories(parallax_os_program PUBLIC ${PROJECT_SOURCE_DIR}/src)
if(WIN32)
    # Microsoft's linker embeds a manifest itself, and MinGW's needs it as a resource.
    target_sources(parallax_os_program INTERFACE
        ${CMAKE_CURRENT_SOURCE_DIR}/windows/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
endif()

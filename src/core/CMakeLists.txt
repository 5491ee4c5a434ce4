target_sources(parallax PRIVATE image.cpp score.cpp timing.cpp version.cpp)
set_source_files_properties(version.cpp TARGET_DIRECTORY parallax
    PROPERTIES COMPILE_DEFINITIONS PARALLAX_VERSION="${PROJECT_VERSION}")

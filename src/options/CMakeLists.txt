target_sources(parallax PRIVATE domain.cpp settings.cpp)

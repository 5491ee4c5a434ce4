// Marks what the libraries export; everything else is hidden.
#pragma once

// Functions are found in a DLL without dllimport, so a program needs no definition to say how it is linked.
#if defined(_WIN32) && defined(PARALLAX_BUILDING_DLL)
#define PARALLAX_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PARALLAX_API __attribute__((visibility("default")))
#else
#define PARALLAX_API
#endif

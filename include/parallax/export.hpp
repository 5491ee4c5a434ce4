// Marks what the libraries export; everything else is hidden.
#pragma once

#if defined(__GNUC__)
#define PARALLAX_API __attribute__((visibility("default")))
#else
#define PARALLAX_API
#endif

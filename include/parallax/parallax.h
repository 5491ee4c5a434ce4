/* Flow, stereo and in-between frames from C99, and from any language that can call C. Link parallax::c.
 *
 * Compatibility: a program built against this header runs with every later libparallax-c.so.1.
 * Errors: a call that can fail returns a status, and parallax_message says why. No exception leaves a call.
 * Ownership: arguments are only borrowed for a call. Each destroy function takes null too.
 * Units: pixel p of the first frame is at p + (u, v) in the second; pixel x of the left frame is at
 * x - disparity in the right, and infinity marks a hole. Row 0 comes first, and parallax never flips. */
#ifndef PARALLAX_PARALLAX_H
#define PARALLAX_PARALLAX_H

/* NOLINTBEGIN(modernize-*): this is C. */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(PARALLAX_BUILDING_C_DLL)
#define PARALLAX_C_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PARALLAX_C_API __attribute__((visibility("default")))
#else
#define PARALLAX_C_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases may add statuses. */
typedef int32_t parallax_status;
enum {
    PARALLAX_OK = 0,
    PARALLAX_INVALID_ARGUMENT = 1, /* An option, frame or texture that the call cannot take. */
    PARALLAX_NO_CONTEXT = 2,       /* No OpenGL 4.5 context, the wrong one, or a lost one. */
    PARALLAX_OUT_OF_MEMORY = 3,
    PARALLAX_INTERNAL = 4 /* A fault of parallax or of the driver. */
};

/* One line on why this thread's last failed call failed. It is valid until another fails on the thread. */
PARALLAX_C_API const char* parallax_message(void);
/* "major.minor.patch" of the linked library. */
PARALLAX_C_API const char* parallax_version(void);

/* Options. Null stands for the defaults in every call. Threads may share options that none of them sets. */

typedef struct parallax_options parallax_options;

/* In-between frames take the options of flow. */
PARALLAX_C_API parallax_status parallax_flow_options_create(parallax_options** options);
PARALLAX_C_API parallax_status parallax_stereo_options_create(parallax_options** options);
PARALLAX_C_API void parallax_options_destroy(parallax_options* options);

/* The key is a flag of the command line without its leading dashes, and the value is what the flag takes, or
 * null to unset it. The order makes no difference, so options that do not go together are refused by the
 * call that uses them. */
PARALLAX_C_API parallax_status parallax_options_set(parallax_options* options, const char* key,
                                                    const char* value);

/* Frames in ordinary memory. An engine has a context and a thread of its own. Any thread may call it, several
 * at once, and a call returns when its results are written. */

enum {
    PARALLAX_GREY = 0,
    PARALLAX_RGB = 1,
    PARALLAX_BGR = 2,
    PARALLAX_RGBA = 3,
    PARALLAX_BGRA = 4,
    PARALLAX_NV12 = 5,  /* A plane of Y, then one of U and V in turn. With PARALLAX_U16 it is P010. */
    PARALLAX_YUV420 = 6 /* A plane each of Y, U and V. */
};
enum { PARALLAX_U8 = 0, PARALLAX_U16 = 1, PARALLAX_F16 = 2, PARALLAX_F32 = 3, PARALLAX_F64 = 4 };
enum { PARALLAX_BT601 = 0, PARALLAX_BT709 = 1, PARALLAX_BT2020 = 2 };

/* Zero is the default of each member after `height`. Later releases may add members at the end. */
typedef struct parallax_frame {
    size_t struct_size; /* sizeof(parallax_frame) */
    const void* data;   /* The first sample of row 0. */
    int32_t width, height;
    int32_t layout;       /* PARALLAX_GREY and so on. */
    int32_t format;       /* PARALLAX_U8 and so on. */
    ptrdiff_t row_stride; /* In bytes, and negative for rows that run backwards; 0 is tightly packed. */
    float black, white;   /* The value range. With both 0 it is found, as for 12 bits in 16. */
    /* Only for YUV: */
    const void *u, *v;           /* By default each plane follows the one before. */
    ptrdiff_t chroma_row_stride; /* By default in proportion to `row_stride`. */
    int32_t matrix;              /* PARALLAX_BT601 and so on. */
    int16_t bits;                /* How many of a 16-bit sample count. P010 needs none. */
    int16_t full_range;          /* Otherwise Y runs from 16 to 235. */
} parallax_frame;

/* The caller's memory for a result of the frames' size. */
typedef struct parallax_buffer {
    void* data;
    size_t bytes;      /* How much there is room for. */
    size_t row_stride; /* In bytes; 0 is tightly packed. */
} parallax_buffer;

/* What the engine noticed about its input. It is valid during the callback. */
typedef struct parallax_finding {
    const char* code; /* Such as "swapped"; finding.hpp lists the codes and their numbers. */
    const char* text; /* One sentence. */
    int32_t warning;  /* Whether the result may be wrong because of it. */
    size_t number_count;
    const char* const* number_names;
    const double* numbers;
} parallax_finding;

/* Runs on the calling thread, before the call returns. */
typedef void (*parallax_finding_callback)(const parallax_finding* finding, void* user);

typedef struct parallax_engine parallax_engine;

/* Devices count from 0, hardware before software, as `parallax info` lists them. The callback may be null. */
PARALLAX_C_API parallax_status parallax_engine_create(int32_t device, parallax_finding_callback on_finding,
                                                      void* user, parallax_engine** engine);
PARALLAX_C_API void parallax_engine_destroy(parallax_engine* engine);

/* Each flow has two floats a pixel, and the confidence one. `backward` and `confidence` may be null. */
PARALLAX_C_API parallax_status parallax_flow(parallax_engine* engine, const parallax_options* options,
                                             const parallax_frame* first, const parallax_frame* second,
                                             const parallax_buffer* flow, const parallax_buffer* backward,
                                             const parallax_buffer* confidence);
/* One float a pixel each. `confidence` may be null. By default the range of disparities is found. */
PARALLAX_C_API parallax_status parallax_stereo(parallax_engine* engine, const parallax_options* options,
                                               const parallax_frame* left, const parallax_frame* right,
                                               const parallax_buffer* disparity,
                                               const parallax_buffer* confidence);
/* `time` runs from 0 to 1. The frames must have one layout and format, which the picture has too, with YUV as
 * RGB. */
PARALLAX_C_API parallax_status parallax_interpolate(parallax_engine* engine, const parallax_options* options,
                                                    const parallax_frame* first, const parallax_frame* second,
                                                    double time, const parallax_buffer* picture);

/* Textures in your own OpenGL 4.5 context, by their GL_TEXTURE_2D names; 0 leaves an optional one out. A call
 * queues the work, leaves the context's state as it was, and returns without waiting, so it has no findings.
 * Create, use and destroy a parallax_gl only while that context is current. */

typedef struct parallax_gl parallax_gl;

PARALLAX_C_API parallax_status parallax_gl_create(parallax_gl** gl);
PARALLAX_C_API void parallax_gl_destroy(parallax_gl* gl);

/* Each flow is GL_RG32F, and the confidence GL_R32F. */
PARALLAX_C_API parallax_status parallax_gl_flow(parallax_gl* gl, const parallax_options* options,
                                                uint32_t first, uint32_t second, uint32_t flow,
                                                uint32_t backward, uint32_t confidence);
/* Both results are GL_R32F. The option "disparities" must be set, since finding the range would wait. */
PARALLAX_C_API parallax_status parallax_gl_stereo(parallax_gl* gl, const parallax_options* options,
                                                  uint32_t left, uint32_t right, uint32_t disparity,
                                                  uint32_t confidence);
/* The picture is GL_R or GL_RGBA of 8, 16, 16F or 32F. */
PARALLAX_C_API parallax_status parallax_gl_interpolate(parallax_gl* gl, const parallax_options* options,
                                                       uint32_t first, uint32_t second, double time,
                                                       uint32_t picture);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

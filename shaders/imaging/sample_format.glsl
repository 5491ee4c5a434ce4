// SAMPLE_FORMAT is a parallax::SampleFormat.
#define U8 0
#define U16 1
#define F16 2
#define F32 3
#define F64 4

const int sample_bytes = SAMPLE_FORMAT == U8 ? 1 : SAMPLE_FORMAT == F32 ? 4 : SAMPLE_FORMAT == F64 ? 8 : 2;
const float largest_integer = SAMPLE_FORMAT == U8 ? 255.0 : 65535.0;

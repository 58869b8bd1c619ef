// Ends the compilation with one message if the language is too old. After #error a compiler goes
// on, and buries it under hundreds of others; only a missing file stops every compiler at once.
#pragma once

#if __cplusplus <= 201703L && (!defined(_MSVC_LANG) || _MSVC_LANG <= 201703L)
#include "This header of bitspmv needs C++20: compile with -std=c++20, or use the C interface."
#endif

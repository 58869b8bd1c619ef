// The whole C++ interface but for interop/. It needs C++20 and no CUDA header.
#pragma once

#include "bitspmv/csr.hpp"
#include "bitspmv/dense.hpp"
#include "bitspmv/device_buffer.hpp"
#include "bitspmv/error.hpp"
#include "bitspmv/matrix.hpp"
#include "bitspmv/matrix_market.hpp"
#include "bitspmv/options.hpp"
#include "bitspmv/plan.hpp"
#include "bitspmv/read_matrix.hpp"
#include "bitspmv/scalar.hpp"
#include "bitspmv/version.h"
#include "bitspmv/views.hpp"

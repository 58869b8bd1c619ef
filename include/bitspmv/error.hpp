#pragma once

#include <stdexcept>

namespace bitspmv {

/// Every failure that the library detects. `what()` names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace bitspmv

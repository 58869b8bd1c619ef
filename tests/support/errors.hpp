#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

#include "bitspmv/error.hpp"

namespace bitspmv::test {

/// Whether `call` throws an `Error` whose message has `cause` in it.
[[nodiscard]] inline testing::AssertionResult throws(std::string_view cause,
                                                     const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    const bool names_cause = std::string_view(error.what()).find(cause) != std::string_view::npos;
    return testing::AssertionResult(names_cause) << "the message is: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace bitspmv::test

#include "python/reading.hpp"

#include <memory>
#include <string>
#include <string_view>

#include "io/read.hpp"
#include "python/native_call.hpp"
#include "python/numpy_csr.hpp"

namespace bitspmv::python {
namespace {

class MemorySource final : public io::Source {
 public:
  explicit MemorySource(std::string_view bytes) : left_(bytes) {}

  std::size_t read_some(std::span<char> buffer) override {
    const std::size_t count = left_.copy(buffer.data(), buffer.size());
    left_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view left_;
};

std::string_view view_of(const nanobind::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// Opening is without the GIL too, since a pipe waits for its writer.
template <class Real, class Open>
nanobind::tuple read(const Open& open) {
  const auto without_gil = [&] {
    const NativeCall call;
    return io::read_either_matrix<Real>(open());
  };
  return to_numpy<Real>(without_gil());
}

}  // namespace

nanobind::tuple read_file(const nanobind::bytes& path, bool single) {
  const auto open = [name = view_of(path)] { return io::open_file(name); };
  return single ? read<float>(open) : read<double>(open);
}

nanobind::tuple read_bytes(const nanobind::bytes& content, const nanobind::bytes& name,
                           bool single) {
  const auto open = [bytes = view_of(content), label = view_of(name)] {
    return io::Input{std::string(label), std::make_unique<MemorySource>(bytes)};
  };
  return single ? read<float>(open) : read<double>(open);
}

}  // namespace bitspmv::python

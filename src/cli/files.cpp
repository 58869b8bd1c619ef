#include "cli/files.hpp"

namespace bitspmv::cli {

io::Input open_input(const std::string& name) {
  return name == standard_stream ? io::open_standard_input() : io::open_file(name);
}

void write_output(const std::string& name, const io::Producer& produce) {
  if (name == standard_stream) {
    io::write_standard_output(produce);
  } else {
    io::write_file(name, produce);
  }
}

}  // namespace bitspmv::cli

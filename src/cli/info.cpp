#include <cstdint>
#include <limits>
#include <string>
#include <variant>

#include "bitspmv/matrix.hpp"
#include "cli/commands.hpp"
#include "cli/explanation.hpp"
#include "cli/load.hpp"
#include "cli/picture.hpp"
#include "cli/report.hpp"
#include "io/sources/output.hpp"
#include "matrix_state.hpp"

namespace bitspmv::cli {
namespace {

/// CSR at its smallest: 32-bit columns, and 32-bit offsets where they suffice.
template <class T>
std::int64_t csr_bytes(const Matrix<T>& a) {
  const std::int64_t offset_bytes = a.entries() > std::numeric_limits<std::int32_t>::max() ? 8 : 4;
  const std::int64_t entry_bytes = sizeof(std::int32_t) + sizeof(T);
  return (a.rows() + 1) * offset_bytes + a.entries() * entry_bytes;
}

template <class T>
void describe(const Csr<T>& csr, const BuildOptions& options, const InfoArguments& arguments) {
  const Matrix<T> a(csr.view(), options);
  Report report{.name = arguments.matrix.name,
                .rows = a.rows(),
                .cols = a.cols(),
                .entries = a.entries(),
                .device = a.device(),
                .precision = arguments.matrix.precision,
                .is_complex = !std::is_floating_point_v<T>,
                .plan = a.plan(),
                .csr_bytes = csr_bytes(a)};
  const std::vector<detail::KindEstimate> estimates = detail::estimate_kinds(
      detail::erase_types(csr.view()), detail::MatrixAccess::state(a).recipe);
  report.reason = reason_for_plan(report, options.blocks, estimates);
  report.limit = limit_of_product(report, estimates, csr.columns);
  // The picture goes first, so that a failure leaves standard output empty.
  if (arguments.svg) {
    write_output(*arguments.svg, [&](const io::Sink& sink) {
      sink(draw_pattern(report, csr.offsets, csr.columns));
    });
  }
  if (arguments.svg == standard_stream) return;
  io::write_standard_output(
      [&](const io::Sink& sink) { sink(arguments.json ? as_json(report) : as_text(report)); });
}

}  // namespace

void info(const InfoArguments& arguments) {
  if (arguments.svg) refuse_overwriting(*arguments.svg, arguments.matrix.name);
  refuse_overwriting(std::string(standard_stream), arguments.matrix.name);
  const BuildOptions options = build_options(arguments.matrix);
  with_precision(arguments.matrix, [&]<class Real>(std::type_identity<Real>) {
    std::visit([&](const auto& csr) { describe(csr, options, arguments); },
               assemble_for_building(find_matrix<Real>(arguments.matrix), arguments.matrix.name,
                                     Vectors::none));
  });
}

}  // namespace bitspmv::cli

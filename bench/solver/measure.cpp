#include "bench/solver/measure.hpp"

#include "bench/heat.hpp"
#include "bitspmv/error.hpp"

namespace bitspmv::bench {

SolverResult measure_solver(const Case& measured, const Options& options, const Testbed& testbed) {
  SolverResult result{{measured.name, measured.is_derived}};
  if (measured.is_for_cg && testbed.device() != Device::cuda) {
    result.note(Outcome::left_out, "CG is timed on a GPU only");
    return result;
  }
  attempt("the case", result, [&] {
    const io::EitherCsr<double> loaded = measured.load();
    const auto* const a = std::get_if<Csr<double>>(&loaded);
    if (a == nullptr) throw Error("--solver takes real matrices");
    result.rows = a->rows;
    result.cols = a->cols;
    result.entries = a->entries();
    if (a->entries() == 0) throw Error("--solver takes matrices with entries");
#ifdef BITSPMV_BENCH_HAS_CUDA
    if (measured.is_for_cg) return time_cg(*a, options, testbed, result);
#endif
    time_steps(*a, options, testbed, result);
  });
  return result;
}

}  // namespace bitspmv::bench

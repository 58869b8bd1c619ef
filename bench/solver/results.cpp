#include "bench/solver/results.hpp"

namespace bitspmv::bench {
namespace {

Figure difference(Figure a, Figure b) { return a && b ? *a - *b : Figure(); }

Figure over(const Step& a, const Step& b) { return ratio(time_of(a), time_of(b)); }

Figure spread_of(const Step& step) { return step ? step->spread : Figure(); }

SolverFigure microseconds(const char* key, const char* heading, const Step& step) {
  return {key, heading, "us", Unit::microseconds, time_of(step), spread_of(step)};
}

SolverFigure speedup(const char* key, const std::vector<Timing>& baselines, const Step& step) {
  return {key, "speed-", "up", Unit::ratio, over(first_of(baselines), step)};
}

Topic building(const SolverResult& r) {
  const auto bytes = [&](std::int64_t MemoryUse::*part) {
    return r.build_memory ? Figure((*r.build_memory).*part) : Figure();
  };
  const Figure held = bytes(&MemoryUse::held);
  const Figure peak = bytes(&MemoryUse::peak);
  // A build that saves no time never pays for itself.
  const Figure pay_off =
      ratio(time_of(r.build), difference(fastest(r.baselines), time_of(r.multiply)));
  return {
      "building from CSR in the device's memory",
      r.baselines,
      {microseconds("baseline_seconds", "baseline", first_of(r.baselines)),
       microseconds("multiply_seconds", "multiply", r.multiply),
       {"build_seconds", "build", "ms", Unit::milliseconds, time_of(r.build), spread_of(r.build)},
       {"build_in_multiplies", "build in", "multiplies", Unit::ratio, over(r.build, r.multiply)},
       {"products_to_pay_off", "products", "to pay off", Unit::ratio, pay_off},
       {"held_bytes", "held", "MiB", Unit::mebibytes, held},
       {"free_drop_bytes", "drop in", "free MiB", Unit::mebibytes, bytes(&MemoryUse::free_drop)},
       {"peak_bytes", "peak", "MiB", Unit::mebibytes, peak},
       {"peak_extra_over_held", "peak extra", "over held", Unit::ratio,
        ratio(difference(peak, held), held)}}};
}

Topic other_steps(const SolverResult& r) {
  return {
      "update_values, multiply_dot and residual",
      {},
      {microseconds("update_seconds", "update", r.update),
       {"update_in_multiplies", "in", "multiplies", Unit::ratio, over(r.update, r.multiply)},
       microseconds("dot_seconds", "multiply_dot", r.multiply_dot),
       {"dot_in_multiplies", "in", "multiplies", Unit::ratio, over(r.multiply_dot, r.multiply)},
       microseconds("residual_seconds", "residual", r.residual),
       {"residual_in_multiplies", "in", "multiplies", Unit::ratio, over(r.residual, r.multiply)}}};
}

Topic transposing(const SolverResult& r) {
  return {
      "the transposed product",
      r.transposed_baselines,
      {microseconds("transposed_baseline_seconds", "baseline", first_of(r.transposed_baselines)),
       microseconds("transposed_seconds", "plan", r.transposed_plan),
       speedup("transposed_speedup", r.transposed_baselines, r.transposed_plan),
       microseconds("transposed_atomic_seconds", "atomic", r.transposed_atomic),
       speedup("transposed_atomic_speedup", r.transposed_baselines, r.transposed_atomic),
       microseconds("explicit_baseline_seconds", "explicit baseline",
                    first_of(r.explicit_baselines)),
       speedup("explicit_speedup", r.explicit_baselines, r.transposed_plan),
       microseconds("explicit_transpose_seconds", "explicit", r.explicit_transpose),
       {"transposed_over_explicit", "plan over", "explicit", Unit::ratio,
        over(r.transposed_plan, r.explicit_transpose)}}};
}

Topic iterating(const SolverResult& r) {
  return {"one CG iteration without compression, beside cuSPARSE and cuBLAS",
          r.cg_baselines,
          {microseconds("cg_baseline_seconds", "baseline", first_of(r.cg_baselines)),
           microseconds("cg_cublas_seconds", "with cuBLAS", r.cg_with_cublas),
           speedup("cg_cublas_speedup", r.cg_baselines, r.cg_with_cublas),
           microseconds("cg_fused_seconds", "fused", r.cg_fused),
           speedup("cg_fused_speedup", r.cg_baselines, r.cg_fused)}};
}

Topic relaxing(const SolverResult& r) {
  const Figure allowance =
      r.multiply && r.relax_vectors ? r.multiply->seconds + r.relax_vectors->seconds : Figure();
  return {"relax with every part",
          {},
          {microseconds("relax_seconds", "relax", r.relax),
           {"relax_in_multiplies", "in", "multiplies", Unit::ratio, over(r.relax, r.multiply)},
           microseconds("relax_vectors_seconds", "b, d and y", r.relax_vectors),
           {"relax_allowance_seconds", "allowance", "us", Unit::microseconds, allowance},
           {"relax_over_allowance", "relax over", "allowance", Unit::ratio,
            ratio(time_of(r.relax), allowance)}}};
}

}  // namespace

void allow_for_relax(double read_ceiling, SolverResult& result) {
  // b, d and the old y. The product reads x and writes y anyway.
  constexpr double bytes_per_row = 3 * sizeof(double);
  result.relax_vectors =
      Timing{.seconds = bytes_per_row * static_cast<double>(result.rows) / read_ceiling};
}

std::vector<Topic> topics_of(const SolverResult& result) {
  return {building(result), other_steps(result), transposing(result), iterating(result),
          relaxing(result)};
}

Mean mean_of(std::string_view key, const SolverTable& table) {
  Mean mean;
  for (const SolverResult& result : table.results) {
    for (const Topic& topic : topics_of(result)) {
      for (const SolverFigure& figure : topic.figures) {
        // Another process may free GPU memory during a build, and make the drop negative.
        if (figure.key == key && figure.value >= 0) mean.add(figure.value);
      }
    }
  }
  return mean;
}

}  // namespace bitspmv::bench

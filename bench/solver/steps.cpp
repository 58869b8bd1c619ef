#include <memory>
#include <sstream>
#include <utility>

#include "bench/engine.hpp"
#include "bench/heat.hpp"
#include "bench/solver/checks.hpp"
#include "bench/solver/measure.hpp"
#include "bench/solver/relax_check.hpp"
#include "bench/testbeds/resident_csr.hpp"
#include "bench/testbeds/stopwatch.hpp"
#include "bench/validation/apply_op.hpp"
#include "bench/validation/validator.hpp"

namespace bitspmv::bench {
namespace {

using SharedMatrix = std::shared_ptr<const Matrix<double>>;

/// A build takes far longer than a product, so it gets fewer samples.
constexpr int timed_builds = 5;

/// What the steps on one case share.
struct Setting {
  const Csr<double>& host;
  const ResidentCsr<double>& csr;
  const Options& options;
  const Testbed& testbed;
  SolverResult& result;

  [[nodiscard]] BuildOptions build_options() const {
    return build_options_for(options.variants.front(), options.threads, testbed);
  }
};

SharedMatrix build(const NarrowCsr<double>& csr, const BuildOptions& options) {
  return std::make_shared<const Matrix<double>>(csr, options);
}

/// The products with one op(A), which share their vectors and their judge.
class Products {
 public:
  /// `applied` is op(A), written out.
  Products(const Csr<double>& applied, const Setting& setting)
      : setting_(setting),
        validator_(applied),
        vectors_(validator_.vectors_on(setting.testbed)),
        heat_(setting.options, setting.testbed, setting.result) {}

  [[nodiscard]] std::span<const double> host_x() const { return validator_.x(); }
  [[nodiscard]] const Vectors<double>& vectors() const { return vectors_; }
  [[nodiscard]] Heat& heat() { return heat_; }

  [[nodiscard]] Multiply by(const SharedMatrix& matrix, Op op = Op::none) const {
    return multiply_by<double>(matrix, op, vectors_.x.span(), vectors_.y.span(),
                               setting_.testbed.stream());
  }

  [[nodiscard]] Fault fault_in(const Multiply& multiply) const {
    return validator_.first_error(validator_.ask(multiply, vectors_));
  }

  /// Judges `multiply` with `multiple` times the error bound, and samples y ← op(A)·x.
  [[nodiscard]] Fault try_out(const Multiply& multiply, Sampler& sampler,
                              double multiple = 1) const {
    Fault fault = validator_.first_error(validator_.ask(multiply, vectors_), multiple);
    if (!fault) sampler = heat_.sampler_for([multiply] { multiply(1, 0); });
    return fault;
  }

  /// `a` must stay until the baselines are timed. `label` starts each note about them.
  void enter_baselines(const ResidentCsr<double>& a, Op op, const std::string& label,
                       std::vector<Timing>& timings) {
    const Baselines baselines = setting_.testbed.baselines(
        Product<double>{a.on_host(), op, vectors_.x.span(), vectors_.y.span()});
    for (const std::string& note : baselines.left_out) {
      setting_.result.notes.push_back(label + note);
    }
    for (const Baseline& baseline : baselines.ready) {
      heat_.enter_baseline(baseline.name, timings, [&](Sampler& sampler) {
        return try_out(baseline.multiply, sampler, 2);
      });
    }
  }

 private:
  const Setting& setting_;
  Validator<double> validator_;
  Vectors<double> vectors_;
  Heat heat_;
};

struct TimedBuild {
  SharedMatrix matrix;
  Step time;
  std::optional<MemoryUse> memory;
};

/// The first build loads the kernels, and is not timed. The last is kept.
TimedBuild time_builds(const Setting& setting) {
  TimedBuild timed;
  const auto build_one = [&] {
    timed.matrix = build(setting.csr.on_device(), setting.build_options());
  };
  build_one();
  if (setting.options.check_only) return timed;
  std::vector<double> samples(timed_builds);
  for (double& sample : samples) {
    timed.matrix.reset();
    timed.memory = setting.testbed.memory_use([&] { sample = seconds_of(build_one); });
  }
  const Median median = median_of(samples);
  timed.time = Timing{.seconds = median.seconds, .spread = median.spread};
  return timed;
}

/// The matrix starts as zeros, so that only an update can make its product right.
Fault try_update(const Setting& setting, Products& products, Sampler& sampler) {
  BuildOptions options = setting.build_options();
  options.updatable = true;
  NarrowCsr<double> csr = setting.csr.on_device();
  const Array<double> zero_values(std::ssize(csr.values), setting.testbed);
  const std::span<const double> values = std::exchange(csr.values, zero_values.span());
  const auto matrix = std::make_shared<Matrix<double>>(csr, options);
  const Call update = [matrix, values, stream = options.stream] {
    matrix->update_values(values, stream);
  };
  update();
  Fault fault = products.fault_in(products.by(matrix));
  if (!fault) sampler = products.heat().sampler_for(update);
  return fault;
}

std::shared_ptr<const Array<double>> poisoned_number(const Testbed& testbed) {
  return std::make_shared<const Array<double>>(poisoned_vector<double>(1), testbed);
}

Fault try_multiply_dot(const Setting& setting, const SharedMatrix& matrix, Products& products,
                       Sampler& sampler) {
  const Vectors<double>& vectors = products.vectors();
  const auto dot = poisoned_number(setting.testbed);
  const Multiply multiply = [matrix, dot, x = vectors.x.span(), y = vectors.y.span(),
                             stream = setting.testbed.stream()](Number alpha, Number beta) {
    matrix->multiply_dot(x, y, on_device(dot->span().data()),
                         {.alpha = alpha.real(), .beta = beta.real(), .stream = stream});
  };
  if (Fault fault = products.try_out(multiply, sampler)) return fault;
  multiply(1, 0);
  return fault_in_dot(dot->get().front(), products.host_x(), vectors.y.get());
}

Fault try_residual(const Setting& setting, const SharedMatrix& matrix, Products& products,
                   Sampler& sampler) {
  const Vectors<double>& vectors = products.vectors();
  const std::vector<double> host_b = random_vector<double>(setting.host.rows, 3);
  const auto b = std::make_shared<const Array<double>>(host_b, setting.testbed);
  const auto norm = poisoned_number(setting.testbed);
  const Call residual = [matrix, b, norm, x = vectors.x.span(), r = vectors.y.span(),
                         stream = setting.testbed.stream()] {
    matrix->residual(x, b->span(), r, on_device(norm->span().data()), {.stream = stream});
  };
  vectors.y.set(poisoned_vector<double>(setting.host.rows));
  residual();
  const std::vector<double> r = vectors.y.get();
  const validation::Reference<double> reference(setting.host.view(), products.host_x(), host_b, -1,
                                                1);
  if (const auto mismatch = reference.first_mismatch(r))
    return (std::ostringstream() << *mismatch).str();
  Fault fault = fault_in_norm(norm->get().front(), r);
  if (!fault) sampler = products.heat().sampler_for(residual);
  return fault;
}

Fault try_relax(const Setting& setting, const SharedMatrix& matrix, Products& products,
                Sampler& sampler) {
  const Vectors<double>& vectors = products.vectors();
  const std::vector<double> old_y = random_vector<double>(setting.host.rows, 2);
  const std::vector<double> host_b = random_vector<double>(setting.host.rows, 3);
  const std::vector<double> host_scale = random_vector<double>(setting.host.rows, 4);
  // With |β| < 1, y stays finite however often the step is repeated.
  const RelaxParts parts{host_b, host_scale, 0.75, -0.375, 1.25};
  const auto b = std::make_shared<const Array<double>>(host_b, setting.testbed);
  const auto scale = std::make_shared<const Array<double>>(host_scale, setting.testbed);
  const Call relax = [matrix, b, scale, alpha = parts.alpha, beta = parts.beta, gamma = parts.gamma,
                      x = vectors.x.span(), y = vectors.y.span(),
                      stream = setting.testbed.stream()] {
    matrix->relax(x, y,
                  {.b = b->span(),
                   .scale = scale->span(),
                   .alpha = alpha,
                   .beta = beta,
                   .gamma = gamma,
                   .stream = stream});
  };
  vectors.y.set(old_y);
  relax();
  Fault fault = fault_in_relax(setting.host, products.host_x(), old_y, parts, vectors.y.get());
  if (!fault) sampler = products.heat().sampler_for(relax);
  return fault;
}

void time_forward(const Setting& setting) {
  SolverResult& result = setting.result;
  Products products(setting.host, setting);
  Heat& heat = products.heat();
  TimedBuild built;
  const bool is_right = heat.enter("the built matrix", result.multiply, [&](Sampler& sampler) {
    built = time_builds(setting);
    return products.try_out(products.by(built.matrix), sampler);
  });
  if (is_right) {
    result.build = built.time;
    result.build_memory = built.memory;
    if (setting.host.rows == setting.host.cols) {
      heat.enter("multiply_dot", result.multiply_dot, [&](Sampler& sampler) {
        return try_multiply_dot(setting, built.matrix, products, sampler);
      });
      heat.enter("relax", result.relax, [&](Sampler& sampler) {
        return try_relax(setting, built.matrix, products, sampler);
      });
    }
    heat.enter("residual", result.residual, [&](Sampler& sampler) {
      return try_residual(setting, built.matrix, products, sampler);
    });
  }
  heat.enter("update_values", result.update,
             [&](Sampler& sampler) { return try_update(setting, products, sampler); });
  attempt("the baselines", result,
          [&] { products.enter_baselines(setting.csr, Op::none, "", result.baselines); });
  heat.time_all();
}

void time_transposed(const Setting& setting) {
  SolverResult& result = setting.result;
  const Csr<double> transposed = validation::apply_op(setting.host.view(), Op::transpose);
  const ResidentCsr csr(transposed, setting.testbed);
  Products products(transposed, setting);
  Heat& heat = products.heat();
  const auto enter_transposed = [&](const char* name, Step& step, Accumulate accumulate) {
    heat.enter(name, step, [&](Sampler& sampler) {
      BuildOptions options = setting.build_options();
      options.accumulate = accumulate;
      options.transpose = accumulate == Accumulate::segmented;
      const SharedMatrix matrix = build(setting.csr.on_device(), options);
      return products.try_out(products.by(matrix, Op::transpose), sampler);
    });
  };
  enter_transposed("the transposed plan", result.transposed_plan, Accumulate::segmented);
  enter_transposed("the atomic transposed product", result.transposed_atomic, Accumulate::atomic);
  heat.enter("the explicit transpose", result.explicit_transpose, [&](Sampler& sampler) {
    return products.try_out(products.by(build(csr.on_device(), setting.build_options())), sampler);
  });
  attempt("the transposed baselines", result, [&] {
    products.enter_baselines(setting.csr, Op::transpose, "transposed, ",
                             result.transposed_baselines);
    products.enter_baselines(csr, Op::none, "explicit, ", result.explicit_baselines);
  });
  heat.time_all();
}

}  // namespace

void time_steps(const Csr<double>& a, const Options& options, const Testbed& testbed,
                SolverResult& result) {
  const ResidentCsr csr(a, testbed);
  const Setting setting{a, csr, options, testbed, result};
  attempt("timing A", result, [&] { time_forward(setting); });
  attempt("timing its transpose", result, [&] { time_transposed(setting); });
}

}  // namespace bitspmv::bench

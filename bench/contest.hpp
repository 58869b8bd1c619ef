// The variants of one case, precision and operation, which share the vectors, the reference and the
// other libraries' products.
#pragma once

#include <algorithm>
#include <utility>

#include "bench/baselines/formats.hpp"
#include "bench/baselines/mkl.hpp"
#include "bench/engine.hpp"
#include "bench/failure.hpp"
#include "bench/options.hpp"
#include "bench/oversize.hpp"
#include "bench/results.hpp"
#include "bench/testbeds/stopwatch.hpp"
#include "bench/testbeds/timing.hpp"
#include "bench/validation/apply_op.hpp"
#include "bench/validation/validator.hpp"

namespace bitspmv::bench {

template <class T>
class Contest {
 public:
  Contest(const Csr<T>& csr, Op op, const Options& options, const Testbed& testbed,
          std::span<const OwnKernel> kernels)
      : csr_(csr),
        op_(op),
        transposed_(op == Op::none ? Csr<T>{} : validation::apply_op(csr.view(), op)),
        options_(options),
        testbed_(testbed),
        offsets_(narrow_offsets(csr)),
        transposed_offsets_(op == Op::none ? std::vector<std::int32_t>{}
                                           : narrow_offsets(transposed_)),
        validator_(op == Op::none ? csr : transposed_),
        vectors_(validator_.vectors_on(testbed)) {
    const Product<T> stored = product_of(csr, offsets_, op);
    const Product<T> applied =
        op == Op::none ? stored : product_of(transposed_, transposed_offsets_, Op::none);
    if (testbed.device() != Device::cpu) ask_eigen(stored.a);
    add_baselines(stored, Role::baseline);
    if (op != Op::none) add_baselines(applied, Role::explicit_baseline);
    for (const OwnKernel& kernel : kernels) {
      if (Multiply multiply = kernel.prepare(applied, testbed, options.threads)) {
        add_peer(kernel.name(), Role::kernel, std::move(multiply));
      } else {
        left_out_.push_back(kernel.name() + " passed over it");
      }
    }
  }

  /// Builds and validates a variant. `result` must stay where it is until `time_all` returns.
  void enter(const Variant& variant, const Builder<T>& build, CaseResult& result) {
    set_sizes(variant, result);
    const BuildOptions build_options = build_options_for(variant, options_.threads, testbed_);
    if (const auto reason = reason_to_leave_out(csr_, transposed_, build_options, options_)) {
      result.note(Outcome::left_out, *reason);
      return;
    }
    Built built;
    result.build_seconds = seconds_of(
        [&] { built = build(csr_, build_options, op_, vectors_.x.span(), vectors_.y.span()); });
    result.plan = summary_of(built.plan);
    result.plan->model = built.sole_kind;
    validate(built.multiply, result);
    if (result.outcome != Outcome::wrong && !options_.check_only && csr_.entries() > 0) {
      entrants_.push_back({&result, std::move(built.multiply)});
    }
  }

  /// Times every entrant that is right, and every peer that agrees with them.
  void time_all() {
    if (entrants_.empty()) return;
    std::vector<Sampler> samplers;
    for (const Entrant& entrant : entrants_) add_samplers(entrant.multiply, samplers);
    const std::size_t samplers_each = samplers.size() / entrants_.size();
    const std::vector<const Peer*> timed_peers = add_samplers_of_peers(samplers);
    const std::vector<Median> medians =
        median_seconds(samplers, repetitions_on(testbed_, options_.repetitions));
    const auto timing_of = [&](std::size_t i, const std::string& name) {
      const Median& main = medians[i * samplers_each];
      if (samplers_each == 1) return Timing{name, main.seconds, {}, main.spread};
      const Median& launched = medians[2 * i + 1];
      return Timing{name, main.seconds, launched.seconds, main.spread, launched.spread};
    };
    const Figure upload = upload_seconds();
    for (std::size_t e = 0; e < entrants_.size(); ++e) {
      CaseResult& result = *entrants_[e].result;
      result.timing = timing_of(e, "bitspmv");
      result.upload_seconds = upload;
      result.has_kernel_between = testbed_.device() == Device::cuda && is_in_cache();
      for (std::size_t p = 0; p < timed_peers.size(); ++p) {
        record(timed_peers[p]->role, timing_of(entrants_.size() + p, timed_peers[p]->name), result);
      }
      sort_fastest_first(result.baselines);
      sort_fastest_first(result.explicit_baselines);
    }
  }

 private:
  enum class Role { baseline, explicit_baseline, mkl, kernel };

  struct Peer {
    std::string name;
    Role role;
    typename Validator<T>::Answers answers;
    Multiply timed_multiply;  ///< empty on another device, and once it has been wrong
  };

  struct Entrant {
    CaseResult* result;
    Multiply multiply;
  };

  static std::string label(const std::string& name, Role role) {
    return role == Role::explicit_baseline ? "explicit " + name : name;
  }

  static void record(Role role, const Timing& timing, CaseResult& result) {
    if (role == Role::baseline) result.baselines.push_back(timing);
    if (role == Role::explicit_baseline) result.explicit_baselines.push_back(timing);
    if (role == Role::mkl) result.mkl = timing;
    if (role == Role::kernel) result.kernels.push_back(timing);
  }

  bool is_in_cache() const {
    return csr_bytes(csr_.rows, csr_.entries(), sizeof(T)) < large_case_bytes;
  }

  Product<T> product_of(const Csr<T>& csr, std::span<const std::int32_t> offsets, Op op) const {
    const NarrowCsr<T> narrow{csr.rows, csr.cols, offsets, csr.columns, csr.values};
    return {narrow, op, vectors_.x.span(), vectors_.y.span()};
  }

  void add_peer(const std::string& name, Role role, Multiply multiply) {
    auto answers = validator_.ask(multiply, vectors_);
    peers_.push_back({name, role, std::move(answers), std::move(multiply)});
  }

  void add_baselines(const Product<T>& product, Role role) {
    Baselines baselines = testbed_.baselines(product);
    for (const std::string& note : baselines.left_out) left_out_.push_back(label(note, role));
    for (Baseline& baseline : baselines.ready) {
      const bool is_mkl = baseline.name == mkl_name;
      // MKL's inspector is free to make an explicit transpose of its own.
      if (is_mkl && role == Role::explicit_baseline) continue;
      add_peer(baseline.name, is_mkl ? Role::mkl : role, std::move(baseline.multiply));
    }
  }

  void ask_eigen(const NarrowCsr<T>& narrow) {
    const auto cpu = make_cpu_testbed(options_.threads);
    const Vectors<T> host = validator_.vectors_on(*cpu);
    const Product<T> product{narrow, op_, host.x.span(), host.y.span()};
    for (const Baseline& eigen : cpu->baselines(product).ready) {
      peers_.push_back({eigen.name, Role::baseline, validator_.ask(eigen.multiply, host), {}});
    }
  }

  void validate(const Multiply& multiply, CaseResult& result) {
    const auto answers = validator_.ask(multiply, vectors_);
    if (const auto error = validator_.first_error(answers)) {
      result.note(Outcome::wrong, "outside the error bound: " + *error);
      return;
    }
    result.notes = left_out_;
    for (Peer& peer : peers_) {
      const std::string name = label(peer.name, peer.role);
      // A user's kernel is held to bitspmv's own bound.
      const auto fault = peer.role == Role::kernel
                             ? validator_.first_error(peer.answers)
                             : validator_.first_disagreement(peer.answers, answers);
      if (fault) {
        result.note(Outcome::disputed,
                    "within the error bound, but " + name + " is not: " + *fault);
        peer.timed_multiply = {};
      } else if (peer.role != Role::explicit_baseline) {
        result.agrees_with.push_back(name);
      }
    }
  }

  /// Adds the main sampler and, where launches count, the one that includes them.
  void add_samplers(const Multiply& multiply, std::vector<Sampler>& samplers) const {
    const Call call = [&multiply] { multiply(1, 0); };
    samplers.push_back(testbed_.sampler(is_in_cache() ? testbed_.with_kernel_after(call) : call));
    if (!is_in_cache()) return;
    if (Sampler launched = testbed_.launch_sampler(call)) samplers.push_back(std::move(launched));
  }

  std::vector<const Peer*> add_samplers_of_peers(std::vector<Sampler>& samplers) const {
    std::vector<const Peer*> timed;
    for (const Peer& peer : peers_) {
      if (!peer.timed_multiply) continue;
      const auto cause = failure_of([&] { add_samplers(peer.timed_multiply, samplers); });
      if (!cause) {
        timed.push_back(&peer);
        continue;
      }
      const std::string note = label(peer.name, peer.role) + " could not be timed: " + *cause;
      for (const Entrant& entrant : entrants_) entrant.result->notes.push_back(note);
    }
    return timed;
  }

  /// Of the CSR arrays from pageable memory, which any library pays before it can multiply.
  Figure upload_seconds() const {
    if (testbed_.device() == Device::cpu) return {};
    const auto upload = [&]<class Item>(const std::vector<Item>& items) {
      const Array<Item> array(std::ssize(items), testbed_);
      return seconds_of([&] { array.set(items); });
    };
    return upload(offsets_) + upload(csr_.columns) + upload(csr_.values);
  }

  const Csr<T>& csr_;
  Op op_;
  Csr<T> transposed_;  ///< op(A), unless that is A
  const Options& options_;
  const Testbed& testbed_;
  std::vector<std::int32_t> offsets_;
  std::vector<std::int32_t> transposed_offsets_;
  Validator<T> validator_;
  Vectors<T> vectors_;
  std::vector<Peer> peers_;
  std::vector<std::string> left_out_;
  std::vector<Entrant> entrants_;
};

}  // namespace bitspmv::bench

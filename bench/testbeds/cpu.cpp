#include <benchmark/benchmark.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <memory>

#include "bench/baselines/eigen.hpp"
#include "bench/baselines/mkl.hpp"
#include "bench/failure.hpp"
#include "bench/testbeds/stopwatch.hpp"
#include "bench/testbeds/testbed.hpp"
#include "support/host_memory.hpp"
#include "support/instruction_set.hpp"
#include "support/parallel.hpp"

namespace bitspmv::bench {
namespace {

/// Long enough to hide the clock's cost and the threads' waking.
constexpr double shortest_sample_seconds = 2e-3;

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unnamed CPU";
}

std::int64_t process_bytes(std::string_view label) {
  return static_cast<std::int64_t>(detail::used_by_process(label));
}

std::int64_t bytes_beyond_the_caches() {
  std::int64_t bytes = std::int64_t{256} << 20;
  for (const auto& cache : benchmark::CPUInfo::Get().caches) {
    bytes = std::max(bytes, std::int64_t{4} * cache.size);
  }
  return bytes;
}

/// Reads several streams at once, as a product does: one alone leaves the prefetchers idle.
void read_words(const std::uint64_t* words, std::int64_t count) {
  const std::int64_t quarter = count / 4;
  std::uint64_t sum = 0;
  for (std::int64_t i = 0; i < quarter; ++i) {
    sum += words[i] + words[quarter + i] + words[2 * quarter + i] + words[3 * quarter + i];
  }
  benchmark::DoNotOptimize(sum);
}

class CpuTestbed final : public Testbed {
 public:
  CpuTestbed(int threads, const std::filesystem::path& mkl)
      : threads_(detail::thread_count(threads)) {
    if (!mkl.empty()) mkl_.emplace(mkl, threads_);
  }

  Device device() const override { return Device::cpu; }
  Stream stream() const override { return nullptr; }
  std::string hardware() const override {
    return processor_name() + ", " + name_of(detail::instruction_set()) + " kernels, " +
           std::to_string(threads_) + (threads_ == 1 ? " thread" : " threads");
  }
  Software software() const override {
    return mkl_ ? Software{{mkl_name, mkl_->version()}} : Software{};
  }

  Baselines baselines(const AnyProduct& product) const override {
    const auto by_eigen = [this](const auto& typed) { return eigen(typed); };
    Baselines all;
    all.ready.push_back({"Eigen", std::visit(by_eigen, product)});
    if (!mkl_) return all;
    if (const auto cause = failure_of([&] {
          all.ready.push_back({mkl_name, mkl_->prepare(product)});
        })) {
      all.left_out.push_back(*cause);
    }
    return all;
  }

  Baselines many_baselines(const AnyManyProduct& product) const override {
    const auto by_eigen = [this](const auto& typed) { return eigen(typed); };
    return {{{"Eigen", std::visit(by_eigen, product)}}, {}};
  }

  Sampler sampler_of(int /*graph_calls*/, Call call) const override {
    call();
    const int calls = 1 + static_cast<int>(shortest_sample_seconds / (seconds_of(call) + 1e-7));
    return [call = std::move(call), calls] {
      if (calls > 1) call();  // the rival's sample has just taken the caches
      return seconds_of([&] {
               for (int i = 0; i < calls; ++i) call();
             }) /
             calls;
    };
  }
  Sampler launch_sampler(Call /*call*/) const override { return {}; }

  std::optional<MemoryUse> memory_use(const Call& work) const override {
#ifdef __GLIBC__
    malloc_trim(0);  // Pages that were freed but kept would be used again unseen.
#endif
    const bool has_reset_peak =
        static_cast<bool>(std::ofstream("/proc/self/clear_refs") << 5 << std::flush);
    const std::int64_t before = process_bytes("VmRSS:");
    work();
    const std::int64_t peak = process_bytes("VmHWM:") - before;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    const std::int64_t held = process_bytes("VmRSS:") - before;
    // Below this, the system's counts are mostly noise.
    constexpr std::int64_t least_bytes = 1 << 22;
    if (!has_reset_peak || held < least_bytes) return std::nullopt;
    return MemoryUse{.held = held, .peak = std::max(peak, held), .free_drop = held};
  }

  double read_ceiling() const override {
    const std::int64_t bytes = bytes_beyond_the_caches();
    const std::int64_t count = bytes / 8;
    const auto words = std::make_unique_for_overwrite<std::uint64_t[]>(count);
    const auto on_each_share = [&](const auto& work) {
      detail::on_each_thread(threads_, [&](int thread, int team) {
        const std::int64_t first = count * thread / team;
        work(words.get() + first, count * (thread + 1) / team - first);
      });
    };
    on_each_share([](std::uint64_t* share, std::int64_t size) { std::fill_n(share, size, 1); });
    double fastest = std::numeric_limits<double>::infinity();
    for (int pass = 0; pass < 5; ++pass) {
      fastest = std::min(fastest, seconds_of([&] { on_each_share(read_words); }));
    }
    return static_cast<double>(bytes) / fastest;
  }

 private:
  template <class T>
  static EigenCsr<T> for_eigen(const NarrowCsr<T>& a) {
    return {a.rows, a.cols, a.offsets.data(), a.columns.data(), a.values.data()};
  }

  template <class T>
  Multiply eigen(const Product<T>& product) const {
    const auto& [a, op, x, y] = product;
    return with_any_scalars<T>(EigenProduct<T>{for_eigen(a), op, x.data(), y.data(), threads_});
  }

  template <class T>
  Multiply eigen(const ManyProduct<T>& product) const {
    const auto& [a, x, y] = product;
    return with_any_scalars<T>(EigenManyProduct<T>{for_eigen(a), x.cols, x.order, x.values.data(),
                                                   y.values.data(), threads_});
  }

  template <class T>
  static Multiply with_any_scalars(const auto& multiply) {
    return
        [multiply](Number alpha, Number beta) { multiply(narrowed<T>(alpha), narrowed<T>(beta)); };
  }

  int threads_;
  std::optional<Mkl> mkl_;
};

}  // namespace

std::unique_ptr<Testbed> make_cpu_testbed(int threads, const std::filesystem::path& mkl) {
  return std::make_unique<CpuTestbed>(threads, mkl);
}

}  // namespace bitspmv::bench

#include "bench/run.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "bench/cases/case.hpp"
#include "bench/options.hpp"
#include "bench/report/grid.hpp"
#include "bench/report/report.hpp"
#include "bench/validation/validator.hpp"
#include "bitspmv/device_buffer.hpp"
#include "matrices/generators.hpp"
#include "tests/reader/folder.hpp"

namespace bitspmv::bench {
namespace {

using tests::Folder;

constexpr const char* good_file =
    "%%MatrixMarket matrix coordinate real general\n2 3 2\n1 3 0.1\n2 1 -4\n";

constexpr const char* complex_file =
    "%%MatrixMarket matrix coordinate complex general\n2 3 3\n1 3 0.1 2\n2 1 -4 0.3\n2 3 1 1\n";

struct Finished {
  int status = 0;
  std::string out;
  std::string log;
};

Finished run_on_cpu(std::vector<std::string> arguments, const Engine& engine = {}) {
  arguments.insert(arguments.begin(), "--device=cpu");
  std::ostringstream out;
  std::ostringstream log;
  const int status = run(arguments, out, log, engine);
  return {status, out.str(), log.str()};
}

testing::AssertionResult has(const std::string& text, const std::string& part) {
  const bool is_found = text.find(part) != std::string::npos;
  return testing::AssertionResult(is_found)
         << "'" << part << (is_found ? "' is in:\n" : "' is not in:\n") << text;
}

/// Runs in place of the real product, which it is given.
using Fault = void (*)(const Multiply& real, std::span<double> y, Number alpha, Number beta);

Engine engine_with(Fault fault) {
  return {.f64 = [fault](const Csr<double>& csr, const BuildOptions& options, Op op,
                         std::span<const double> x, std::span<double> y) {
    Built built = build_matrix(csr, options, op, x, y);
    built.multiply = [fault, y, real = built.multiply](Number alpha, Number beta) {
      fault(real, y, alpha, beta);
    };
    return built;
  }};
}

void errs_slightly(const Multiply& real, std::span<double> y, Number alpha, Number beta) {
  real(alpha, beta);
  y.back() += 1e-13;
}

void skips_a_row(const Multiply& real, std::span<double> y, Number alpha, Number beta) {
  const double before = y.back();
  real(alpha, beta);
  if (beta == 0.0) y.back() = before;
}

void ignores_alpha(const Multiply& real, std::span<double>, Number, Number beta) { real(1, beta); }

void ignores_beta(const Multiply& real, std::span<double>, Number alpha, Number) { real(alpha, 0); }

TEST(Bench, ValidatesAndTimesEachVariant) {
  const Finished done = run_on_cpu({"grid5:20", "rmat:7,random", "--precision=f64,f32",
                                    "--blocks=auto,band", "--no-compress", "--repetitions=3"});
  EXPECT_EQ(done.status, 0) << done.log;
  for (const char* part :
       {"== inputs: f64, auto blocks, segmented, no compression ==",
        "== inputs: f32, band blocks, segmented, no compression ==", "Valid: 2 of 2 cases",
        "Speed-up over Eigen: geometric mean", "read ceiling", "cuSPARSE was left out"}) {
    EXPECT_TRUE(has(done.out, part));
  }
  EXPECT_TRUE(has(done.log, "[2/2] rmat:7,random"));
}

TEST(Bench, ValidatesAndTimesComplexAndTransposedProducts) {
  Folder folder;
  folder.write("complex.mtx", complex_file);
  folder.write("real.mtx", good_file);
  const Finished done = run_on_cpu({folder.path(), "--precision=f64,f32", "--op=n,t,h",
                                    "--accumulate=segmented,atomic", "--repetitions=3"});
  EXPECT_EQ(done.status, 0) << done.log;
  for (const char* part :
       {"== inputs: f64, auto blocks, segmented, op t ==",
        "== inputs: f32, auto blocks, atomic, op h ==", "Speed-up over Eigen: geometric mean"}) {
    EXPECT_TRUE(has(done.out, part));
  }
}

TEST(Bench, AnAdjointThatDoesNotConjugateIsWrong) {
  Folder folder;
  const auto only_transposes = [](const auto& csr, const BuildOptions& options, Op, auto x,
                                  auto y) {
    return build_matrix(csr, options, Op::transpose, x, y);
  };
  const Finished done = run_on_cpu({folder.write("a.mtx", complex_file), "--check", "--op=t,h"},
                                   {.complex_f64 = only_transposes});
  EXPECT_EQ(done.status, 1);
  EXPECT_TRUE(has(done.log, "op t: ok"));
  EXPECT_TRUE(has(done.log, "op h: WRONG"));
}

TEST(Bench, OnAGpuCusparseAgreesAndIsTimed) {
  if (gpu_count() == 0) {
    const char* const required = std::getenv("BITSPMV_REQUIRE_GPU");
    ASSERT_STRNE(required, "1") << "there is no usable GPU";
    GTEST_SKIP() << "no usable GPU";
  }
  const Finished checked = run_on_cpu({"--device=cuda", "--check", "hex3:5,random"});
  EXPECT_EQ(checked.status, 0) << checked.log;
  EXPECT_TRUE(has(checked.out, "Eigen CSR-1 CSR-2"));
  const Finished timed = run_on_cpu({"--device=cuda", "--precision=f64,f32", "grid5:50"});
  EXPECT_EQ(timed.status, 0) << timed.log;
  EXPECT_TRUE(has(timed.out, "Speed-up over cuSPARSE: geometric mean"));
  EXPECT_TRUE(has(timed.out, "include an empty kernel"));
  const Finished beside =
      run_on_cpu({"--device=cuda", "--op=t", "--kernel", BITSPMV_GPU_KERNEL, "rmat:9,random"});
  EXPECT_EQ(beside.status, 0) << beside.log;
  EXPECT_TRUE(has(beside.out, "Speed-up over own_gpu_kernel: geometric mean"));
  EXPECT_TRUE(has(beside.out, "Speed-up over cuSPARSE on an explicit transpose: geometric mean"));
  Folder folder;
  const Finished transposed =
      run_on_cpu({"--device=cuda", "--check", "--precision=f64,f32", "--op=n,t,h",
                  "--accumulate=segmented,atomic", "hex3:5,random",
                  folder.write("complex.mtx", complex_file)});
  EXPECT_EQ(transposed.status, 0) << transposed.log;
  EXPECT_FALSE(has(transposed.log, "CSR-1 was left out"));
}

TEST(Bench, TimesASolversStepsOnEveryDevice) {
  Folder folder;
  const auto wide = folder.write("wide.mtx", good_file);
  const Finished done = run_on_cpu({"--solver", "--device=auto", "--repetitions=3", "rmat:7,random",
                                    wide, "--json", folder / "out.json"});
  EXPECT_EQ(done.status, 0) << done.log;
  EXPECT_TRUE(has(done.out, "Valid: 2 of 2 cases"));
  EXPECT_TRUE(has(done.out, "the transposed product =="));
  EXPECT_TRUE(has(done.log, "rmat:7,random: ok, build_in_multiplies"));
  // Only a square matrix has multiply_dot and relax.
  for (const char* cases :
       {R"("build_in_multiplies": 2,)", R"("update_in_multiplies": 2,)",
        R"("dot_in_multiplies": 1,)", R"("relax_in_multiplies": 1,)",
        R"("relax_allowance_seconds": 1,)", R"("residual_in_multiplies": 2,)",
        R"("transposed_atomic_speedup": 2,)", R"("transposed_over_explicit": 2,)"}) {
    EXPECT_TRUE(has(folder.read("out.json"), cases));
  }
}

TEST(Bench, ValidatesAndTimesSeveralVectorsOnEveryDevice) {
  Folder folder;
  folder.write("complex.mtx", complex_file);
  folder.write("no-entries.mtx", "%%MatrixMarket matrix coordinate real general\n3 2 0\n");
  folder.write("no-rows.mtx", "%%MatrixMarket matrix coordinate real general\n0 0 0\n");
  const Finished checked =
      run_on_cpu({"--device=auto", "--check", folder.path(), "wide:50,random", "rmat:7,random",
                  "--vectors=1,3,33", "--order=row,column", "--precision=f64,f32"});
  EXPECT_EQ(checked.status, 0) << checked.log;
  EXPECT_TRUE(has(checked.out, "f64, auto blocks, segmented, 1 vector by rows =="));
  EXPECT_TRUE(has(checked.out, "f32, auto blocks, segmented, 33 vectors by columns =="));
  EXPECT_TRUE(has(checked.out, gpu_count() > 0 ? "SpMM-1 SpMM-2" : "  Eigen\n"));

  const Finished timed =
      run_on_cpu({"--device=auto", "--repetitions=3", folder.path(), "--vectors=4"});
  EXPECT_EQ(timed.status, 0) << timed.log;
  EXPECT_TRUE(
      has(timed.out, gpu_count() > 0 ? "cuSPARSE: geometric mean" : "Eigen: geometric mean"));
  EXPECT_TRUE(has(timed.out, "one product for each vector (1 of 3 cases): geometric mean"));
}

TEST(Bench, AWrongColumnCostsOnlyItsWidthTheTime) {
  Engine engine;
  std::get<ManyBuilder<double>>(engine.many) = [](const auto& csr, const BuildOptions& options,
                                                  auto x, auto y) {
    EXPECT_EQ(options.vectors, x.cols);
    auto built = build_for_many(csr, options, x, y);
    built.multiply_all = [y, real = built.multiply_all](Number alpha, Number beta) {
      real(alpha, beta);
      if (y.cols == 3) y.values.back() += 1e-13;
    };
    return built;
  };
  const Finished done = run_on_cpu({"grid5:9", "--vectors=3,2", "--repetitions=3"}, engine);
  EXPECT_EQ(done.status, 1);
  EXPECT_TRUE(has(done.log, "3 vectors by rows: WRONG; multiply_many is wrong: in column 2 of"));
  EXPECT_TRUE(has(done.log, "2 vectors by rows: ok, "));
}

TEST(Bench, TheSuiteSeveralHasItsCasesAndWidths) {
  std::vector<std::string> names;
  for (const Case& one : named_suite("several", "matrices").cases) names.push_back(one.name);
  EXPECT_EQ(joined(names, " "),
            "grid7 hex3 cage11+ soc-Slashdot0902+ tets-rcm elastic-rcm amg-coarse");
  const auto widths = [](const std::vector<std::string>& arguments) {
    std::vector<int> found;
    for (const Variant& one : parse_options(arguments).variants) found.push_back(one.vectors);
    return found;
  };
  EXPECT_EQ(widths({"--suite=several"}), (std::vector{2, 4, 8, 32}));
  EXPECT_EQ(widths({"--suite=several", "--vectors=16,016,64"}), (std::vector{16, 64}));
}

TEST(Bench, ASolverCaseThatCannotRunStopsNoOther) {
  Folder folder;
  const Finished done = run_on_cpu(
      {"--solver", "--check", "--suite=cg", folder.write("z.mtx", complex_file), "grid5:9"});
  EXPECT_EQ(done.status, 2);
  EXPECT_TRUE(has(done.out, "z (failed): the case failed: --solver takes real matrices"));
  EXPECT_TRUE(has(done.log, "grid5:9: ok\n"));
  EXPECT_TRUE(has(done.out, "Dubcova1 (left out): CG is timed on a GPU only"));
}

TEST(Bench, AWrongResultHasNoTimeAndGivesStatusOne) {
  for (const Fault fault : {errs_slightly, skips_a_row, ignores_alpha, ignores_beta}) {
    const Finished done = run_on_cpu({"grid5:20", "--repetitions=3"}, engine_with(fault));
    EXPECT_EQ(done.status, 1);
    EXPECT_TRUE(has(done.out, "grid5:20 (WRONG): outside the error bound"));
    EXPECT_FALSE(has(done.out, "Speed-up"));
  }
}

TEST(Bench, AMismatchNamesItsRowAndOutranksBadInput) {
  const Finished done = run_on_cpu({"--check", "grid5:0", "grid5:200"}, engine_with(errs_slightly));
  EXPECT_EQ(done.status, 1);
  EXPECT_TRUE(has(done.out, "y[39999] is"));
}

TEST(Bench, APeerThatDisagreesIsFound) {
  const Csr<double> a = generators::generate("grid5:20");
  const Validator<double> validator(a);
  const Vectors<double> vectors = validator.vectors_on(*make_cpu_testbed(1));
  const auto right = validator.ask(
      build_matrix<double>(a, {}, Op::none, vectors.x.span(), vectors.y.span()).multiply, vectors);
  auto peer = right;
  EXPECT_FALSE(validator.first_disagreement(peer, right));
  peer[1][7] += 1e-12;
  EXPECT_TRUE(has(validator.first_disagreement(peer, right).value_or(""), "y[7] is"));
}

TEST(Bench, ReportsBadFilesGoesOnAndFailsAtTheEnd) {
  Folder folder;
  folder.write("a-cut.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n");
  folder.write("b.mtx", "%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1\n");
  folder.write("c-good.MTX", good_file);
  folder.write("notes.txt", "not a matrix");
  const Finished done = run_on_cpu({"--check", folder.path(), folder / "absent.mtx", "gird5:3"});
  EXPECT_EQ(done.status, 2);
  for (const char* part : {"a-cut (failed)", "b (failed)", "No such file", "gird5:3: a spec is",
                           "Valid: 1 of 5 cases"}) {
    EXPECT_TRUE(has(done.out, part));
  }
  EXPECT_TRUE(has(done.log, "c-good: f64, auto blocks, segmented: ok"));
}

TEST(Bench, AValueBeyondThePrecisionIsBadInput) {
  Folder folder;
  const auto file =
      folder.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n2 1 1e300\n");
  const Finished done = run_on_cpu({"--check", "--precision=f64,f32", file});
  EXPECT_EQ(done.status, 2);
  EXPECT_TRUE(has(done.log, "f64, auto blocks, segmented: ok"));
  EXPECT_TRUE(has(done.log, "f32, auto blocks, segmented: failed; row 2 holds Inf or NaN"));
}

TEST(Bench, TakesMatricesWithoutEntries) {
  Folder folder;
  folder.write("no-entries.mtx", "%%MatrixMarket matrix coordinate real general\n3 2 0\n");
  folder.write("no-rows.mtx", "%%MatrixMarket matrix coordinate real general\n0 0 0\n");
  const Finished done = run_on_cpu({"--repetitions=3", folder.path()});
  EXPECT_EQ(done.status, 0) << done.log;
  EXPECT_TRUE(has(done.out, "Valid: 2 of 2 cases"));
  EXPECT_FALSE(has(done.out, "Speed-up"));

  const Finished mixed = run_on_cpu({"--repetitions=3", folder.path(), "grid5:9"});
  EXPECT_TRUE(has(mixed.out, "Speed-up over Eigen: geometric mean"));
  EXPECT_TRUE(has(mixed.out, "x (grid5:9)."));
}

TEST(Bench, AMissingOrFilteredMatrixMakesTheSuiteIncomplete) {
  Folder folder;
  std::filesystem::create_directory(folder / "wave");
  folder.write("wave/wave.mtx", good_file);
  std::vector<std::string> arguments{"--suite=small", "--repetitions=3", "--matrices",
                                     folder.path()};
  const Finished missing = run_on_cpu(arguments);
  EXPECT_EQ(missing.status, 2);
  EXPECT_TRUE(has(missing.out, "usroads is missing"));
  EXPECT_TRUE(has(missing.out, "INCOMPLETE: 1 of 14 cases"));

  arguments.emplace_back("--filter=w*");
  const Finished filtered = run_on_cpu(arguments);
  EXPECT_EQ(filtered.status, 0);
  EXPECT_TRUE(has(filtered.out, "INCOMPLETE: 1 of 14 cases"));
}

TEST(Bench, LeavesOutAnOversizedForcedKindVisibly) {
  const Finished done = run_on_cpu({"rmat:19,random", "--blocks=band"});
  EXPECT_EQ(done.status, 0);
  EXPECT_TRUE(has(done.out, "rmat:19,random (left out): it needs"));
}

TEST(Bench, BadUsageGivesStatusTwoAndNoTable) {
  const std::pair<std::vector<std::string>, std::string> refusals[] = {
      {{}, "give files"},
      {{"grid5:3", "--fast"}, "unknown option --fast"},
      {{"grid5:3", "-xy"}, "unknown option -x"},
      {{"grid5:3", "--json"}, "--json: 1 required FILE missing"},
      {{"grid5:3", "--json="}, "--json: its value is empty"},
      {{"--json=", "grid5:3", "grid5:4"}, "--json: its value is empty"},
      {{"grid5:3", "--json", ""}, "--json: its value is empty"},
      {{"grid5:3", "--s=large"}, "unknown option --s"},
      {{"grid5:3", "--check=false"}, "check"},
      {{"grid5:3", "--threads=0", "--threads=1"}, "--threads: '0'"},
      {{"grid5:3", "--\x1B[2J"}, "unknown option --?[2J"},
      {{"grid5:3", "--blocks=tile,brick"}, "--blocks: 'brick' is none of auto tile"},
      {{"grid5:3", "--precision=f64,"}, "empty item"},
      {{"grid5:3", "--threads=0"}, "--threads: '0' is no whole number from 1"},
      {{"grid5:3", "--device=tpu"}, "--device: 'tpu'"},
      {{"grid5:3", "--filter=other"}, "matches no case"},
      {{"grid5:3", "--check", "--json=/dev/null/a.json"}, "a.json"},
      {{"--solver", "--op=t"}, "--solver takes no"},
      {{"--solver", "--vectors=2"}, "--solver takes no --vectors"},
      {{"grid5:3", "--vectors=2,0"}, "--vectors: '0' is no whole number from 1"},
      {{"grid5:3", "--vectors=2", "--order=diagonal"}, "'diagonal' is none of row column"},
      {{"grid5:3", "--order=row"}, "--order needs --vectors"},
      {{"grid5:3", "--vectors=2", "--kernel=a.so"}, "takes no --op, --mkl or --kernel"},
      {{"grid5:3", "--vectors=2", "--mkl=a.so"}, "takes no --op, --mkl or --kernel"},
      {{"--suite=several", "--op=t"}, "takes no --op, --mkl or --kernel"},
      {{"grid5:3", "--resume"}, "--resume needs --json"},
      {{"grid5:3", "--kernel", BITSPMV_MOCK_MKL}, "bitspmv_kernel_prepare"},
      {{"--suite=huge"}, "not 'huge'"}};
  for (const auto& [arguments, cause] : refusals) {
    const Finished done = run_on_cpu(arguments);
    EXPECT_EQ(done.status, 2) << cause;
    EXPECT_TRUE(has(done.log, cause));
    EXPECT_EQ(done.out, "");
  }
}

TEST(Bench, ReadsItsOptionsAsGnuProgramsDo) {
  const Options options =
      parse_options({"a", "--rep", "010", "--prec=f64", "--prec=f32,f32", "[b,c]", "--filter",
                     "[de]", "--check", "--check", "--", "--rep", "--"});
  EXPECT_EQ(options.inputs, (std::vector<std::string>{"a", "[b,c]", "--rep", "--"}));
  EXPECT_EQ(options.filter, std::vector<std::string>{"[de]"});
  EXPECT_EQ(options.repetitions, 10);
  EXPECT_TRUE(options.check_only);
  ASSERT_EQ(options.variants.size(), 1U);
  EXPECT_EQ(options.variants[0].precision, Precision::f32);
}

TEST(Bench, NewerOptionsTakeNoShortFormFromOlderOnes) {
  const Options options =
      parse_options({"a", "--re=5", "--c", "--ke", "--cs=b", "--ker=c", "--o=t"});
  EXPECT_EQ(options.variants.at(0).op, Op::transpose);
  EXPECT_EQ(options.repetitions, 5);
  EXPECT_TRUE(options.check_only && options.keep_oversized);
  EXPECT_EQ(options.csv, "b");
  EXPECT_EQ(options.kernels, std::vector<std::string>{"c"});
}

TEST(Bench, ExplainsItsUsage) {
  const Finished done = run_on_cpu({"-h"});
  EXPECT_EQ(done.status, 0);
  for (const char* part : {"--blocks LIST", "auto, tile, band, segment", "grid7", "Exit status"}) {
    EXPECT_TRUE(has(done.out, part));
  }
}

TEST(Bench, AFigureThatIsNotFiniteIsNullInJson) {
  for (const double figure : {std::nan(""), HUGE_VAL}) {
    Report report;
    report.read_ceiling = figure;
    EXPECT_TRUE(has(as_json(report), R"("read_ceiling": null,)"));
  }
}

// The reader goes by content, so plain text can stand for each of them.
TEST(Bench, PassesOverNoKindOfMatrixFileInAFolder) {
  Folder folder;
  std::filesystem::path file;
  for (const char* name : {"a.mm", "b.mtx.zst", "c.tar", "d.tar.bz2", "e.TAR.XZ", "f.tar.zst",
                           "g.rb", "h.RSA.gz", "i.npz", "j.petsc", "notes.txt"}) {
    file = folder.write(name, good_file);
  }
  EXPECT_TRUE(has(run_on_cpu({"--check", file.parent_path()}).out, "Valid: 10 of 10 cases"));
}

TEST(Bench, ReadsTripletsWithTheFlagAndKeepsOldShortForms) {
  Folder folder;
  const auto edges = folder.write("edges.txt", "0 1\n1 2\n");
  EXPECT_TRUE(has(run_on_cpu({"--check", edges}).log, "--triplets 0"));
  EXPECT_EQ(run_on_cpu({"--check", edges, "--triplets=0", "--t=1", "--p=f32"}).status, 0);
}

TEST(Bench, WritesNoJsonOverAnInput) {
  Folder folder;
  const auto file = folder.write("a.mtx", good_file);
  std::filesystem::create_hard_link(file, folder / "link");
  for (const std::string& input :
       {file.string(), folder.path().string(), std::string("--suite=cg")}) {
    const Finished done =
        run_on_cpu({"--check", input, "--matrices", folder.path(), "--json", folder / "link"});
    EXPECT_EQ(done.status, 2);
    EXPECT_TRUE(has(done.log, "would overwrite the input"));
  }
  EXPECT_EQ(folder.read("a.mtx"), good_file);
}

TEST(Bench, TimesMklBesideEigen) {
  const Finished finished = run_on_cpu({"--mkl", BITSPMV_MOCK_MKL, "--repetitions=3", "grid5:9"});
  EXPECT_EQ(finished.status, 0) << finished.log;
  EXPECT_TRUE(has(finished.out, "MKL 1.2,"));
  EXPECT_TRUE(has(finished.out, "Speed-up over Eigen: geometric mean"));
  EXPECT_TRUE(has(finished.out, "Speed-up over MKL: geometric mean"));
  EXPECT_TRUE(has(finished.out, "x, on " + make_cpu_testbed(0)->hardware()));
}

TEST(Bench, GivesNoTimeToAnMklThatIsWrongOrRefuses) {
  Folder folder;
  const auto file =
      folder.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 13 1\n1 3 0.1\n");
  const Finished wrong = run_on_cpu({"--mkl", BITSPMV_MOCK_MKL, "--repetitions=3", file});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_TRUE(has(wrong.out, "but MKL is not"));
  EXPECT_FALSE(has(wrong.out, "Speed-up over MKL"));
  const Finished refused =
      run_on_cpu({"--mkl", BITSPMV_MOCK_MKL, "--repetitions=3", "--op=t", "grid5:9"});
  EXPECT_EQ(refused.status, 0);
  EXPECT_TRUE(has(refused.out, "MKL could not take the hint: status 6"));
  EXPECT_FALSE(has(refused.out, "Speed-up over MKL"));
}

TEST(Bench, RefusesAnMklThatIsNotThere) {
  const Finished finished = run_on_cpu({"--mkl", "/nowhere/libmkl_rt.so", "grid5:9"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_TRUE(has(finished.log, "--mkl: /nowhere/libmkl_rt.so"));
}

}  // namespace
}  // namespace bitspmv::bench

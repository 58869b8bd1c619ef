// Runs the `bitspmv` program from a shell, as its users do.
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include "bitspmv/device_buffer.hpp"
#include "tests/reader/binary_files.hpp"
#include "tests/reader/folder.hpp"
#include "tests/reader/helpers.hpp"

namespace bitspmv::tests {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::Not;

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

class Program : public ::testing::Test {
 protected:
  Program() { folder.write("a.mtx", sample_file()); }

  /// Runs a command line in `folder`.
  Outcome run(const std::string& command) {
    const Folder streams;
    const std::string script = "bitspmv() { '" BITSPMV_PROGRAM "' \"$@\"; }; cd '" +
                               folder.path().string() + "' && (" + command + ") </dev/null >'" +
                               (streams / "out").string() + "' 2>'" + (streams / "err").string() +
                               "'";
    const int status = std::system(script.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.read("out"), streams.read("err")};
  }

  std::string output_of(const std::string& command) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << command;
    EXPECT_EQ(outcome.err, "") << command;
    return outcome.out;
  }

  void expect_refused(const std::string& command, const std::string& message) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_EQ(outcome.out, "") << command;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << command;
  }

  Folder folder;
};

std::string array_of(const std::string& rest) { return file_of("array real general", rest); }
std::string complex_array_of(const std::string& rest) {
  return file_of("array complex general", rest);
}
std::string row_sums() { return array_of("2 1\n7\n29.75\n"); }

TEST_F(Program, MultipliesByOnesWithEveryOption) {
  for (const std::string options :
       {"", "--device cpu", "--precision f32", "--blocks tile", "--blocks band", "--blocks segment",
        "--accumulate atomic", "--no-compress", "-o -", "-o /dev/stdout"}) {
    EXPECT_EQ(output_of("bitspmv multiply a.mtx " + options), row_sums());
  }
}

TEST_F(Program, TakesVectorsAndScalars) {
  folder.write("x.txt", "4 2 1\n");
  folder.write("y.mtx", array_of("2 1\n10\n100\n"));
  EXPECT_EQ(output_of("bitspmv multiply a.mtx --x x.txt --y y.mtx --alpha -2 --beta .5 -o y.mtx"),
            "");
  EXPECT_EQ(folder.read("y.mtx"), array_of("2 1\n-23\n-8\n"));
}

TEST_F(Program, MultipliesByTheTransposeAndTheAdjoint) {
  folder.write("c.mtx", file_of("coordinate complex general", "2 3 2\n1 3 1 2\n2 1 3 -4\n"));
  folder.write("r.mtx", real_file("2 3 2\n1 3 2\n2 1 3\n"));
  folder.write("x.txt", "1 10\n");
  for (const std::string options : {"", "--accumulate atomic", "--precision f32 --blocks tile"}) {
    const std::string command = "bitspmv multiply --x x.txt " + options;
    EXPECT_EQ(output_of(command + " c.mtx --op t"), complex_array_of("3 1\n30 -40\n0 0\n1 2\n"));
    EXPECT_EQ(output_of(command + " c.mtx --op h"), complex_array_of("3 1\n30 40\n0 0\n1 -2\n"));
    EXPECT_EQ(output_of(command + " r.mtx --op h"), array_of("3 1\n30\n0\n2\n"));
  }
}

TEST_F(Program, TakesSeveralColumnsFromEveryFormat) {
  const std::vector<double> by_rows{4, 8, 2, 0, 1, -1};
  for (const std::string& x : {
           array_of("3 2\n4\n2\n1\n8\n0\n-1\n"),
           real_file("3 2 5\n1 2 8\n1 1 4\n2 1 2\n3 1 1\n3 2 -1\n"),
           npy("<f8", "3, 2", bytes_of(by_rows)),
           npy("<i4", "3, 2", bytes_of<std::int32_t>({4, 2, 1, 8, 0, -1}), "True"),
           big_endian<std::int32_t>({petsc_matrix, 3, 2, -1}) + big_endian(by_rows),
           std::string("# a table\n4 8\n2.0, 0.0\n\n1\t-1\n"),
       }) {
    folder.write("x", x);
    EXPECT_EQ(output_of("bitspmv multiply a.mtx --x x"), array_of("2 2\n14\n29\n0\n-32\n")) << x;
  }
}

TEST_F(Program, UpdatesSeveralColumnsOfY) {
  folder.write("x.mtx", file_of("array real symmetric", "2 2\n4\n8\n0\n"));
  folder.write("y.txt", "1 2\n3 4\n5 6\n");
  const std::string command = "bitspmv multiply a.mtx --op t --x x.mtx ";
  output_of(command + "--y y.txt --beta 10 -o y.npy");
  EXPECT_THAT(folder.read("y.npy"), HasSubstr("False, 'shape': (3, 2)"));
  EXPECT_EQ(output_of(command + "--y y.npy --alpha 0 --beta i"),
            complex_array_of("3 2\n0 8\n0 58\n0 290\n0 20\n0 96\n0 60\n"));
}

TEST_F(Program, TellsSeveralColumnsFromOneVectorByTheMatrix) {
  folder.write("four.mtx", array_of("1 4\n1\n10\n100\n1000\n"));
  folder.write("one.mtx", array_of("1 1\n2\n"));
  EXPECT_EQ(output_of("printf '1 2\\n3 4\\n' | bitspmv multiply four.mtx --x -"),
            array_of("1 1\n4321\n"));
  EXPECT_EQ(output_of("bitspmv multiply four.mtx --x four.mtx"), array_of("1 1\n1010101\n"));
  EXPECT_EQ(output_of("bitspmv multiply one.mtx --x four.mtx"),
            array_of("1 4\n2\n20\n200\n2000\n"));
}

TEST_F(Program, RefusesColumnsThatDoNotFit) {
  folder.write("x.txt", "1 2\n3 4\n5 6\n");
  folder.write("ragged.txt", "1 2\n3\n4 5 6\n");
  folder.write("y.txt", "1 2\n");
  folder.write("x.npy", npy("<f8", "2, 2", bytes_of<double>({1, 2, 3, 4})));
  folder.write("vast.mtx", real_file("2147483647 2147483647 0\n"));
  for (const auto& [arguments, message] : std::vector<BadCase>{
           {"a.mtx --x a.mtx", "a.mtx: this is 2 x 3, but several vectors need 3 rows"},
           {"a.mtx --x x.npy", "x.npy: this is 2 x 2, but several vectors need 3 rows"},
           {"a.mtx --x ragged.txt", "x has 6 elements, but the matrix has 3 columns"},
           {"a.mtx --x x.txt --y y.txt --beta 1", "x has 2 columns, but y has 1"},
           {"a.mtx --y x.npy --beta 1", "x has 1 column, but y has 2"},
           {"vast.mtx --x vast.mtx", "not enough memory: a 2147483647 x 2147483647 array"},
       }) {
    expect_refused("bitspmv multiply " + arguments, message);
  }
}

TEST_F(Program, GoesComplexWithAnyOperand) {
  folder.write("two.mtx", array_of("1 1\n2\n"));
  folder.write("z.mtx", complex_array_of("1 1\n3 5\n"));
  for (const auto& [arguments, y] : std::vector<std::pair<std::string, std::string>>{
           {"- <z.mtx", "3 5"},
           {"two.mtx --x - <z.mtx", "6 10"},
           {"two.mtx --y z.mtx --beta 1", "5 5"},
           {"two.mtx --y two.mtx --beta 1-i", "4 -2"},
           {"z.mtx --x z.mtx --precision f32", "-16 30"},
           {"two.mtx --alpha -1.5+2i", "-3 4"},
           {"two.mtx --alpha 5e-1-25E-2j", "1 -0.5"},
           {"two.mtx --alpha 1+0i", "2 0"},
           {"z.mtx --alpha i", "-5 3"},
           {"z.mtx --alpha -1e+1i", "50 -30"},
       }) {
    EXPECT_EQ(output_of("bitspmv multiply " + arguments), complex_array_of("1 1\n" + y + "\n"))
        << arguments;
  }
}

TEST_F(Program, ComputesInTheChosenPrecision) {
  folder.write("tenth.mtx", array_of("1 1\n0.1\n"));
  EXPECT_EQ(output_of("bitspmv multiply tenth.mtx"), array_of("1 1\n0.1\n"));
  EXPECT_EQ(output_of("bitspmv multiply tenth.mtx --precision f32"),
            array_of("1 1\n0.10000000149011612\n"));
}

TEST_F(Program, ReadsStandardInput) {
  EXPECT_EQ(output_of("cat a.mtx | bitspmv multiply -"), row_sums());
  EXPECT_EQ(output_of("echo 1 1 1 | bitspmv multiply a.mtx --x -"), row_sums());
  expect_refused("bitspmv multiply - --x -", "only one of");
}

TEST_F(Program, MultipliesEmptyShapes) {
  folder.write("flat.mtx", real_file("0 3 0\n"));
  folder.write("thin.mtx", real_file("2 0 0\n"));
  EXPECT_EQ(output_of("bitspmv multiply flat.mtx"), array_of("0 1\n"));
  EXPECT_EQ(output_of("bitspmv multiply thin.mtx"), array_of("2 1\n0\n0\n"));
}

TEST_F(Program, WarnsOfAnOptionWithoutItsPartner) {
  EXPECT_THAT(run("echo 1 2 | bitspmv multiply a.mtx --y -").err, HasSubstr("without --beta"));
  EXPECT_THAT(run("bitspmv multiply a.mtx --beta 1").err, HasSubstr("without --y"));
}

TEST_F(Program, RefusesBadInputAndKeepsTheOldOutput) {
  folder.write("bad.mtx", real_file("1 1 1\n1 1 1e39\n"));
  folder.write("short.txt", "1\n");
  folder.write("y.mtx", "old");
  for (const auto& [arguments, message] : std::vector<BadCase>{
           {"absent.mtx", "bitspmv: absent.mtx: cannot open"},
           {"bad.mtx --precision f32", "bad.mtx: line 3: '1e39' overflows single precision"},
           {"a.mtx --op t --x short.txt", "x has 1 element, but the matrix has 2 rows"},
           {"a.mtx --op h --y short.txt --beta 1", "y has 1 element, but the matrix has 3 columns"},
           {"a.mtx --op c", "--op"},
           {"a.mtx --alpha 1+2", "--alpha: '1+2' is not a number"},
           {"a.mtx --alpha 2i+1", "--alpha: '2i+1' is not a number"},
           {"a.mtx --alpha 1+-2i", "--alpha: '1+' is not a number"},
           {"a.mtx --beta 1e39i --precision f32", "--beta: '1e39' overflows single precision"},
           {"a.mtx --x short.txt", "short.txt: x has 1 element, but the matrix has 3 columns"},
           {"a.mtx --y short.txt --beta 1", "y has 1 element, but the matrix has 2 rows"},
           {"a.mtx --alpha 2,5", "--alpha: '2,5' has a decimal comma"},
           {"a.mtx --alpha ''", "--alpha: '' is not a number"},
           {"a.mtx --blocks square", "--blocks"},
           {"a.mtx extra", "extra"},
           {"", "A is required"},
       }) {
    expect_refused("bitspmv multiply -o y.mtx " + arguments, message);
  }
  EXPECT_EQ(folder.read("y.mtx"), "old");
}

TEST_F(Program, OverwritesNoInputByAnyName) {
  output_of("ln -s a.mtx soft && ln a.mtx hard");
  for (const std::string arguments :
       {"multiply a.mtx -o a.mtx", "multiply a.mtx -o soft", "multiply soft -o ./hard",
        "multiply - -o a.mtx <a.mtx", "multiply a.mtx >>hard",
        "multiply a.mtx --y a.mtx --beta 1 -o a.mtx", "info a.mtx --svg hard",
        "convert hard soft"}) {
    expect_refused("bitspmv " + arguments, "would overwrite the input");
  }
  EXPECT_EQ(folder.read("a.mtx"), sample_file());
  folder.write("two.mtx", array_of("1 1\n2\n"));
  EXPECT_EQ(output_of("echo 5 >v && bitspmv multiply two.mtx --x v --y v --beta 1 -o v && cat v"),
            array_of("1 1\n15\n"));
  EXPECT_EQ(output_of("bitspmv multiply two.mtx --x v -o v && cat v"), array_of("1 1\n30\n"));
}

TEST_F(Program, WarnsOfAFilesIntegersThatMayBeRounded) {
  folder.write("big.mtx", file_of("coordinate integer general", "1 1 1\n1 1 9007199254740993\n"));
  EXPECT_THAT(output_of("bitspmv convert big.mtx out.npz 2>&1"), HasSubstr("may be rounded"));
}

TEST_F(Program, ChecksTheVectorsBeforeItSpendsMemoryOnTheMatrix) {
  folder.write("vast.mtx", real_file("2147483647 2147483647 0\n"));
  expect_refused("echo 1 2 | bitspmv multiply vast.mtx --x -", "x has 2 elements, but the matrix");
  expect_refused("yes 1 2 3 4 5 6 7 8 2>/dev/null | bitspmv multiply a.mtx --x -",
                 "x has more than 1048576 elements");
}

TEST_F(Program, ReadsEveryFormatAndConverts) {
  folder.write("npz", sample_npz());
  folder.write("floats", petsc_structure() + big_endian<float>({7, -0.25, 30}));
  folder.write("bare", "0 1 7\n1 0 -0.25\n1 2 30\n");
  for (const std::string input :
       {"npz", "- <npz", "floats --petsc-scalar f32", "bare --triplets 0,2x3"}) {
    EXPECT_EQ(output_of("bitspmv multiply " + input), row_sums());
    EXPECT_EQ(output_of("bitspmv convert " + input + " -"), sample_file());
  }
  EXPECT_EQ(output_of("bitspmv convert a.mtx b.npz && bitspmv convert b.npz b.mtx && cat b.mtx"),
            sample_file());
  EXPECT_TRUE(folder.read("b.npz").starts_with("PK"));
  EXPECT_EQ(output_of("bitspmv multiply a.mtx -o y.npy && bitspmv multiply a.mtx --y y.npy "
                      "--alpha 0 --beta 1"),
            row_sums());
  EXPECT_TRUE(folder.read("y.npy").starts_with("\x93NUMPY"));

  expect_refused("bitspmv info bare", "--triplets 0");
  for (const std::string flag : {"2", "0,2", "0,2x0", "0,2x3x4", "01", "''"}) {
    expect_refused("bitspmv info bare --triplets " + flag, "--triplets: '");
  }
  for (const std::string name : {"b.rb", "b.npz.gz", "b.npy", "b.mtx.xz"}) {
    expect_refused("bitspmv convert a.mtx " + name, "cannot write this format");
  }
}

TEST_F(Program, UsesAGpuOrSaysThatThereIsNone) {
  if (gpu_count() > 0) {
    EXPECT_EQ(output_of("bitspmv multiply a.mtx --device cuda"), row_sums());
  } else {
    expect_refused("bitspmv multiply a.mtx --device cuda", "no usable GPU");
  }
}

TEST_F(Program, KeepsTheOldOutputWhenTheNewOneDoesNotFit) {
  folder.write("big.mtx", "old");
  expect_refused("ulimit -f 4; bitspmv generate grid7:20 -o big.mtx", "big.mtx: cannot write");
  EXPECT_EQ(folder.read("big.mtx"), "old");
  EXPECT_THAT(folder.names(), ElementsAre("a.mtx", "big.mtx"));
  expect_refused("ln big.mtx link; ulimit -f 4; bitspmv generate grid7:20 -o link", "cannot write");
  EXPECT_EQ(folder.read("big.mtx"), "old");
}

TEST_F(Program, ReportsAFullDisk) {
  if (!std::filesystem::is_character_file("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
  expect_refused("bitspmv multiply a.mtx >/dev/full", "standard output: cannot write: No space");
  expect_refused("bitspmv info a.mtx >/dev/full", "No space");
  expect_refused("bitspmv multiply a.mtx -o /dev/full", "/dev/full: cannot write: No space");
  expect_refused("bitspmv --version >/dev/full", "No space");
}

TEST_F(Program, RefusesWhatExceedsACapOnMemory) {
  const std::string cap = "ulimit -v 2000000; ";
  if (run(cap + "bitspmv --version").status != 0) {
    GTEST_SKIP() << "a build with sanitizers cannot start under a cap on its address space";
  }
  folder.write("tall.mtx", real_file("2000000000 1 1\n1 1 1\n"));
  folder.write("wide.mtx", real_file("1 2000000000 1\n1 1 1\n"));
  expect_refused(cap + "bitspmv info tall.mtx --device cpu", "tall.mtx: not enough memory: a 2");
  expect_refused(cap + "bitspmv multiply wide.mtx --device cpu", "wide.mtx: not enough memory");
}

TEST_F(Program, UsesFewerThreadsWhenTheirStacksExceedACapOnMemory) {
  const std::string cap = "ulimit -v 400000; ulimit -s 8192; ";
  if (run(cap + "bitspmv --version").status != 0) {
    GTEST_SKIP() << "a build with sanitizers cannot start under a cap on its address space";
  }
  const std::string command = "bitspmv multiply grid7:30 --device cpu";
  EXPECT_EQ(output_of(cap + "OMP_NUM_THREADS=100 " + command), output_of(command));
}

TEST_F(Program, ExplainsItsUsage) {
  EXPECT_THAT(output_of("bitspmv --help"), HasSubstr("multiply"));
  EXPECT_THAT(output_of("bitspmv generate --help"), HasSubstr("grid7"));
  EXPECT_THAT(output_of("bitspmv --version"), ContainsRegex("^bitspmv [0-9]+\\.[0-9]+"));
  expect_refused("bitspmv", "Usage");
  expect_refused("bitspmv mutliply a.mtx", "mutliply");
}

TEST_F(Program, GeneratesWhatItCanRead) {
  const Csr<double> csr = read(output_of("bitspmv generate grid7:3"));
  EXPECT_EQ(csr.rows, 27);
  EXPECT_EQ(csr.entries(), 27 + 2 * 3 * 18);  // the points, and both ends of each edge
  EXPECT_EQ(output_of("bitspmv generate grid7:3 -o g.mtx && bitspmv multiply g.mtx"),
            output_of("bitspmv multiply grid7:3"));
  expect_refused("bitspmv generate pyramid:3", "pyramid");
}

TEST_F(Program, DescribesThePlan) {
  EXPECT_THAT(output_of("bitspmv info a.mtx --blocks band --no-compress"),
              AllOf(ContainsRegex("shape +2 x 3\n"), ContainsRegex("values +full"),
                    ContainsRegex("tile +0 +0 +0.0\n"), ContainsRegex("band +2 +3 +100.0\n"),
                    ContainsRegex("CSR +48 bytes +16.00\n")));
  EXPECT_THAT(output_of("bitspmv info a.mtx --json --blocks tile --precision f32 --device cpu"),
              AllOf(HasSubstr(R"("cols": 3,)"), HasSubstr(R"("device": "cpu",)"),
                    HasSubstr(R"("csr_bytes": 36,)"),
                    ContainsRegex(R"("tile": \{\s*"rows": 2,\s*"entries": 3\s*\})")));
}

TEST_F(Program, DescribesAComplexMatrix) {
  folder.write("z.mtx", file_of("coordinate complex hermitian", "2 2 1\n2 1 1 2\n"));
  EXPECT_THAT(output_of("bitspmv info z.mtx --precision f32"), HasSubstr("complex f32\n"));
  EXPECT_THAT(output_of("bitspmv info z.mtx --json"),
              AllOf(HasSubstr(R"("complex": true,)"), HasSubstr(R"("csr_bytes": 52,)")));
  EXPECT_THAT(output_of("bitspmv info a.mtx --json"), HasSubstr(R"("complex": false,)"));
}

TEST_F(Program, DescribesAMatrixWithoutEntries) {
  folder.write("empty.mtx", real_file("0 0 0\n"));
  EXPECT_THAT(output_of("bitspmv info empty.mtx --json --svg e.svg"),
              AllOf(HasSubstr(R"("bytes_per_entry": null,)"),
                    HasSubstr(R"("csr_bytes_per_entry": null,)")));
  EXPECT_THAT(folder.read("e.svg"), AllOf(HasSubstr("</svg>"), Not(HasSubstr("<path"))));
}

TEST_F(Program, DrawsEachEntryInItsKindsColour) {
  EXPECT_THAT(output_of("bitspmv info a.mtx --blocks band --svg -"),
              HasSubstr("class='band' d='M1 0H2v1H1zM0 1H1v1H0zM2 1H3v1H2z'"));
  expect_refused("bitspmv info a.mtx --svg absent/a.svg", "cannot write");
}

TEST_F(Program, ShadesEachDotByItsDensity) {
  // Dots of 4 × 4 cells, with 1, 2 and 4 entries.
  folder.write("b.mtx", real_file("1024 1024 7\n1 1 1\n1 9 1\n2 9 1\n"
                                  "1 17 1\n2 17 1\n3 17 1\n4 17 1\n"));
  EXPECT_THAT(output_of("bitspmv info b.mtx --blocks tile --svg -"),
              AllOf(HasSubstr("opacity='0.2' class='tile' d='M0 0H1v1H0z'"),
                    ContainsRegex("opacity='0.(52|68)' class='tile' d='M2 0H3v1H2z'"),
                    HasSubstr("opacity='1' class='tile' d='M4 0H5v1H4z'"),
                    ContainsRegex("6.[23]% to 25% of the cells")));
}

TEST_F(Program, ShowsTheStepsThatPayWithinTheExpectedProducts) {
  constexpr int rows = 1000;
  std::string text = "%%MatrixMarket matrix coordinate real general\n1000 4000000 4000\n";
  for (int k = 0; k < 4 * rows; ++k) {
    text += std::to_string(k / 4 + 1) + " " + std::to_string(k % 4 * 1'000'000 + k / 4 + 1) + " " +
            std::to_string(k) + ".1\n";
  }
  folder.write("a.mtx", text);
  const std::string info = "bitspmv info a.mtx --device cpu --blocks segment --expected-products ";
  EXPECT_THAT(output_of(info + "1000000000"), ContainsRegex("steps +column windows"));
  EXPECT_THAT(output_of(info + "1000000000 --json"), HasSubstr(R"("windowed_blocks": 16)"));
  EXPECT_THAT(output_of(info + "1"), ContainsRegex("steps +none"));
  expect_refused(info + "0", "--expected-products: '0' is no whole number");
}

TEST_F(Program, SaysWhyAMatrixGotItsPlanAndWhatLimitsIt) {
  EXPECT_THAT(output_of("bitspmv info grid7:20 --device cpu"),
              AllOf(ContainsRegex("why +the entries lie on few diagonals; .*segment [0-9.]+x"),
                    ContainsRegex("limit +(instructions|the cache)")));
  EXPECT_THAT(output_of("bitspmv info grid7:20 --device cpu --blocks tile --json"),
              ContainsRegex(R"("why": "--blocks asked for tile; .*band 0\.[0-9]+x)"));
  EXPECT_THAT(output_of("bitspmv info rmat:12 --device cpu"),
              HasSubstr("the entries fill neither tiles nor diagonals"));
  std::string scattered = "1 4000000 2000\n";
  for (int k = 1; k <= 2000; ++k) scattered += "1 " + std::to_string(2000 * k) + " 1\n";
  folder.write("far.mtx", real_file(scattered));
  EXPECT_THAT(output_of("bitspmv info far.mtx --device cpu"), HasSubstr("scattered reads of x"));
}

TEST_F(Program, KeepsFileNamesAsText) {
  folder.write("<b>&\"\\\t\u00e9\xFF.mtx", sample_file());
  EXPECT_THAT(output_of("bitspmv info '<b>'* --json --svg a.svg"),
              HasSubstr("\"<b>&\\\"\\\\\\t\u00e9\uFFFD.mtx\""));
  EXPECT_THAT(folder.read("a.svg"),
              HasSubstr("<title>&lt;b&gt;&amp;\"\\?\u00e9\uFFFD.mtx</title>"));
  folder.write("&&\uFFFE\uFFFF\x1B\xE2\x82", sample_file());
  EXPECT_THAT(output_of("bitspmv info '&&'* --svg -"),
              HasSubstr("<title>&amp;&amp;\uFFFD\uFFFD?\uFFFD</title>"));
}

}  // namespace
}  // namespace bitspmv::tests

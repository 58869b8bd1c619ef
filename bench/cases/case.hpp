// The matrices of one run, named before any of them is loaded.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "bitspmv/csr.hpp"
#include "io/read.hpp"

namespace bitspmv::bench {

struct Case {
  std::string name;
  bool is_derived = false;  ///< a real pattern, repeated along the diagonal to make it large
  bool is_for_cg = false;   ///< symmetric positive definite, so that --solver times CG on it
  std::function<io::EitherCsr<double>()> load;  ///< throws `Error` for a bad or missing matrix
  std::filesystem::path file{};                 ///< of an input that is one, as a canonical path
  std::string fingerprint{};  ///< of that file, by which a copy or a change is known
  std::string short_name{};   ///< of an input, before it was told from its namesakes
};

/// Cases that share a table and a mean.
struct Suite {
  std::string name;
  std::vector<Case> cases;
  std::vector<std::string> companions{};  ///< files in its folders that were left out
};

/// Files, specs, and the matrix files anywhere under folders. A bad input becomes a case that
/// fails to load.
[[nodiscard]] Suite suite_of_inputs(const std::vector<std::string>& inputs,
                                    const ReadOptions& reading = {});

/// The input itself if it is a file, or the matrix files under it if it is a folder.
[[nodiscard]] std::vector<std::filesystem::path> files_of(const std::filesystem::path& input);

/// What `Case::file` holds for it.
[[nodiscard]] std::filesystem::path place_of(const std::filesystem::path& file);

[[nodiscard]] Case file_case(const std::filesystem::path& file, const ReadOptions& reading = {});

/// Tells namesakes apart by their folders, else by their suffixes, else by numbers.
void give_distinct_names(std::vector<Case>& cases);

inline constexpr const char* suite_names =
    "field, field-quarter, large, own-values, small, cg, several";

/// One of `suite_names`, with the real matrices taken from `folder`.
[[nodiscard]] Suite named_suite(std::string_view name, const std::filesystem::path& folder,
                                bool half_size = false);

/// Those of "field" or "field-quarter", from the cache `folder` or else from the default one.
[[nodiscard]] std::vector<Case> field_cases(const std::string& suite,
                                            const std::filesystem::path& folder);

/// The file under `folder` that holds the matrix `name`, compressed or not.
[[nodiscard]] std::filesystem::path find_matrix(const std::filesystem::path& folder,
                                                const std::string& name);

/// The block-diagonal matrix of `copies` times `block`.
[[nodiscard]] Csr<double> repeat_along_diagonal(const Csr<double>& block, std::int64_t copies);

}  // namespace bitspmv::bench

target_sources(bitspmv_core PRIVATE
  archives/archive.cpp
  archives/best_member.cpp
  assembly/assemble.cpp
  assembly/from_arrays.cpp
  assembly/from_columns.cpp
  binary/arrays.cpp
  harwell_boeing/fortran_format.cpp
  harwell_boeing/header.cpp
  harwell_boeing/read.cpp
  harwell_boeing/section.cpp
  matrix_market/parse_body.cpp
  matrix_market/parse_header.cpp
  matrix_market/read.cpp
  matrix_market/systems.cpp
  matrix_market/write.cpp
  messages.cpp
  numpy/npy.cpp
  numpy/npz.cpp
  numpy/read_zip.cpp
  numpy/sparse_formats.cpp
  numpy/write.cpp
  numpy/write_zip.cpp
  other_formats.cpp
  petsc/binary.cpp
  petsc/scalar_type.cpp
  read_matrix.cpp
  read_vector.cpp
  sources/crc32.cpp
  sources/gzip.cpp
  sources/input.cpp
  sources/output.cpp
  sources/replace.cpp
  sources/source.cpp
  text/cell_errors.cpp
  text/numbers.cpp
  text/plain_numbers.cpp
  text/text_reader.cpp
  triplets/triplets.cpp
  unpack.cpp)

# Both are optional: -DCMAKE_DISABLE_FIND_PACKAGE_<name>=ON leaves one out.
find_package(ZLIB GLOBAL)
if(ZLIB_FOUND)
  target_link_libraries(bitspmv_core PRIVATE ZLIB::ZLIB)
  target_compile_definitions(bitspmv_core PRIVATE BITSPMV_HAS_ZLIB)
else()
  message(STATUS "bitspmv: building without zlib, so without gzip files")
endif()

find_package(LibArchive 3.4 GLOBAL)
if(LibArchive_FOUND)
  target_link_libraries(bitspmv_core PRIVATE LibArchive::LibArchive)
  target_compile_definitions(bitspmv_core PRIVATE BITSPMV_HAS_LIBARCHIVE)
else()
  message(STATUS "bitspmv: building without libarchive, so without bzip2, xz, zstd, zip and tar")
endif()

target_sources(bitspmv_core PRIVATE
  archive.cpp
  assemble.cpp
  gzip.cpp
  header.cpp
  messages.cpp
  numbers.cpp
  other_formats.cpp
  output.cpp
  parse_body.cpp
  plain_numbers.cpp
  read.cpp
  source.cpp
  text_reader.cpp
  unpack.cpp
  write.cpp)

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

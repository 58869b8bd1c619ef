# The part of Install.cmake for the Fortran module: its library, its .mod files and its source.
set(fortran_modules_from_libdir bitspmv/fortran)
set(fortran_sources bitspmv/fortran)
file(RELATIVE_PATH fortran_sources_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_DATADIR}/${fortran_sources})
string(REGEX MATCH "^[0-9]+" fortran_major "${CMAKE_Fortran_COMPILER_VERSION}")
set(fortran_compiler "${CMAKE_Fortran_COMPILER_ID} ${fortran_major}")

set(installed_modules ${CMAKE_INSTALL_LIBDIR}/${fortran_modules_from_libdir})
target_include_directories(bitspmv_fortran INTERFACE $<INSTALL_INTERFACE:${installed_modules}>)
bitspmv_install_library(bitspmv_fortran fortran fortran)

# All of them, since some compilers read the modules that a module uses.
get_target_property(built_modules bitspmv_fortran Fortran_MODULE_DIRECTORY)
install(DIRECTORY ${built_modules}/ DESTINATION ${installed_modules} FILES_MATCHING PATTERN *.mod)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/fortran/
        DESTINATION ${CMAKE_INSTALL_DATADIR}/${fortran_sources} PATTERN CMakeLists.txt EXCLUDE)

foreach(file ImportFortran.cmake bitspmv-fortran.pc)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file}.in ${generated_dir}/${file} @ONLY)
endforeach()
install(FILES ${generated_dir}/ImportFortran.cmake DESTINATION ${package_dir})
install(FILES ${generated_dir}/bitspmv-fortran.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

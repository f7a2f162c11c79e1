# LAPACK is loaded at first use, so nothing links against it.
# apt-run: liblapack3
# apt: liblapack3

set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/saddle_sweep.c ${CMAKE_CURRENT_LIST_DIR}/arrays.c
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

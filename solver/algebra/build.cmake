# LAPACK is loaded at first use, so nothing links against it.
# apt-run: liblapack3
# apt: liblapack3

trunnion_kernels(arrays.c saddle_sweep.c)

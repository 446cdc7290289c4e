# The test driver and the programs that the lit tests of CUDA/ use.

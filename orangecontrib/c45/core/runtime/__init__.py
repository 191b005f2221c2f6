"""How kernels are compiled and run: the decorators, threads, progress and cancelling."""

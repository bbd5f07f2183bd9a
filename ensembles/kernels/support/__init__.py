"""What all kernels build on: compiling, vectors, random streams, and the stored form of a tree."""

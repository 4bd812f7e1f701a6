// Reads and writes nothing. Recorder::stop_uniform_inlining says what it is for.
#version 450

void main() {}

// A program that links heap.cpp has every `new` and `delete` counted.
#pragma once

namespace pleat::test::heap {

long long allocations();
/// Bytes that are in use, and the most that have been since `forgetPeak`.
long long bytes();
long long peakBytes();
void forgetPeak();

}  // namespace pleat::test::heap

#include "memory/heap.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace {

std::atomic<long long> allocationCount = 0;
std::atomic<long long> bytesInUse = 0;
std::atomic<long long> mostBytes = 0;

/// Lies just before each block.
struct Label {
  void* whole;
  long long size;
};

}  // namespace

void* operator new(std::size_t size, std::align_val_t wanted) {
  const std::size_t alignment = std::max(static_cast<std::size_t>(wanted), alignof(Label));
  std::size_t room = size + alignment;
  auto* whole = static_cast<Label*>(std::malloc(sizeof(Label) + room));
  if (whole == nullptr) throw std::bad_alloc();
  void* block = whole + 1;
  std::align(alignment, size, block, room);
  const auto bytes = static_cast<long long>(size);
  static_cast<Label*>(block)[-1] = {whole, bytes};
  ++allocationCount;
  mostBytes = std::max(mostBytes.load(), bytesInUse += bytes);
  return block;
}

void operator delete(void* block) noexcept {
  if (block == nullptr) return;
  const Label label = static_cast<Label*>(block)[-1];
  bytesInUse -= label.size;
  std::free(label.whole);
}

// The standard's other forms call these.
void* operator new(std::size_t size) { return operator new(size, std::align_val_t{16}); }
void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  operator delete(block);
}

namespace pleat::test::heap {

long long allocations() { return allocationCount; }
long long bytes() { return bytesInUse; }
long long peakBytes() { return mostBytes; }
void forgetPeak() { mostBytes = bytesInUse.load(); }

}  // namespace pleat::test::heap

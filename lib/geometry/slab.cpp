#include "geometry/slab.hpp"

#include <map>
#include <mutex>
#include <utility>

#include "core/large_memory.hpp"

namespace touchstone::geometry {

// A frame may end on any thread.
struct BlockStore::Spares {
  using BySize = std::multimap<std::size_t, LargeArray<std::byte>>;

  // If none is large enough, all are freed, so that they add nothing to the peak.
  BySize::node_type take(std::size_t bytes) {
    const std::lock_guard lock(mutex);
    if (const auto found = blocks.lower_bound(bytes); found != blocks.end()) {
      return blocks.extract(found);
    }
    blocks.clear();
    return blocks.extract(blocks.emplace(bytes, make_large_array<std::byte>(bytes)));
  }

  std::mutex mutex;
  BySize blocks;
};

BlockStore::Block BlockStore::take(std::size_t bytes) {
  struct Loan {
    ~Loan() {
      if (const std::shared_ptr<Spares> spares = lender.lock()) {
        const std::lock_guard lock(spares->mutex);
        spares->blocks.insert(std::move(block));
      }
    }

    std::weak_ptr<Spares> lender;
    Spares::BySize::node_type block;
  };

  if (!spares_) spares_ = std::make_shared<Spares>();
  const auto loan = std::make_shared<Loan>();
  loan->block = spares_->take(bytes);
  loan->lender = spares_;
  return {{loan, loan->block.mapped().get()}, loan->block.key()};
}

}  // namespace touchstone::geometry

#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "../core/dice.hpp"
#include "board/device.hpp"
#include "storage/error.hpp"

namespace patchbay::testing {

struct PowerCut {};

/// What a power cut leaves of the writes that were not synced.
enum class Loss : std::uint8_t { all, none, torn };

/// Partitions in memory, with one power supply.
class FakeDisk {
 public:
  class Partition : public board::Device {
   public:
    Partition(FakeDisk& disk, std::string content) : bytes(std::move(content)), disk_(disk) {}

    [[nodiscard]] std::uint64_t size_bytes() const override { return bytes.size(); }

    [[nodiscard]] std::string read(std::uint64_t position, std::size_t count) const override {
      if (position == unreadable_position) {
        throw storage::StorageError("Input/output error.");
      }
      return bytes.substr(position, count);
    }

    void write(std::uint64_t position, std::string_view data) override {
      if (!drops_writes) {
        unsynced_.emplace_back(position, read(position, data.size()));
        std::ranges::copy(data, bytes.begin() + static_cast<std::ptrdiff_t>(position));
      }
      disk_.step();
    }

    void sync() override {
      if (!ignores_syncs) {
        unsynced_.clear();
      }
      disk_.step();
    }

    std::string bytes;
    std::optional<std::uint64_t> unreadable_position;
    bool drops_writes = false;
    bool ignores_syncs = false;

   private:
    friend FakeDisk;

    struct Overwritten {
      std::size_t position;
      std::string bytes;
    };

    FakeDisk& disk_;
    std::vector<Overwritten> unsynced_;
  };

  std::shared_ptr<Partition> add(std::string content) {
    return partitions_.emplace_back(std::make_shared<Partition>(*this, std::move(content)));
  }

  /// The write or the sync with this number, from 1, throws `PowerCut` when it has been done.
  void cut_at(int step) { steps_left_ = step; }

  /// Torn, each sector is as it was, as it was to be, or garbage.
  void lose_unsynced(Loss loss, unsigned seed) {
    constexpr std::size_t sector_bytes = 512;
    Dice dice(seed + 1);
    for (const auto& partition : partitions_) {
      for (const auto& [position, old] : partition->unsynced_ | std::views::reverse) {
        for (std::size_t start = 0; loss != Loss::none && start < old.size();
             start += sector_bytes) {
          std::string sector = old.substr(start, sector_bytes);
          const auto fate = loss == Loss::torn ? dice.below(5) : 0;
          if (fate == 4) {
            sector = dice.bytes(sector.size());
          }
          if (fate % 2 == 0) {
            partition->bytes.replace(position + start, sector.size(), sector);
          }
        }
      }
      partition->unsynced_.clear();
    }
  }

 private:
  void step() {
    if (--steps_left_ == 0) {
      throw PowerCut();
    }
  }

  std::vector<std::shared_ptr<Partition>> partitions_;
  int steps_left_ = std::numeric_limits<int>::max();
};

}  // namespace patchbay::testing

#include <catch2/catch_test_macros.hpp>
#include <format>
#include <set>

#include "board/fake_board.hpp"

namespace patchbay::board {
namespace {

using testing::FakeBoard;
using testing::Loss;
using Versions = std::set<std::string>;

/// An update that is confirmed, one that is replaced before it ever runs, one that gives up, and
/// one that uses up its tries. Before each step, `allowed` is what may start after a cut in it.
void live(FakeBoard& board, Versions& allowed) {
  const auto boots = [&](std::string_view version) {
    const std::string started = board.boot();  // Outside the assertion, which would catch a cut.
    REQUIRE(started == version);
  };
  allowed = {"1", "2"};
  board.install(board.firmware.updates.at("2"));
  boots("2");
  board.slots().confirm();

  allowed = {"2", "3"};
  board.install(board.firmware.updates.at("3"));
  allowed = {"2", "3", "4"};
  board.install(board.firmware.updates.at("4"));
  allowed = {"2", "4"};
  boots("4");
  board.slots().fall_back();
  allowed = {"2"};
  boots("2");

  allowed = {"2", "3"};
  board.install(board.firmware.updates.at("3"));
  boots("3");
  boots("3");
  allowed = {"2"};
  boots("2");
}

struct Findings {
  int steps = 0;
  Versions started;
  std::vector<std::string> faults;
};

/// Cuts the power at each write and each sync in turn. `spoil` gets each new board first.
Findings cut_everywhere(Loss loss, unsigned seed, void (*spoil)(FakeBoard&) = [](FakeBoard&) {}) {
  for (Findings findings;; ++findings.steps) {
    FakeBoard board;
    spoil(board);
    board.disk.cut_at(findings.steps + 1);
    Versions allowed;
    try {
      live(board, allowed);
      return findings;
    } catch (const testing::PowerCut&) {
      board.disk.lose_unsynced(loss, (seed * 1000) + findings.steps);
    }
    // Enough starts for a trial to run out, so that the slot behind it is looked at too.
    for (int start = 0; start < 3; ++start) {
      const std::string version = *findings.started.insert(board.boot()).first;
      if (!allowed.contains(version)) {
        findings.faults.push_back(std::format("step {}: \"{}\"", findings.steps + 1, version));
      }
    }
  }
}

TEST_CASE("After a power cut at any write, one whole slot boots, and never a retired one") {
  for (const auto& [loss, seed] : {std::pair{Loss::all, 0U},
                                   {Loss::none, 0U},
                                   {Loss::torn, 1U},
                                   {Loss::torn, 2U},
                                   {Loss::torn, 3U}}) {
    const Findings findings = cut_everywhere(loss, seed);
    CHECK(findings.faults == std::vector<std::string>());
    CHECK(findings.started == Versions{"1", "2", "3", "4"});
    CHECK(findings.steps > 60);
  }
}

TEST_CASE("The fake disk shows up a missing sync") {
  const auto of_slot = [](FakeBoard& board) { board.parts["B"].back()->ignores_syncs = true; };
  const auto of_state = [](FakeBoard& board) { board.state->ignores_syncs = true; };
  CHECK_FALSE(cut_everywhere(Loss::all, 0, of_slot).faults.empty());
  CHECK_FALSE(cut_everywhere(Loss::all, 0, of_state).faults.empty());
}

}  // namespace
}  // namespace patchbay::board

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "board/fake_board.hpp"

namespace patchbay::board {
namespace {

using Catch::Matchers::ContainsSubstring;
using testing::FakeBoard;
using testing::make_update;

TEST_CASE_METHOD(FakeBoard, "An update that does not suit is refused before anything is written") {
  const testing::Contents& fitting = firmware.contents.at("2");
  disk.cut_at(1);
  CHECK_THROWS_WITH(install(make_update("fake", {"2", 2}, fitting, {SigningKey::generate()})),
                    ContainsSubstring("no key that is trusted"));
  CHECK_THROWS_WITH(install(make_update("other", {"2", 2}, fitting, {firmware.key})),
                    ContainsSubstring("for the board other"));
  CHECK_THROWS_WITH(install(make_update("fake", {"2", 0}, fitting, {firmware.key})),
                    ContainsSubstring("security counter is 0"));
  const testing::Contents large{"kernel", std::string(4000, 'r')};
  CHECK_THROWS_WITH(install(make_update("fake", {"2", 2}, large, {firmware.key})),
                    ContainsSubstring("root is too large"));
}

TEST_CASE_METHOD(FakeBoard, "The security counter rises only with the confirmation") {
  install(firmware.updates.at("3"));
  REQUIRE(boot() == "3");
  CHECK_THROWS_WITH(install(firmware.updates.at("4")), ContainsSubstring("on trial"));
  slots().fall_back();
  REQUIRE(boot() == "1");

  install(firmware.updates.at("2"));
  REQUIRE(boot() == "2");
  slots().confirm();
  CHECK_THROWS_WITH(install(firmware.updates.at("1")), ContainsSubstring("security counter"));
}

TEST_CASE_METHOD(FakeBoard, "A card that does not keep a write gets no trial") {
  SECTION("in the slot") {
    parts["B"].back()->drops_writes = true;
    CHECK_THROWS_WITH(install(firmware.updates.at("2")), ContainsSubstring("does not read back"));
  }
  SECTION("in the state") {
    state->drops_writes = true;
    CHECK_THROWS_WITH(install(firmware.updates.at("2")), ContainsSubstring("does not keep"));
  }
  CHECK(boot() == "1");
}

TEST_CASE_METHOD(FakeBoard, "The decay of either copy of the state revives no retired slot") {
  install(firmware.updates.at("2"));
  REQUIRE(boot() == "2");
  slots().confirm();
  for (const std::size_t position : {std::uint64_t{0}, second_copy_position}) {
    state->bytes[position] ^= 1;
    CHECK(boot() == "2");
    CHECK_FALSE(variables().contains("BOOT_TRIAL"));
    state->bytes[position] ^= 1;

    state->unreadable_position = position;
    const BootState read = slots().read();
    CHECK(read[Slot::b].release == Release{"2", 2});
    state->unreadable_position.reset();
  }
}

TEST_CASE_METHOD(FakeBoard, "A slot on trial does not give up when no other could boot") {
  Variables alone = variables();
  alone["BOOT_TRIAL"] = "A";
  write_environment(*state, alone);
  slots().fall_back();
  CHECK(boot() == "1");
}

TEST_CASE_METHOD(FakeBoard, "The newer copy counts, also when its counter has wrapped") {
  for (int round = 0; round < 300; ++round) {
    const Variables next{{"ROUND", std::to_string(round)}};
    disk.cut_at(2);  // Between the two copies.
    CHECK_THROWS_AS(write_environment(*state, next), testing::PowerCut);
    REQUIRE(variables() == next);
  }
}

}  // namespace
}  // namespace patchbay::board

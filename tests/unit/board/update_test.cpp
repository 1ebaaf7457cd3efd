#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "board/update_properties.hpp"

namespace patchbay::board {
namespace {

using testing::Contents;
using testing::make_content;
using testing::make_update;
using testing::unpack;

const SigningKey ours = SigningKey::generate();
const SigningKey theirs = SigningKey::generate();

Manifest small_manifest() {
  const Part part{.size_bytes = chunk_bytes + 1, .chunks{{.packed_bytes = 9}, {.packed_bytes = 7}}};
  return {"fake", {"1.2+g3", 4}, {part, part}};
}

TEST_CASE("An update unpacks whole, whatever the size of its parts and of its pieces") {
  const std::size_t size = GENERATE(1U, chunk_bytes - 1, chunk_bytes, (2 * chunk_bytes) + 1);
  const Contents contents{make_content(size, 1), make_content(900, 2)};
  const std::string update = make_update("fake", {"1"}, contents, {ours});
  for (const testing::Cuts cuts : testing::all_cuts) {
    CHECK(unpack(update, ours.public_key(), cuts) == contents);
  }
}

TEST_CASE("Any one of its signers vouches for an update, so that keys can rotate") {
  const std::string update = make_update("fake", {"1"}, {"kernel", "root"}, {theirs, ours});
  CHECK(unpack(update, ours.public_key()));
  CHECK(unpack(update, theirs.public_key()));
  CHECK_FALSE(unpack(update, SigningKey::generate().public_key()));
}

TEST_CASE("Every changed, missing or extra byte is refused, in a stranger's signature too") {
  const std::string update =
      make_update("fake", {"1"}, {make_content(80, 1), make_content(60, 2)}, {ours, theirs});
  REQUIRE(unpack(update, ours.public_key()));
  std::vector<std::size_t> accepted;
  for (std::size_t index = 0; index < update.size(); ++index) {
    std::string changed = update;
    changed[index] = static_cast<char>(changed[index] ^ (1 << (index % 8)));
    for (const std::string& spoiled :
         {changed, update.substr(0, index), std::string(update).erase(index, 1),
          std::string(update).insert(index + 1, 1, '\0')}) {
      if (unpack(spoiled, ours.public_key())) {
        accepted.push_back(index);
      }
    }
  }
  CHECK(accepted == std::vector<std::size_t>());
}

TEST_CASE("A manifest whose sizes would leave bytes unsigned, or overflow, is refused") {
  REQUIRE(decode_manifest(encode(small_manifest())) == small_manifest());
  for (const std::uint64_t size :
       {std::uint64_t{0}, std::uint64_t{chunk_bytes}, std::uint64_t{(2 * chunk_bytes) + 1},
        (std::uint64_t{1} << 32) + chunk_bytes + 1, UINT64_MAX}) {
    Manifest manifest = small_manifest();
    manifest.parts.back().size_bytes = size;
    CHECK_FALSE(decode_manifest(encode(manifest)));
  }
  for (const std::uint32_t packed_bytes : {0U, UINT32_MAX}) {
    Manifest manifest = small_manifest();
    manifest.parts.front().chunks.back().packed_bytes = packed_bytes;
    CHECK_FALSE(decode_manifest(encode(manifest)));
  }
}

TEST_CASE("A version that could forge a boot variable is refused") {
  for (const char* version : {"", "1 99", "1\nBOOT_A_LEFT=1", "1\\"}) {
    Manifest manifest = small_manifest();
    manifest.release.version = version;
    CHECK_FALSE(decode_manifest(encode(manifest)));
  }
}

TEST_CASE("Mutated manifests keep their properties") {
  const std::string update = make_update("fake", {"1", 7}, {"kernel", "root"}, {ours});
  std::string_view sizes = std::string_view(update).substr(8);
  const std::size_t manifest_bytes = storage::take_u32(sizes);
  const std::string seed =
      update.substr(update_header_bytes + public_key_bytes).erase(manifest_bytes, signature_bytes);
  testing::Dice dice;
  for (int round = 0; round < 2000; ++round) {
    const std::string bytes = dice.damage(seed);
    CHECK_NOTHROW(testing::check_manifest(bytes.substr(0, manifest_bytes)));
    CHECK_NOTHROW(testing::check_update(bytes));
  }
}

}  // namespace
}  // namespace patchbay::board

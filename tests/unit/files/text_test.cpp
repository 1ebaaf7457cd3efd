#include <utf8.h>

#include <catch2/catch_test_macros.hpp>

#include "files/media_type.hpp"
#include "text_properties.hpp"

namespace patchbay::files {
namespace {

std::string as_utf16(std::string_view text, bool is_big_endian) {
  std::string bytes;
  for (const char16_t unit : utf8::utf8to16("\uFEFF" + std::string(text))) {
    bytes += static_cast<char>(is_big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(is_big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_CASE("Text reads the same however it was saved, and wherever its pages end") {
  testing::Dice dice;
  for (int round = 0; round < 100; ++round) {
    const std::string saved = dice.join(40, {"a", "ж", "語", "😀", "\r\n", "\t"});
    std::string text = saved;
    std::erase(text, '\r');
    CAPTURE(text);
    for (const std::string& file :
         {text, saved, "\uFEFF" + saved, as_utf16(saved, false), as_utf16(saved, true)}) {
      CHECK(holds_text("text/plain", file));
      CHECK(testing::read_in_pages(file, 12 + (2 * dice.below(10))) == text);
      CHECK_NOTHROW(testing::check_text(dice.damage(file)));
    }
  }
}

TEST_CASE("Text in a code page is refused, and not garbled") {
  CHECK_FALSE(testing::read_in_pages("caf\xE9;1\r\n", 64));
  CHECK_FALSE(testing::read_in_pages("\xC0\xEA\xF2;1", 64));
  CHECK_FALSE(testing::read_in_pages("\xA3 100", 64));
  CHECK_FALSE(testing::read_in_pages('\xFF' + std::string(100, '\x91'), 64));
}

TEST_CASE("A page that is asked for inside a character starts with the next") {
  CHECK(decode_page("", {std::string_view("語語").substr(1), false}).value().text == "語");
}

TEST_CASE("A name is kept in any script, and loses only what is unsafe") {
  CHECK(clean_name("акт №1.pdf") == "акт №1.pdf");
  CHECK(clean_name(" a\r\nb.txt") == "a  b.txt");
  CHECK(clean_name("a" + utf8::utf32to8(std::u32string(1, 0x202e)) + "fdp.exe") == "afdp.exe");
  for (const char* const given : {"", " ", "..", "../a", "a/b", "..\\a"}) {
    CHECK_FALSE(clean_name(given));
  }
}

TEST_CASE("A long name keeps its extension and its number") {
  std::string stem;
  while (stem.size() < 600) {
    stem += "語";
  }
  CHECK(clean_name(stem + ".docx").value().ends_with("語.docx"));
  CHECK(numbered_name(stem + ".docx", 12).ends_with("語 (12).docx"));
  CHECK(numbered_name(".profile", 2) == ".profile (2)");
  testing::Dice dice;
  for (int round = 0; round < 200; ++round) {
    CHECK_NOTHROW(testing::check_name(dice.damage(dice.join(4, {stem, ".", ".pdf", " ", "a"}))));
  }
}

TEST_CASE("A file's type fits in a header, and an image's bytes outvote it") {
  CHECK(media_type("image/png", "\xFF\xD8\xFF") == "image/jpeg");
  CHECK(media_type("image/png", "no image") == "application/octet-stream");
  CHECK(media_type("text/plain", "GIF89a is old") == "text/plain");
  CHECK(media_type("image/png\r\nSet-Cookie:a", "") == "application/octet-stream");
  CHECK_FALSE(is_inert("image/svg+xml"));
  CHECK_FALSE(is_inert("text/html"));
}

TEST_CASE("A known extension outvotes the stated type, and only text counts as text") {
  CHECK(type_by_name("Sales.CSV", "application/vnd.ms-excel") == "text/csv");
  CHECK(type_by_name("a.unheard", "a/b") == "a/b");
  CHECK_FALSE(holds_text("application/pdf", "%PDF-1.7\n"));
  CHECK_FALSE(holds_text("text/csv", "PK\x03\x04"));
}

}  // namespace
}  // namespace patchbay::files

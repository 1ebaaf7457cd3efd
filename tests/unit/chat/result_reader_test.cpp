#include <catch2/catch_test_macros.hpp>

#include "../core/failure.hpp"
#include "core/crypto.hpp"
#include "result_properties.hpp"

namespace patchbay::chat {
namespace {

using testing::Cuts;
using testing::ResultReading;

std::string content(std::string_view blocks) {
  return std::format(R"({{"content":[{}]}})", blocks);
}

TEST_CASE_METHOD(ResultReading, "Data becomes a file, whatever its length and its block's order") {
  testing::Dice dice;
  for (const std::size_t size : {0, 1, 2, 3, 47, 48, 49, 200'000}) {
    const std::string bytes = dice.bytes(size);
    std::string data = to_base64(bytes);
    if (dice.one_in(2)) {
      std::erase(data, '=');
    }
    data.insert(data.size() / 2, R"(\r\n)");
    const auto [output, files] = read(
        content(std::format(R"({{"data":"{}","mimeType":"Audio/WAV; x=1","type":"audio"}})", data)),
        Cuts::scattered);
    CHECK(files == std::vector{bytes});
    CHECK(output.value().blocks.at(0).file.value().mime_type == "audio/wav");
    CHECK(text_for_model(*output).size() < 100);
  }
}

TEST_CASE_METHOD(ResultReading, "Data that is not base64 is named, and gives no shortened file") {
  for (const std::string_view data : {"AAAA-AAA", "AAAA!AAA", "AAAAA", "AA==AAAA"}) {
    CAPTURE(data);
    const auto output =
        read(content(std::format(R"({{"type":"image","data":"{}"}})", data)), Cuts::everywhere)
            .output;
    CHECK_FALSE(output.value().blocks.at(0).file);
    CHECK(text_for_model(*output).contains("not valid base64"));
  }
}

TEST_CASE_METHOD(ResultReading, "Text past the limit is cut between characters, and kept whole") {
  std::string text;
  while (text.size() <= limits::result_text_bytes) {
    text += "語";
  }
  const std::string block = std::format(R"({{"type":"text","text":"{}"}})", text);
  const auto [output, files] =
      read(content(block + R"(,{"type":"text","text":"end"})"), Cuts::scattered);
  CHECK(files == std::vector<std::string>{text + "\nend"});
  CHECK(output.value().blocks.at(0).text.ends_with("語…"));
  CHECK(text_for_model(*output).contains("The text is cut here"));
}

TEST_CASE_METHOD(ResultReading, "A list with a block for each item gives one file") {
  std::string blocks;
  std::string text;
  for (int item = 0; item < 3000; ++item) {
    blocks += std::format(R"({}{{"text":"Item {}","type":"text"}})", item == 0 ? "" : ",", item);
    text += std::format("{}Item {}", item == 0 ? "" : "\n", item);
  }
  auto [output, files] = read(content(blocks), Cuts::scattered);
  std::erase(files, "");
  CHECK(files == std::vector{text});
  CHECK(output.value().blocks.size() == limits::result_blocks);
}

TEST_CASE_METHOD(ResultReading, "Only a block's own members count, and its resource's") {
  const auto output =
      read(content(R"({"type":"resource","_meta":{"text":"no","resource":{"uri":"no"}},
      "resource":{"icons":[{"name":"no"}],"uri":"a:b","text":"yes"},"name":"n"},[{"text":"no"}],
      {"type":"hologram"})"),
           Cuts::everywhere)
          .output;
  CHECK(text_for_model(output.value()) ==
        "[Resource: n, a:b]\nyes\n[Content of the unsupported type \"hologram\"]");
}

TEST_CASE_METHOD(ResultReading,
                 "Structured content reaches the model, unless the text says the same") {
  const auto told = [&](std::string_view text, std::string_view structure) {
    const std::string result =
        std::format(R"({{"structuredContent":{},"content":[{{"type":"text","text":{}}}]}})",
                    structure, json_quote(text));
    return text_for_model(read(result, Cuts::scattered).output.value());
  };
  CHECK(told("One row", R"({"n":12345678901234567890123})") ==
        "One row\n{\"n\":12345678901234567890123}");
  CHECK(told(R"({ "n": 1 })", R"({"n":1})") == R"({ "n": 1 })");
  CHECK(told("words", R"({"result":"words"})") == "words");
}

TEST_CASE_METHOD(ResultReading, "A result of endless blocks fails at the limit") {
  std::string blocks = "{},{}";
  for (std::size_t count = 0; count < limits::result_blocks; ++count) {
    blocks += ",{}";
  }
  CHECK(testing::fails_as(read(content(blocks), Cuts::none).output, Fault::too_large, "blocks"));
}

TEST_CASE_METHOD(ResultReading, "A damaged result is refused, or read the same in any pieces") {
  testing::Dice dice;
  const std::string sound = content(
      R"({"type":"text","text":"é\n\ud83d\ude00\ud800"},"bare",{"resource":{"uri":"a:b","blob":"AQID"}})");
  for (int round = 0; round < 150; ++round) {
    const std::string result = dice.damage(sound);
    CAPTURE(result);
    CHECK_NOTHROW(check(result));
  }
}

}  // namespace
}  // namespace patchbay::chat

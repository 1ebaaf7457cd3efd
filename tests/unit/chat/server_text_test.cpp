#include <catch2/catch_test_macros.hpp>

#include "server_text_properties.hpp"

namespace patchbay::chat {
namespace {

using testing::check_mask;
using testing::grant_key;

JobSign sign_in(std::string text) {
  return read_job_sign({.blocks{{.type = "text", .text = std::move(text)}}});
}

TEST_CASE("Keys, addresses and folders are masked as JSON spells them, and nothing else is") {
  CHECK(check_mask(std::format("GET http://a:1/files/v1/a.txt?token={}!", grant_key)) ==
        "GET patchbay://files/a.txt?token=[hidden]!");
  CHECK(check_mask(R"("http:\/\/a:1\/files\/v1")") == R"("patchbay://files")");
  CHECK(check_mask("Read /run/files/x/a.txt") == "Read a.txt");
  CHECK(check_mask(grant_key.substr(0, 30)) == "[hidden]");
  CHECK(check_mask("osm_pbf_file at http://b/files/v1/") == "osm_pbf_file at http://b/files/v1/");
}

TEST_CASE("Any text is masked the same in any pieces, and is safe to search for signs") {
  testing::Dice dice;
  for (int round = 0; round < 200; ++round) {
    const std::string text =
        dice.damage(dice.join(8, {grant_key, "pbf_", "http://a:1/files/v1", "/run/files/x/", "job ",
                                  "id", "7", R"({"job":1})"}));
    CAPTURE(text);
    CHECK_NOTHROW(check_mask(text));
    CHECK_NOTHROW(testing::check_signs(text));
  }
}

TEST_CASE("A job is known by its id, in JSON or in a short sentence") {
  CHECK(sign_in(R"({"status":"queued","job_id":17})").id == "17");
  CHECK(sign_in(R"({"data":{"jobId":"aB"}})").id == "aB");
  CHECK(sign_in("Started job #17.").id == "17");
  CHECK(sign_in("The job is running. Job ID: aB-12, ask again soon").id == "aB-12");
  CHECK(sign_in("Good job, 3 files are done").id.empty());
  CHECK(sign_in("Wrote job_2024.csv").id.empty());
  CHECK(sign_in(R"({"job":"engineer"})").id.empty());
  CHECK_FALSE(sign_in(R"({"job_id":"a","steps":[{"status":"done"}],"status":"running"})").is_over);
  CHECK(sign_in(R"({"status":"ok","job":{"id":3,"state":"succeeded"}})").is_over);
  CHECK(sign_in(R"({"job_id":null})").id.empty());
  CHECK(sign_in(R"({"job_id":17,"status":"Completed"})").is_over);
  CHECK_FALSE(sign_in(R"({"job_id":17,"status":"ok"})").is_over);
}

TEST_CASE("A poll names its job, and a small number elsewhere is no poll") {
  CHECK(names_job(files::short_arguments(R"({"job_id":"1"})"), "1"));
  CHECK(names_job(files::short_arguments(R"({"id":"job-17"})"), "17"));
  CHECK(names_job(files::short_arguments(R"({"ticket":"a1b2c3"})"), "a1b2c3"));
  CHECK_FALSE(names_job(files::short_arguments(R"({"page":1})"), "1"));
  CHECK_FALSE(names_job(files::short_arguments(R"({"job_id":""})"), ""));
}

}  // namespace
}  // namespace patchbay::chat

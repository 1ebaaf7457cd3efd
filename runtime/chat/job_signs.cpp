#include "chat/job_signs.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <cctype>

#include <boost/algorithm/string/predicate.hpp>
#include "core/limits.hpp"

namespace patchbay::chat {
namespace {

using Words = std::initializer_list<std::string_view>;

/// The last key of a parameter, so that "job.ID" is "id", and "job_id" and "jobId" are "jobid".
std::string plain_key(std::string_view parameter) {
  std::string key(parameter.substr(parameter.rfind('.') + 1));
  std::erase_if(key, [](char c) { return c == '_' || c == '-'; });
  return boost::algorithm::to_lower_copy(key);
}

bool is_digit(unsigned char c) {
  return std::isdigit(c) != 0;
}

/// A small number, such as 1, is often the value of something else.
bool is_telling(std::string_view id) {
  constexpr std::size_t telling_digits = 6;
  return id.size() >= telling_digits || !std::ranges::all_of(id, is_digit);
}

/// With its dot. Empty at the top.
std::string_view parent_of(std::string_view parameter) {
  return parameter.substr(0, parameter.rfind('.') + 1);
}

bool is_id(const files::Argument& member) {
  const std::string key = plain_key(member.parameter);
  const bool has_its_key = std::ranges::contains(Words{"jobid", "jobnumber", "taskid"}, key) ||
                           member.parameter == "job.id" || member.parameter == "task.id" ||
                           (key == "job" && std::ranges::any_of(member.value, is_digit));
  return has_its_key && std::ranges::count(member.parameter, '.') <= 1 &&
         !std::ranges::contains(Words{"null", "true", "false"}, member.json);
}

void read_json(std::string_view json, JobSign& sign) {
  const std::vector<files::Argument> members = files::short_arguments(json);
  const auto id = std::ranges::find_if(members, is_id);
  if (id != members.end() && sign.id.empty()) {
    sign.id = id->value;
  }
  // Only the status beside the id is the job's. Its steps may have their own.
  const std::string_view parent = id == members.end() ? "" : parent_of(id->parameter);
  const auto status = std::ranges::find_if(members, [&](const files::Argument& member) {
    return std::ranges::contains(Words{"status", "state"}, plain_key(member.parameter)) &&
           parent_of(member.parameter) == parent;
  });
  if (status != members.end() && !std::exchange(sign.has_status, true)) {
    sign.is_over = std::ranges::contains(Words{"done", "complete", "completed", "finished",
                                               "succeeded", "failed", "cancelled", "canceled"},
                                         boost::algorithm::to_lower_copy(status->value));
  }
}

bool is_extension(std::string_view text) {
  return text.size() > 1 && text[0] == '.' &&
         std::isalnum(static_cast<unsigned char>(text[1])) != 0;
}

/// The 17 in "job 17", "Job ID: 17", "job number 17" or "job #17".
std::string id_in_prose(std::string_view text) {
  const std::string lower = boost::algorithm::to_lower_copy(std::string(text));
  for (std::size_t at = lower.find("job"); at != std::string::npos;
       at = lower.find("job", at + 1)) {
    std::size_t first = at + std::string_view("job").size();
    for (const std::string_view filler : {"id", "number", "is ", ""}) {
      first = std::min(lower.find_first_not_of(" _-:=#*`'\"", first), lower.size());
      first += std::string_view(lower).substr(first).starts_with(filler) ? filler.size() : 0;
    }
    const std::size_t end =
        lower.find_first_not_of("0123456789abcdefghijklmnopqrstuvwxyz_-", first);
    if (const auto id = text.substr(first, std::min(end - first, limits::file_name_bytes));
        std::ranges::any_of(id, is_digit) && !is_extension(text.substr(first + id.size()))) {
      return std::string(id);
    }
  }
  return {};
}

}  // namespace

JobSign read_job_sign(const ToolOutput& output) {
  JobSign sign;
  read_json(output.structured, sign);
  for (const Block& block : output.blocks) {
    if (block.type == "text" && block.text.starts_with('{')) {
      read_json(block.text, sign);
    } else if (block.type == "text" && block.text.size() <= limits::kib && sign.id.empty()) {
      sign.id = id_in_prose(block.text);
    }
  }
  return sign;
}

bool names_job(std::span<const files::Argument> arguments, std::string_view id) {
  return !id.empty() && std::ranges::any_of(arguments, [id](const files::Argument& argument) {
    const std::string key = plain_key(argument.parameter);
    const bool is_for_job =
        key.contains("job") || key.contains("task") || key == "id" || key == "number";
    const bool is_prefixed =
        std::ranges::contains(Words{"job-", "job_"}, argument.value.substr(0, 4));
    return (argument.value == id || (is_prefixed && argument.value.substr(4) == id)) &&
           (is_for_job || is_telling(id));
  });
}

bool ends_job(const JobSign& sign, std::string_view id, std::string_view call) {
  const auto is_in_call = [call](std::string_view word) {
    return boost::algorithm::icontains(call, word);
  };
  const bool is_poll =
      is_telling(id) || std::ranges::any_of(Words{"job", "task", "status"}, is_in_call);
  return sign.is_over && (sign.id.empty() ? is_poll : sign.id == id);
}

}  // namespace patchbay::chat

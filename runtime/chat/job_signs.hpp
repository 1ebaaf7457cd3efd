#pragma once

#include <span>
#include <string>
#include <string_view>

#include "chat/tool_output.hpp"
#include "files/arguments.hpp"

/// MCP has no word for a job that the model itself polls, so it is known by how servers write it.
namespace patchbay::chat {

struct JobSign {
  std::string id;  ///< Empty if the result names none.
  bool has_status = false;
  bool is_over = false;  ///< That status is a final one.
};

JobSign read_job_sign(const ToolOutput& output);

/// Whether a call with these arguments asks after the job `id`.
bool names_job(std::span<const files::Argument> arguments, std::string_view id);

}  // namespace patchbay::chat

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

/// Whether the answer to such a call says that this job is over. A call may have a small number
/// among its arguments by chance, so `call`, its tool and its arguments, must then speak of a job.
bool ends_job(const JobSign& sign, std::string_view id, std::string_view call);

}  // namespace patchbay::chat

#include "mcp/request.hpp"

#include "core/json_text.hpp"
#include "core/text.hpp"
#include "net/http_head.hpp"

namespace patchbay::mcp {
namespace {

void append_members(std::string& object, std::string_view members) {
  if (!members.empty()) {
    object.append(object.back() == '{' ? "" : ",").append(members);
  }
}

std::string modern_members(std::string_view capabilities) {
  return std::format(R"("{}":"{}","{}":{},"{}":{})", meta::protocol_version, name_of(modern),
                     meta::client_capabilities, capabilities, meta::client_info, implementation);
}

void append_meta(std::string& params, const Call& call, std::uint64_t id, Revision revision) {
  static const std::string plain_members = modern_members("{}");
  static const std::string task_members =
      modern_members(std::format(R"({{"extensions":{{"{}":{{}}}}}})", tasks_extension));
  append_member(params, R"("_meta")", "{");
  append_members(params, call.meta);
  if (revision == modern) {
    append_members(params, call.takes_tasks ? task_members : plain_members);
  }
  if (call.wants_progress) {
    append_key(params, R"("progressToken")");
    append_number(params, id);
  }
  params += '}';
}

}  // namespace

Request make_request(const Call& call, std::uint64_t id, Revision revision) {
  Request request{.id = id};
  std::string text;
  text.reserve(512);
  text += R"({"jsonrpc":"2.0","id":)";
  append_number(text, id);
  text.append(R"(,"method":")").append(call.method).append(R"(","params":{)").append(call.params);
  if (revision == modern || call.wants_progress || !call.meta.empty()) {
    append_meta(text, call, id, revision);
  }
  if (revision == modern) {
    request.headers.reserve(128);
    net::append_header(request.headers, "MCP-Protocol-Version", name_of(modern));
    net::append_header(request.headers, "Mcp-Method", call.method);
    request.headers += call.headers;
  }
  if (call.arguments == nullptr) {
    request.body = Payload(std::move(text) + "}}");
  } else {
    append_key(text, R"("arguments")");
    request.body =
        Payload(std::move(text), *call.arguments, call.arguments->size() == 0 ? "{}}}" : "}}");
  }
  return request;
}

}  // namespace patchbay::mcp

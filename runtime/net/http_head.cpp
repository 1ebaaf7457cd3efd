#include "net/http_head.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace patchbay::net {

std::optional<std::string_view> HttpHead::find(std::string_view name) const {
  const std::string_view text = text_;
  for (const Field& field : fields_) {
    if (field.name_bytes == name.size() &&
        equals_ignoring_case(text.substr(field.offset, field.name_bytes), name)) {
      return text.substr(field.offset + field.name_bytes, field.value_bytes);
    }
  }
  return std::nullopt;
}

std::string_view HttpHead::path() const {
  return std::string_view(target).substr(0, target.find('?'));
}

bool HttpHead::has_type(std::string_view type) const {
  const std::string_view value = (*this)["Content-Type"];
  const std::string_view rest = value.substr(std::min(type.size(), value.size()));
  return equals_ignoring_case(value.substr(0, type.size()), type) &&
         (rest.empty() || rest.starts_with(';') || rest.starts_with(' '));
}

std::string_view HttpHead::bearer_token() const {
  constexpr std::string_view scheme = "Bearer ";
  const std::string_view value = (*this)["Authorization"];
  return equals_ignoring_case(value.substr(0, scheme.size()), scheme) ? value.substr(scheme.size())
                                                                      : std::string_view();
}

void HttpHead::add(std::string_view name, std::string_view value) {
  fields_.push_back({.offset = static_cast<std::uint32_t>(text_.size()),
                     .name_bytes = static_cast<std::uint32_t>(name.size()),
                     .value_bytes = static_cast<std::uint32_t>(value.size())});
  text_.append(name).append(value);
}

void HttpHead::clear() {
  method.clear();
  target.clear();
  status = 0;
  is_http_1_0 = false;
  keep_alive = false;
  content_length.reset();
  text_.clear();
  fields_.clear();
}

bool is_header_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) {
    return c > ' ' && c < 0x7f && !std::string_view(R"x("(),/:;<=>?@[\]{})x").contains(c);
  });
}

bool is_header_value(std::string_view value) {
  return std::ranges::none_of(value, [](unsigned char c) { return c < ' ' || c == 0x7f; });
}

void append_header(std::string& lines, std::string_view name, std::string_view value) {
  lines.append(name).append(": ").append(value).append("\r\n");
}

unsigned status_for(Fault fault) {
  switch (fault) {
    case Fault::invalid:
      return 400;
    case Fault::unauthorized:
      return 401;
    case Fault::forbidden:
      return 403;
    case Fault::not_found:
      return 404;
    case Fault::conflict:
    case Fault::cancelled:
      return 409;
    case Fault::too_large:
      return 413;
    case Fault::throttled:
      return 429;
    case Fault::internal:
      return 500;
    case Fault::unreachable:
    case Fault::upstream:
      return 502;
    case Fault::overloaded:
      return 503;
    case Fault::timeout:
      return 504;
    case Fault::no_space:
      return 507;
  }
  std::unreachable();
}

}  // namespace patchbay::net

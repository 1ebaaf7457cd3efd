#pragma once

#include <boost/describe/enum_from_string.hpp>
#include <boost/describe/enum_to_string.hpp>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "storage/error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace patchbay::storage {

/// Bytes that are not text.
struct Blob {
  std::string_view bytes;
};

/// An enum that is stored under the names of its values.
template <class T>
concept NamedEnum = boost::describe::has_describe_enumerators<T>::value;

/// The current row of a query. Each `read` takes the next columns, from left to right.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  template <class... Values>
  void read(Values&... values) {
    (read_one(values), ...);
  }

  template <class Value>
  Value take() {
    Value value{};
    read_one(value);
    return value;
  }

 private:
  void read_one(std::int64_t& value);
  void read_one(std::string& value);

  template <std::integral Number>
  void read_one(Number& value) {
    value = static_cast<Number>(take<std::int64_t>());
  }

  template <class Count, class Period>
  void read_one(std::chrono::duration<Count, Period>& value) {
    value = std::chrono::duration<Count, Period>(take<Count>());
  }

  template <NamedEnum Enum>
  void read_one(Enum& value) {
    if (!boost::describe::enum_from_string(take<std::string>().c_str(), value)) {
      throw StorageError("The database holds a value that this version does not know.");
    }
  }

  template <class Value>
  void read_one(std::optional<Value>& value) {
    value = skip_null() ? std::nullopt : std::optional(take<Value>());
  }

  bool skip_null();

  sqlite3_stmt* statement_;
  int column_ = 0;
};

/// A prepared statement, for the stores. It can be run any number of times.
class Statement {
 public:
  Statement(sqlite3* connection, std::string_view sql);

  /// Fills the next parameters. Text is not copied, so it must live until the statement has run.
  template <class... Values>
  Statement& bind(const Values&... values) {
    (bind_one(values), ...);
    return *this;
  }

  /// Runs the statement to its end.
  void run();

  /// Runs the statement to its end, and gives what `read` makes of each row.
  template <class Read>
  auto rows(Read read) {
    std::vector<std::invoke_result_t<Read, Row>> results;
    while (step()) {
      results.push_back(read(Row(statement_.get())));
    }
    return results;
  }

  /// Hands rows to `take` until it gives false. Gives whether that happened before their end.
  template <class Take>
  bool until(Take take) {
    while (step()) {
      if (!take(Row(statement_.get()))) {
        rewind();
        return true;
      }
    }
    return false;
  }

  /// Readies the statement to be bound again, wherever it stands.
  void rewind();

  /// Runs the statement to its end, and gives what `read` makes of its first row, if it has one.
  template <class Read, class Value = std::invoke_result_t<Read, Row>>
  std::optional<Value> first(Read read) {
    auto values = rows(read);
    return values.empty() ? std::nullopt : std::optional<Value>(std::move(values.front()));
  }

  /// The same for that row's first column.
  template <class Value>
  std::optional<Value> value() {
    return first([](Row row) { return row.take<Value>(); });
  }

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  void bind_one(std::int64_t value);
  void bind_one(std::string_view text);
  void bind_one(Blob blob);
  void bind_one(std::nullopt_t null);

  template <class Count, class Period>
  void bind_one(std::chrono::duration<Count, Period> value) {
    bind_one(value.count());
  }

  template <NamedEnum Enum>
  void bind_one(Enum value) {
    bind_one(boost::describe::enum_to_string(value, ""));
  }

  template <class Value>
  void bind_one(const std::optional<Value>& value) {
    if (value) {
      bind_one(*value);
    } else {
      bind_one(std::nullopt);
    }
  }

  /// Gives false at the end, when the statement is ready to be bound again.
  bool step();
  void check_bound(int status);

  std::unique_ptr<sqlite3_stmt, Finalize> statement_;
  int bound_ = 0;
};

/// Throws the connection's last error.
[[noreturn]] void throw_database_error(sqlite3* connection);

}  // namespace patchbay::storage

#pragma once

#include <stdexcept>

namespace patchbay::storage {

/// A failure of the disk or the database. Its message is a sentence for people.
class StorageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace patchbay::storage

#include "board/device.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

#include "storage/draft_file.hpp"

namespace patchbay::board {
namespace {

class FileDevice : public Device {
 public:
  FileDevice(std::filesystem::path path, Access access)
      : path_(std::move(path)),
        file_(::open(path_.c_str(), (access == Access::write ? O_RDWR : O_RDONLY) | O_CLOEXEC)),
        size_bytes_(file_ ? ::lseek(file_.get(), 0, SEEK_END) : -1) {
    if (size_bytes_ < 0) {
      storage::throw_file_error("open", path_);
    }
  }

  [[nodiscard]] std::uint64_t size_bytes() const override { return size_bytes_; }

  [[nodiscard]] std::string read(std::uint64_t position, std::size_t count) const override {
    std::string bytes(count, '\0');
    check("read", ::pread(file_.get(), bytes.data(), count, static_cast<off_t>(position)), count);
    return bytes;
  }

  void write(std::uint64_t position, std::string_view bytes) override {
    check("write", ::pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(position)),
          bytes.size());
  }

  void sync() override {
    check("write", ::fdatasync(file_.get()), 0);
    ::posix_fadvise(file_.get(), 0, 0, POSIX_FADV_DONTNEED);
  }

 private:
  /// A device does all that is asked, unless it ends or fails.
  void check(std::string_view action, ssize_t done, std::size_t wanted) const {
    if (std::cmp_not_equal(done, wanted)) {
      storage::throw_file_error(action, path_, done < 0 ? errno : EIO);
    }
  }

  std::filesystem::path path_;
  boost::scope::unique_fd file_;
  off_t size_bytes_;
};

}  // namespace

std::shared_ptr<Device> open_device(const std::filesystem::path& path, Access access) {
  return std::make_shared<FileDevice>(path, access);
}

}  // namespace patchbay::board

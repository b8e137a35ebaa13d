#include "connection/cloud/secret_file.h"

#include <QFile>
#include <fmt/format.h>

#include <map>
#include <mutex>

#ifdef Q_OS_LINUX
#include <sys/mman.h>
#endif

namespace daybook {
namespace {

bool openInMemory([[maybe_unused]] QFile& file) {
#ifdef Q_OS_LINUX
    const int descriptor = memfd_create("daybook", MFD_CLOEXEC);
    return descriptor >= 0 && file.open(descriptor, QIODevice::WriteOnly, QFile::AutoCloseHandle);
#else
    return false;
#endif
}

} // namespace

Result<std::filesystem::path> secretFile(const std::string& text) {
    static std::mutex mutex;
    static std::map<std::string, QFile> files;
    const std::lock_guard lock(mutex);
    QFile& file = files[text];
    // A driver may refuse a key that others could read.
    if (!file.isOpen() && !(openInMemory(file) && file.setPermissions(QFile::ReadOwner) &&
                            file.write(text.data(), std::ssize(text)) == std::ssize(text) && file.flush())) {
        files.erase(text);
        return fail("this system cannot hand a key to the ODBC driver without saving it",
                    "Save the key to a file, and name that in the profile.");
    }
    return fmt::format("/proc/self/fd/{}", file.handle());
}

} // namespace daybook

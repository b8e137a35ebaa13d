#pragma once

#include "base/result.h"

#include <QTemporaryDir>

#include <filesystem>
#include <stdexcept>

namespace daybook::test {

/// The value of a result that the test needs to go on. Throws the error's text.
template <class T, class E>
T must(tl::expected<T, E> result) {
    if (!result)
        throw std::runtime_error(toText(result.error()));
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

/// A temporary folder, removed with the object.
class Scratch {
public:
    std::filesystem::path path(std::string_view relative = {}) const;
    void write(std::string_view relative, std::string_view bytes) const;
    std::string read(std::string_view relative) const;

private:
    QTemporaryDir m_folder;
};

} // namespace daybook::test

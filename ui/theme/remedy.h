#pragma once

#include <QString>

#include <functional>

namespace daybook {

/// A button that says what to do next. One with no action is not shown.
struct Remedy {
    QString text;
    std::function<void()> act;
};

} // namespace daybook

#pragma once

#include <cstdint>

class QWidget;

namespace daybook {

/// Gives each BatchCanvas the current model's cells as accessible children. Calling it again does nothing.
void installAccessibleCells();

/// Tells a screen reader that the keyboard is now at this child.
void announceCell(QWidget* canvas, std::int64_t index);

} // namespace daybook

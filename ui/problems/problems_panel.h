#pragma once

#include "ui/preview/preview.h"
#include "ui/theme/controls.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/item_list.h"

namespace daybook {

/// Lists what is wrong with the project, the previewed model and, after a check, every other.
class ProblemsPanel : public QWidget {
    Q_OBJECT
public:
    explicit ProblemsPanel(Preview& preview);

    /// Errors first.
    const std::vector<Diagnostic>& problems() const { return m_problems; }
    /// Compiles every node.
    void check();

signals:
    void changed();

private:
    void gather();
    void startCheck(bool announce);

    Preview& m_preview;
    Bridge& m_bridge;
    ItemList* m_list;
    EmptyState* m_empty;
    std::vector<Diagnostic> m_problems;
    /// From the last check. They are found again after each save, for as long as there are any.
    std::vector<Diagnostic> m_checked;
    Worker m_checker;
};

} // namespace daybook

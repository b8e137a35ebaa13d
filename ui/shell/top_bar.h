#pragma once

#include "ui/shell/menus.h"
#include "ui/theme/chip.h"

namespace daybook {

/// The menus, and beside them the project, its target and the actions that are used most.
class TopBar : public QWidget {
    Q_OBJECT
public:
    TopBar(Parts& parts, const Menus& menus);

protected:
    bool event(QEvent* event) override;

private:
    void refresh();

    Bridge& m_bridge;
    QWidget* m_tools;
    QPushButton* m_project;
    QPushButton* m_target;
    Chip* m_vars;
    Chip* m_clock;
};

} // namespace daybook

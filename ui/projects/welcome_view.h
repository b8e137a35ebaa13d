#pragma once

#include "ui/projects/projects.h"

namespace daybook {

/// What shows while no project is open.
class WelcomeView : public QWidget {
    Q_OBJECT
public:
    explicit WelcomeView(Projects& projects);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLabel* m_recentHeading;
    ItemList* m_recent;
    QStringList m_folders;
};

} // namespace daybook

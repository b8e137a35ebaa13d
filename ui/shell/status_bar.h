#pragma once

#include "ui/shell/parts.h"

#include <QStatusBar>

namespace daybook {

/// Passing messages, and the facts of the open file.
class StatusBar : public QStatusBar {
    Q_OBJECT
public:
    explicit StatusBar(Parts& parts);

private:
    void refresh();

    const EditorTabs& m_editors;
    QLabel* m_file;
    QLabel* m_facts;
};

} // namespace daybook
